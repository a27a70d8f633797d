"""Gives out fresh workers in which a player is loaded, as cheaply as is safe.

Workers come from a tree of fork servers:

    the game's fork server      has loaded the plugins and the game
      a player's fork server    is a fork of that, and has loaded one player
        a worker                is a fork of that, and plays one match

Forks would share an open file, and would lack a thread. So a player that leaves anything of the
kind gets no fork server, and is loaded again for each match. The same goes for a game, whose
workers are then new interpreters.
"""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from turnkit._api.player import Fault
from turnkit._runner.links import Link, PipeLink, SocketLink
from turnkit._runner.machine import needing_the_machine
from turnkit._runner.memory_limit import MEGABYTE, MemoryWatch
from turnkit._runner.protocol import Terms
from turnkit._runner.replies import Loaded, Ready
from turnkit._runner.systems import system

MOST_SERVERS = 32
FEWEST_SERVERS = 6
SERVER_BYTES = 200 * MEGABYTE
"""Beyond the fewest, players' fork servers are kept only while what they loaded fits in this."""


class Loading(NamedTuple):
    """The outcome of loading a player."""

    reply: Loaded
    inputs: list[str]
    """What the worker read meanwhile, if it is observed."""


Load = Callable[[Link], Loading]
"""A function that loads a player into a worker."""


class _PlayerServer:
    """The fork server of one player. It is started on first use."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.link: SocketLink | None = None
        self.loading: Loading | None = None
        self.users = 0

    @property
    def added_bytes(self) -> int:
        if self.link and self.loading:
            return self.loading.reply.added_bytes
        return 0


class Pool:
    """All the workers of one runner. Threads may share it."""

    def __init__(self, terms: Terms, set_up: Callable[[Link], Ready]) -> None:
        """`set_up` loads the plugins and the game into a new interpreter."""
        self._terms = terms
        self._set_up_game = set_up
        self._memory_watch: MemoryWatch | None = None
        self._lock = threading.RLock()
        self._player_servers: dict[Hashable, _PlayerServer] = {}  # the most recently used last
        self._workers: set[Link] = set()
        self._is_closed = False
        self._game_server = self._new_game_server() if system.can_fork() else None

    def close(self) -> None:
        """End every worker and every fork server."""
        with self._lock:
            self._is_closed = True
            if self._memory_watch:
                self._memory_watch.close()
            for worker in self._workers.copy():
                worker.close()
            for server in self._player_servers.values():
                if server.link:
                    server.link.close()
            if self._game_server:
                self._game_server.close()

    @contextlib.contextmanager
    def worker(self, key: Hashable, load: Load) -> Iterator[tuple[Link, Loading]]:
        """Give a worker with a player. Players with the same `key`, unless None, load alike."""
        with contextlib.ExitStack() as cleanup:
            if key is None or self._game_server is None:
                yield self._load_anew(load, cleanup)
            else:
                server = cleanup.enter_context(self._player_server(key))
                yield self._fork_player(server, load, cleanup)

    @contextlib.contextmanager
    def blank_worker(self) -> Iterator[Link]:
        """Give a worker that has the game, and no player."""
        with contextlib.ExitStack() as cleanup:
            yield self._blank_worker(cleanup)

    @contextlib.contextmanager
    def new_interpreter(self) -> Iterator[Link]:
        """Give a worker that has the game, and that is no fork of another."""
        with contextlib.ExitStack() as cleanup:
            yield self._new_interpreter(cleanup)

    # Players' fork servers

    def _load_anew(self, load: Load, cleanup: contextlib.ExitStack) -> tuple[Link, Loading]:
        link = self._blank_worker(cleanup)
        return link, load(link)

    def _fork_player(
        self, server: _PlayerServer, load: Load, cleanup: contextlib.ExitStack
    ) -> tuple[Link, Loading]:
        """Return a fork of the player's server, or a new loading if it can't have a server."""
        with server.lock:
            if server.link and server.loading:
                try:
                    return self._track(SocketLink(server.link), cleanup), server.loading
                except (EOFError, TimeoutError):  # Somebody killed it, so load the player again.
                    server.link.close()
                    server.link = None
            if server.loading is None or server.loading.reply.can_fork:
                return self._start_player_server(server, load, cleanup)
        return self._load_anew(load, cleanup)  # Other threads needn't wait for this.

    def _start_player_server(
        self, server: _PlayerServer, load: Load, cleanup: contextlib.ExitStack
    ) -> tuple[Link, Loading]:
        """Load the player. Keep that worker as its fork server if possible, and return a fork."""
        with contextlib.ExitStack() as on_failure:
            link, loading = self._load_anew(load, on_failure)
            server.loading = loading
            if not (loading.reply.can_fork and isinstance(link, SocketLink)):
                cleanup.push(on_failure.pop_all())  # The worker plays this one match itself.
                return link, loading
            try:
                fork = self._track(SocketLink(link), cleanup)
            except (EOFError, TimeoutError):
                raise Fault("its process crashed", kind="crash") from None
            on_failure.pop_all()
            server.link = link
            self._workers.discard(link)
            return fork, loading

    @contextlib.contextmanager
    def _player_server(self, key: Hashable) -> Iterator[_PlayerServer]:
        """Give the fork server for this key, and keep it from being evicted meanwhile."""
        with self._lock:
            is_new = key not in self._player_servers
            server = _PlayerServer() if is_new else self._player_servers.pop(key)
            self._player_servers[key] = server
            server.users += 1
            if is_new:
                self._evict()
        try:
            yield server
        finally:
            with self._lock:
                server.users -= 1

    def _evict(self) -> None:
        """End the least recently used fork servers, if there are too many or they are too large."""
        total_bytes = 0
        newest_first = list(reversed(self._player_servers.items()))
        for count, (key, server) in enumerate(newest_first, start=1):
            total_bytes += server.added_bytes
            are_too_large = count > FEWEST_SERVERS and total_bytes > SERVER_BYTES
            if (count > MOST_SERVERS or are_too_large) and not server.users:
                del self._player_servers[key]
                if server.link:
                    server.link.close()

    # Workers without a player

    def _blank_worker(self, cleanup: contextlib.ExitStack) -> Link:
        with self._lock:
            if self._game_server and not self._is_closed:
                try:
                    return self._track(SocketLink(self._game_server), cleanup)
                except (EOFError, TimeoutError):  # Somebody killed it.
                    self._game_server.close()
                    self._game_server = self._new_game_server()
                    if self._game_server:
                        return self._track(SocketLink(self._game_server), cleanup)
        return self._new_interpreter(cleanup)

    def _new_interpreter(self, cleanup: contextlib.ExitStack) -> Link:
        link = self._track(PipeLink(self._terms), cleanup)
        self._set_up(link)
        return link

    def _new_game_server(self) -> SocketLink | None:
        """Return a fork server that has loaded the game, or None if it couldn't be forked."""
        with contextlib.ExitStack() as on_failure:
            link = SocketLink(self._terms)
            on_failure.callback(link.close)
            if not self._set_up(link).can_fork:
                return None
            on_failure.pop_all()
            return link

    def _track(self, link: Link, cleanup: contextlib.ExitStack) -> Link:
        """Count the worker as running, until `cleanup` ends it."""
        self._workers.add(link)
        cleanup.callback(self._workers.discard, link)
        cleanup.callback(link.close)
        if self._is_closed:
            raise Fault("the run was stopped", kind="crash")
        return link

    # Watching memory

    def _set_up(self, link: Link) -> Ready:
        """Load the game. That shows how much memory a worker needs, so watching can begin."""
        ready = self._set_up_game(link)
        megabytes = self._terms.megabytes
        with self._lock:
            can_watch = system.shows_processes and not self._is_closed
            if megabytes and can_watch and not self._memory_watch:
                most_bytes = ready.peak_bytes + megabytes * MEGABYTE
                with needing_the_machine("start a thread"):
                    self._memory_watch = MemoryWatch(
                        self._players_pids, self._end_for_memory, most_bytes
                    )
        return ready

    def _players_pids(self) -> list[int]:
        return [link.pid for link in self._workers.copy() if link.has_player]

    def _end_for_memory(self, pid: int) -> None:
        for link in self._workers.copy():
            if link.pid == pid:
                link.took_too_much_memory = True
                system.kill_group(pid)
