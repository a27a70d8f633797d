"""Gives out fresh processes in which a player is loaded, as cheaply as is safe.

The first host loads the plugins and the game. A copy of it loads one player, and that *image* is
copied for each match. But copies would share an open file and lack a thread, so a player that
leaves anything of the kind is loaded again for each match; and a game that does, too.
"""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterator

import attrs

from turnkit._api.player import Fault
from turnkit._runner.links import Link, PipeLink, SocketLink
from turnkit._runner.machine import needing_the_machine
from turnkit._runner.memory_limit import MemoryWatch
from turnkit._runner.protocol import Reply, Terms
from turnkit._runner.systems import system

MOST_IMAGES, FEWEST_IMAGES = 32, 6
IMAGE_BYTES = 200_000_000
"""Beyond the fewest, images are kept only while what their players added fits in this."""

Prepare = Callable[[Link], Reply]


@attrs.define(eq=False)
class _Image:
    lock: threading.Lock = attrs.Factory(threading.Lock)
    link: SocketLink | None = None
    loaded: Reply = attrs.Factory(dict)
    users: int = 0


class Pool:
    def __init__(self, terms: Terms, set_up: Prepare) -> None:
        self._terms, self._set_up_host = terms, set_up
        self._watch: MemoryWatch | None = None
        self._lock = threading.RLock()
        self._images: dict[Hashable, _Image] = {}  # the most recently used last
        self._open: set[Link] = set()
        self._closed = False
        self._first = self._new_first() if system.can_fork() else None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._watch:
                self._watch.close()
            images = [image.link for image in self._images.values()]
            for link in filter(None, [*self._open.copy(), *images, self._first]):
                link.close()

    @contextlib.contextmanager
    def process(self, key: Hashable, load: Prepare) -> Iterator[tuple[Link, Reply]]:
        """A process and what `load` replied. Players with one `key`, unless None, load alike."""
        with contextlib.ExitStack() as cleanup:
            if key is None or self._first is None:
                link = self._blank(cleanup)
                yield link, load(link)
            else:
                yield self._from_image(cleanup.enter_context(self._image(key)), load, cleanup)

    @contextlib.contextmanager
    def new_host(self) -> Iterator[Link]:
        """A process with the game that is no copy of another."""
        with contextlib.ExitStack() as cleanup:
            yield self._new_host(cleanup)

    def _from_image(
        self, image: _Image, load: Prepare, cleanup: contextlib.ExitStack
    ) -> tuple[Link, Reply]:
        with image.lock:
            if image.link:
                try:
                    return self._tracked(SocketLink(image.link), cleanup), image.loaded
                except (EOFError, TimeoutError):  # Somebody killed it; load the player again.
                    image.link.close()
                    image.link = None
            if image.loaded.get("can_copy", True):
                with contextlib.ExitStack() as trial:
                    link = self._blank(trial)
                    image.loaded = load(link)
                    if not (image.loaded.get("can_copy") and isinstance(link, SocketLink)):
                        cleanup.push(trial.pop_all())
                        return link, image.loaded
                    try:
                        copy = self._tracked(SocketLink(link), cleanup)
                    except (EOFError, TimeoutError):
                        raise Fault("its process crashed", kind="crash") from None
                    trial.pop_all()
                    image.link = link
                    self._open.discard(link)
                    return copy, image.loaded
        link = self._blank(cleanup)
        return link, load(link)

    @contextlib.contextmanager
    def _image(self, key: Hashable) -> Iterator[_Image]:
        with self._lock:
            is_new = key not in self._images
            image = self._images[key] = _Image() if is_new else self._images.pop(key)
            image.users += 1
            if is_new:
                self._evict()
        try:
            yield image
        finally:
            with self._lock:
                image.users -= 1

    def _evict(self) -> None:
        size = 0
        for count, (key, image) in enumerate(reversed(list(self._images.items())), 1):
            size += int(image.loaded.get("bytes", 0)) if image.link else 0
            is_extra = count > MOST_IMAGES or (count > FEWEST_IMAGES and size > IMAGE_BYTES)
            if is_extra and not image.users and (link := self._images.pop(key).link):
                link.close()

    def _blank(self, cleanup: contextlib.ExitStack) -> Link:
        """A process with the game, and no player yet."""
        with self._lock:
            if self._first and not self._closed:
                try:
                    return self._tracked(SocketLink(self._first), cleanup)
                except (EOFError, TimeoutError):  # Somebody killed it.
                    self._first.close()
                    self._first = self._new_first()
                    if self._first:
                        return self._tracked(SocketLink(self._first), cleanup)
        return self._new_host(cleanup)

    def _new_host(self, cleanup: contextlib.ExitStack) -> Link:
        link = self._tracked(PipeLink(self._terms), cleanup)
        self._set_up(link)
        return link

    def _set_up(self, link: Link) -> Reply:
        """Once it is known how much memory a host needs for itself, watching can begin."""
        reply = self._set_up_host(link)
        with self._lock:
            is_wanted = self._terms.megabytes and system.shows_processes and not self._closed
            if is_wanted and not self._watch:
                most = int(reply["bytes"]) + (self._terms.megabytes or 0) * 1_000_000
                with needing_the_machine("start a thread"):
                    self._watch = MemoryWatch(self._players, self._end_for_memory, most)
        return reply

    def _players(self) -> list[int]:
        return [link.pid for link in self._open.copy() if link.has_player]

    def _end_for_memory(self, pid: int) -> None:
        for link in self._open.copy():
            if link.pid == pid:
                link.took_too_much_memory = True
                system.kill_group(pid)

    def _new_first(self) -> SocketLink | None:
        with contextlib.ExitStack() as undo:
            link = SocketLink(self._terms)
            undo.callback(link.close)
            if not self._set_up(link).get("can_copy"):
                return None
            undo.pop_all()
            return link

    def _tracked(self, link: Link, cleanup: contextlib.ExitStack) -> Link:
        self._open.add(link)
        cleanup.callback(self._open.discard, link)
        cleanup.callback(link.close)
        if self._closed:
            raise Fault("the run was stopped", kind="crash")
        return link
