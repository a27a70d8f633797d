"""The processes in which bots and analyses run, so that they can be stopped and hold up no page.

A process is kept between moves. It may be dropped whenever it is idle, since a new one does as
well. The two dicts of `Workers` are in the order of use, with the least recently used first.
"""

import contextlib
import json
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

import attrs

from turnkit import AnyGame, LimitReached, Plugins, Process, Runner, TurnkitError
from turnkit_web.errors import Stopped

SECONDS_PER_MOVE = 10.0
MEGABYTES = 1024
MAX_RUNNERS = 12
MAX_PROCESSES = 100
IDLE_SECONDS = 300
CLOSING_SECONDS = 5


class _Job(NamedTuple):
    """What a worker is for."""

    table_id: str
    client: Hashable
    """A bot's seat, or the name of the browser's tab that has a question."""


@attrs.define(eq=False)
class _Pool:
    """The runner for one game with its options. The runner is started at its first use."""

    key: Hashable
    in_background: bool
    lock: threading.Lock = attrs.Factory(threading.Lock)
    runner: Runner | None = None
    busy_workers: int = 0


@attrs.define(eq=False)
class _Worker:
    """The process for one job."""

    pool: _Pool
    cleanup: contextlib.ExitStack = attrs.Factory(contextlib.ExitStack)
    process: Process | None = None
    is_busy: bool = True
    last_used: float = attrs.Factory(time.monotonic)


class Workers:
    """All the processes of one server. Any thread may use it."""

    def __init__(self, plugins: Plugins) -> None:
        self._plugins = plugins
        self._lock = threading.Condition()
        self._lent_out = 0
        """How many workers are busy, including those that were dismissed meanwhile."""
        self._pools: dict[Hashable, _Pool] = {}
        self._workers: dict[_Job, _Worker] = {}
        self._is_closed = False

    @contextlib.contextmanager
    def process(
        self,
        table_id: str,
        client: Hashable,
        game: AnyGame,
        source: Any,
        *,
        as_player: bool = True,
        in_background: bool = False,
        is_alone: bool = False,
    ) -> Iterator[Process]:
        """Lend out the client's process, in which `source` is loaded.

        If the client's earlier question is still being worked on, that work is stopped.
        Work that is stopped raises `Stopped`. A process that `is_alone` shares no runner with
        others, so it can be stopped even while it loads.
        """
        job = _Job(table_id, client)
        worker = self._engage(job, game, in_background, is_alone)
        try:
            if not (worker.process and worker.process.alive):
                worker.cleanup.close()
                worker.process = None
                runner = self._runner_of(worker.pool, game)
                starting = runner.process(source, as_player=as_player)
                worker.process = worker.cleanup.enter_context(starting)
            if self._workers.get(job) is not worker:  # It was dismissed while it loaded.
                worker.process.stop()
            yield worker.process
        except TurnkitError as error:
            if self._workers.get(job) is not worker:
                raise Stopped("This work was stopped.") from error
            raise
        finally:
            self._release(job, worker)

    def stop_client(self, table_id: str, client: Hashable) -> None:
        """End the process of one seat or browser, even if it is busy."""
        self._stop(lambda job: job == (table_id, client))

    def stop_table(self, table_id: str) -> None:
        """End all the processes of a table, even those that are busy."""
        self._stop(lambda job: job.table_id == table_id)

    def sweep(self) -> None:
        """End the processes that have long been idle, and the runners that have none left."""
        deadline = time.monotonic() - IDLE_SECONDS
        with self._lock:
            self._dismiss_all(lambda _, worker: not worker.is_busy and worker.last_used < deadline)
            pools_in_use = {worker.pool for worker in self._workers.values()}
            for key, pool in list(self._pools.items()):
                if pool not in pools_in_use and not pool.busy_workers:
                    self._close_pool(key)

    def close(self) -> None:
        """End every process. A runner that is just starting is ended by its thread, so wait."""
        with self._lock:
            self._is_closed = True
            for key in list(self._pools):
                self._close_pool(key)
            self._lock.wait_for(lambda: self._lent_out == 0, CLOSING_SECONDS)

    def _stop(self, is_meant: Callable[[_Job], bool]) -> None:
        """Dismiss some workers. To end one that still loads, its whole runner must be ended."""
        with self._lock:
            meant = [worker for job, worker in self._workers.items() if is_meant(job)]
            loading_pools = {worker.pool for worker in meant if worker.process is None}
            self._dismiss_all(lambda job, _: is_meant(job))
            for pool in loading_pools - {worker.pool for worker in self._workers.values()}:
                self._close_pool(pool.key)

    def _runner_of(self, pool: _Pool, game: AnyGame) -> Runner:
        with pool.lock:
            if pool.runner is None:
                pool.runner = Runner(
                    game,
                    self._plugins,
                    time_limit=SECONDS_PER_MOVE,
                    megabytes=MEGABYTES,
                    background=pool.in_background,
                )
        with self._lock:
            if self._pools.get(pool.key) is not pool:  # It was closed meanwhile.
                pool.runner.close()
                raise Stopped("This work was stopped.")
        return pool.runner

    def _engage(self, job: _Job, game: AnyGame, in_background: bool, is_alone: bool) -> _Worker:
        """Return the job's worker, marked as busy. Idle ones make room for it if need be."""
        options = json.dumps(self._plugins.options_of(game))
        pool_key = (type(game), options, in_background, job if is_alone else None)
        with self._lock:
            if self._is_closed:
                raise Stopped("The server is stopping.")
            if job in self._workers and self._workers[job].is_busy:
                self._dismiss(job)
            if pool_key not in self._pools and len(self._pools) >= MAX_RUNNERS:
                idle_pools = [key for key, pool in self._pools.items() if not pool.busy_workers]
                self._close_pool(_least_recently_used(idle_pools))
            if job not in self._workers and len(self._workers) >= MAX_PROCESSES:
                idle_jobs = [key for key, worker in self._workers.items() if not worker.is_busy]
                self._dismiss(_least_recently_used(idle_jobs))

            # Taking an entry out and putting it back makes it the most recently used.
            pool = self._pools.pop(pool_key, _Pool(pool_key, in_background))
            self._pools[pool_key] = pool
            worker = self._workers.pop(job, _Worker(pool))
            self._workers[job] = worker
            worker.is_busy = True
            pool.busy_workers += 1
            self._lent_out += 1
            return worker

    def _release(self, job: _Job, worker: _Worker) -> None:
        """Mark the worker as idle, and clean up after it if it was dismissed while it was busy."""
        with self._lock:
            worker.is_busy = False
            worker.last_used = time.monotonic()
            worker.pool.busy_workers -= 1
            self._lent_out -= 1
            self._lock.notify_all()
            if self._workers.get(job) is not worker:
                worker.cleanup.close()

    def _close_pool(self, key: Hashable) -> None:
        pool = self._pools.pop(key)
        self._dismiss_all(lambda _, worker: worker.pool is pool)
        if pool.runner:
            pool.runner.close()

    def _dismiss_all(self, condition: Callable[[_Job, _Worker], bool]) -> None:
        with self._lock:
            for job, worker in list(self._workers.items()):
                if condition(job, worker):
                    self._dismiss(job)

    def _dismiss(self, job: _Job) -> None:
        """End the job's process, if it has one. A busy worker's own thread cleans up after it."""
        with self._lock:
            worker = self._workers.pop(job, None)
            if worker is None:
                return
            if worker.process:
                worker.process.stop()
            if not worker.is_busy:
                worker.cleanup.close()


def _least_recently_used(idle: list[Any]) -> Any:
    if not idle:
        raise LimitReached("The server is busy with too many bots. Try again in a moment.")
    return idle[0]
