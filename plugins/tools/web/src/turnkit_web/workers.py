"""Bots and analyses run in other processes, so they can be stopped, and hold up no page."""

import contextlib
import json
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import attrs

from turnkit import LimitReached, Plugins, Process, Runner

SECONDS_A_MOVE, MEGABYTES = 10.0, 1024
MAX_RUNNERS, MAX_PROCESSES = 12, 100
IDLE_SECONDS = 300


@attrs.define(eq=False)
class _Pool:
    """The runner for one game with its options."""

    lock: threading.Lock = attrs.Factory(threading.Lock)
    runner: Runner | None = None
    users: int = 0


@attrs.define(eq=False)
class _Worker:
    pool: _Pool
    stack: contextlib.ExitStack = attrs.Factory(contextlib.ExitStack)
    process: Process | None = None
    is_busy: bool = True
    used: float = attrs.Factory(time.monotonic)


class Workers:
    """A process is kept between moves, but may be dropped whenever it rests: a new one will do."""

    def __init__(self, plugins: Plugins) -> None:
        self._plugins = plugins
        self._lock = threading.RLock()
        self._pools: dict[Hashable, _Pool] = {}
        self._workers: dict[tuple[str, Hashable], _Worker] = {}

    @contextlib.contextmanager
    def process(
        self, table: str, job: Hashable, game: Any, source: Any, *, as_player: bool = True
    ) -> Iterator[Process]:
        """If the same job is still going on, that is stopped."""
        worker = self._engage((table, job), game)
        try:
            if not (worker.process and worker.process.alive):
                worker.stack.close()
                with worker.pool.lock:
                    worker.pool.runner = worker.pool.runner or Runner(
                        game,
                        self._plugins,
                        time_limit=SECONDS_A_MOVE,
                        megabytes=MEGABYTES,
                        background=True,
                    )
                opening = worker.pool.runner.process(source, as_player=as_player)
                worker.process = worker.stack.enter_context(opening)
            if self._workers.get((table, job)) is not worker:  # It was dismissed while it loaded.
                worker.process.stop()
            yield worker.process
        finally:
            with self._lock:
                worker.is_busy, worker.used = False, time.monotonic()
                worker.pool.users -= 1
                if self._workers.get((table, job)) is not worker:
                    worker.stack.close()

    def _engage(self, key: tuple[str, Hashable], game: Any) -> _Worker:
        name: Any = (type(game), json.dumps(self._plugins.options_of(game)))
        with self._lock:
            self._dismiss(lambda each, worker: each == key and worker.is_busy)
            if name not in self._pools and len(self._pools) >= MAX_RUNNERS:
                self._close_pool(_any_of(n for n, pool in self._pools.items() if not pool.users))
            if key not in self._workers and len(self._workers) >= MAX_PROCESSES:
                resting = _any_of(k for k, worker in self._workers.items() if not worker.is_busy)
                self._dismiss(lambda each, _: each == resting)
            pool = self._pools[name] = self._pools.pop(name, _Pool())  # The latest goes last.
            worker = self._workers[key] = self._workers.pop(key, _Worker(pool))
            worker.is_busy = True
            pool.users += 1
            return worker

    def stop(self, table: str, jobs: Callable[[Hashable], bool] = lambda job: True) -> None:
        self._dismiss(lambda key, worker: key[0] == table and jobs(key[1]))

    def sweep(self) -> None:
        since = time.monotonic() - IDLE_SECONDS
        with self._lock:
            self._dismiss(lambda _, worker: not worker.is_busy and worker.used < since)
            kept = {worker.pool for worker in self._workers.values()}
            for name in [n for n, pool in self._pools.items() if not (pool in kept or pool.users)]:
                self._close_pool(name)

    def close(self) -> None:
        with self._lock:
            for name in list(self._pools):
                self._close_pool(name)

    def _close_pool(self, name: Hashable) -> None:
        pool = self._pools.pop(name)
        self._dismiss(lambda _, worker: worker.pool is pool)
        if pool.runner:
            pool.runner.close()

    def _dismiss(self, is_meant: Callable[[Any, _Worker], bool]) -> None:
        with self._lock:
            for key in [key for key, worker in self._workers.items() if is_meant(key, worker)]:
                worker = self._workers.pop(key)
                if worker.process:
                    worker.process.stop()
                if not worker.is_busy:
                    worker.stack.close()


def _any_of(resting: Iterator[Any]) -> Any:
    """The one that was used longest ago."""
    for each in resting:
        return each
    raise LimitReached("The server is busy with too many bots. Try again in a moment.")
