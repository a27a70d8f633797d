"""`Runner`: players that can't hurt each other or their referee by accident.

It is no security sandbox: a player can still use the user's files and network.
"""

import contextlib
import math
import pickle
import signal
import threading
import time
from collections.abc import Iterator
from typing import Any, Self

import attrs

from turnkit._api.errors import TurnkitError, Unsupported
from turnkit._api.game import Game
from turnkit._api.options import settings
from turnkit._api.player import Chooser, Player, Seat
from turnkit._loading.plugins import Plugins
from turnkit._runner.links import Link, PipeLink, SocketLink, can_fork

START_SECONDS = 60.0
MAX_TIME_LIMIT = 86_400
KEPT_LOADED = 32
SLOW_LOAD = 1.0
"""A player that took longer than this to load stays loaded, beyond the usual number."""


class Fault(TurnkitError):
    """A player in its own process failed. The message says how."""

    def __init__(self, message: str, *, timed_out: bool = False, answer: str | None = None):
        super().__init__(message)
        self.timed_out = timed_out
        self.answer = answer
        """What the player returned, if that was an illegal move."""


class Process(Player):
    """One player in a fresh process. Seat it in a match, or ask it directly."""

    def __init__(self, link: Link, name: str, time_limit: float, loaded: dict[str, Any]) -> None:
        self.__name__ = name
        self.warnings = [str(warning) for warning in loaded.get("warnings", ())]
        """What was skipped while its file was loaded."""
        self.alive = True
        self._link = link
        self._time_limit = time_limit
        self._starts_at_once = bool(loaded.get("quick"))
        self._started: set[int] = set()

    def start(self, seat: Seat) -> Chooser:
        if not self._starts_at_once:
            self._start(seat.index, seat._seed)
        return lambda state: self.move(state, seat.index, seat._seed)

    def move(self, state: Any, seat: int, seed: int = 0) -> str:
        """The name of its legal move for `seat`. `seed` is used if that seat has not started."""
        if seat not in self._started and not self._starts_at_once:
            self._start(seat, seed)
        request = ("move", state, seat, None if seat in self._started else seed)
        self._started.add(seat)
        return str(self._ask(request, self._time_limit).get("move"))

    def _start(self, seat: int, seed: int) -> None:
        self._ask(("start", seat, seed), START_SECONDS)
        self._started.add(seat)

    def call(self, arguments: tuple[Any, ...], forbidden: tuple[str, ...] = ()) -> Any:
        """What its function returns, as JSON data. Calling a `forbidden` built-in is a fault."""
        reply = self._ask(("call", arguments, forbidden), self._time_limit)
        if reply.get("called"):
            raise Fault(f"it calls {' and '.join(reply['called'])}(), which is not allowed here")
        return reply.get("result")

    def _ask(self, request: tuple[Any, ...], seconds: float) -> dict[str, Any]:
        try:
            reply = self._link.ask(request, seconds)
        except TimeoutError:
            self.alive = False
            self._link.close()
            raise Fault(f"it passed the time limit of {seconds:g} s", timed_out=True) from None
        except EOFError:
            self.alive = False
            raise Fault(_cause_of_death(self._link.exit_code())) from None
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise Unsupported(
                f"A state can't be sent to another process ({error}). Use plain tuples, or "
                "classes defined at the top of a module."
            ) from error
        if "fault" not in reply:
            return reply
        self.alive = not reply.get("fatal")
        if reply.get("refused") and request[0] == "load":
            raise Unsupported(str(reply["fault"]))
        raise Fault(str(reply["fault"]), answer=reply.get("answer"))


@attrs.define(eq=False)
class _Image:
    """A process in which a player is loaded, and from which its matches are forked."""

    lock: threading.Lock = attrs.Factory(threading.Lock)
    link: SocketLink | None = None
    loaded: dict[str, Any] = attrs.Factory(dict)
    users: int = 0
    slow: bool = False


class Runner:
    """Runs players of one game in processes of their own. Threads may share it.

    Each process builds the game again from its name and options, with the installed plugins.
    """

    def __init__(
        self,
        game: Game[Any, Any],
        plugins: Plugins,
        *,
        time_limit: float = 2.0,
        megabytes: int = 1024,
    ) -> None:
        if not (math.isfinite(time_limit) and 0 < time_limit <= MAX_TIME_LIMIT):
            raise TurnkitError(f"The time limit must be above 0, and at most {MAX_TIME_LIMIT:,} s.")
        self._setup = ("set_up", plugins.name_of(game), settings(game), time_limit, megabytes)
        self._time_limit = time_limit
        self._lock = threading.RLock()
        self._images: dict[tuple[str, bool], _Image] = {}  # the most recently used last
        self._open: set[Link] = set()
        self._closed = False
        self._first = self._set_up(SocketLink()) if can_fork() else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every process, also those that other threads are waiting for."""
        with self._lock:
            self._closed = True
            images = [image.link for image in self._images.values() if image.link]
            for link in [*self._open.copy(), *images, *filter(None, [self._first])]:
                link.close()

    @contextlib.contextmanager
    def process(self, spec: str, *, name: str = "", as_player: bool = True) -> Iterator[Process]:
        """The player `spec`, just as it was when loaded. Without `as_player`, a bare function.

        Raises `Fault` if it won't load, and `Unsupported` if it refuses the game.
        """
        with contextlib.ExitStack() as cleanup:
            link: Link
            if self._first is None:
                link = self._set_up(self._tracked(PipeLink(), cleanup))
                loaded = self._load(link, spec, as_player)
            else:
                image = cleanup.enter_context(self._image(spec, as_player))
                link = self._tracked(self._fork(image, spec, as_player), cleanup)
                loaded = image.loaded
            yield Process(link, name or spec, self._time_limit, loaded)

    def _tracked(self, link: Link, cleanup: contextlib.ExitStack) -> Link:
        self._open.add(link)
        cleanup.callback(self._open.discard, link)
        cleanup.callback(link.close)
        if self._closed:
            raise Fault("the run was stopped")
        return link

    def _set_up(self, link: Any) -> Any:
        try:
            Process(link, "", 0, {})._ask(self._setup, START_SECONDS)
        except BaseException as error:
            link.close()
            if isinstance(error, Fault):
                raise TurnkitError(f"A new process could not set up the game: {error}") from error
            raise
        return link

    def _load(self, link: Link, spec: str, as_player: bool) -> dict[str, Any]:
        return Process(link, spec, 0, {})._ask(("load", spec, as_player), START_SECONDS)

    @contextlib.contextmanager
    def _image(self, spec: str, as_player: bool) -> Iterator[_Image]:
        with self._lock:
            image = self._images.pop((spec, as_player), None) or _Image()
            self._images[spec, as_player] = image
            image.users += 1
            if len(self._images) > KEPT_LOADED:
                quick = [key for key, kept in self._images.items() if not kept.slow]
                for key in quick[:-KEPT_LOADED]:
                    if not self._images[key].users and (link := self._images.pop(key).link):
                        link.close()
        try:
            yield image
        finally:
            with self._lock:
                image.users -= 1

    def _fork(self, image: _Image, spec: str, as_player: bool) -> SocketLink:
        with image.lock:
            if image.link:
                try:
                    return SocketLink(image.link)
                except (EOFError, TimeoutError):  # Somebody killed it; load the player again.
                    image.link.close()
            began = time.monotonic()
            image.link = self._copy_first()
            try:
                image.loaded = self._load(image.link, spec, as_player)
                image.slow = time.monotonic() - began > SLOW_LOAD
                return SocketLink(image.link)
            except (EOFError, TimeoutError, TurnkitError) as error:
                image.link.close()
                image.link = None
                raise (error if isinstance(error, TurnkitError) else Fault("it crashed")) from None

    def _copy_first(self) -> SocketLink:
        with self._lock:
            if self._closed:
                raise Fault("the run was stopped")
            try:
                return SocketLink(self._first)
            except (EOFError, TimeoutError):
                self._first = self._set_up(SocketLink())
                return SocketLink(self._first)


def _cause_of_death(code: int | None) -> str:
    if code is not None and code >= 0:
        return f"its process exited with status {code}"
    with contextlib.suppress(ValueError, TypeError):
        return f"its process crashed ({signal.Signals(-(code or 0)).name})"
    return "its process crashed"
