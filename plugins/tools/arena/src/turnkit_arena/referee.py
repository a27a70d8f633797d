"""Plays fixtures on this machine. The players work in processes; a referee needs only a thread."""

import contextlib
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import attrs

import turnkit
from turnkit import (
    Chooser,
    Fault,
    Game,
    HiddenPlayer,
    MachineError,
    Player,
    Plugins,
    Runner,
    Seat,
    Unsupported,
)
from turnkit_arena.schedule import Conditions, Fixture, Played

T = TypeVar("T")
R = TypeVar("R")


class Absent(HiddenPlayer):
    """Stands in for a player that loaded before, but won't now."""

    def __init__(self, name: str, error: Exception) -> None:
        self.__name__, self.error = name, error

    def start(self, seat: Seat) -> Chooser:
        raise Fault(f"it did not load: {self.error}", kind="not-loaded")

    start_hidden = start


@attrs.frozen
class Referee:
    game: Game[Any, Any]
    conditions: Conditions
    plugins: Plugins
    runner: Runner
    boards: threading.Semaphore = attrs.Factory(threading.Semaphore)
    """Limits the matches in play. Other threads meanwhile get their players' processes ready."""

    def play(self, fixture: Fixture) -> Played:
        """With more than two seats, the two entrants take them by turns."""
        runners = (self.runner.recording(), self.runner.recording())
        with contextlib.ExitStack() as processes:
            players: list[Player] = []
            limits = self.conditions.limits
            clock = limits.clock and attrs.evolve(limits.clock)
            for seat in range(self.game.seats):
                entrant = fixture.second if seat % 2 else fixture.first
                try:
                    opening = runners[seat % 2].process(entrant.source, name=entrant.name)
                    players.append(process := processes.enter_context(opening))
                    process.clock = clock
                except (Fault, Unsupported) as error:
                    players.append(Absent(entrant.name, error))
            with self.boards:
                record = turnkit.play(
                    self.game,
                    players,
                    seed=fixture.seed,
                    moves=fixture.opening,
                    max_moves=limits.max_moves,
                    plugins=self.plugins,
                )
        if record.ending == "unfinished":  # No player can quit here, so the game is at fault.
            raise Unsupported(record.reason)
        first, second = (runner.inputs() for runner in runners)
        inputs = (first, second) if first and second else None
        return Played(attrs.evolve(record, game=self.conditions.game.spec), inputs)


def _next_of(results: "queue.SimpleQueue[T]") -> T:
    while True:
        with contextlib.suppress(queue.Empty):
            return results.get(timeout=0.2)  # On Windows, Ctrl-C doesn't end a wait.


def in_threads(
    work: Callable[[T], R], items: Iterable[T], jobs: int
) -> Iterator[list[tuple[T, R]]]:
    """The items that have finished since the last time, with their results.

    Closing this stops the threads taking more.
    """
    todo: queue.SimpleQueue[T] = queue.SimpleQueue()
    done: queue.SimpleQueue[tuple[T, R] | BaseException] = queue.SimpleQueue()
    stopped = threading.Event()

    def worker() -> None:
        with contextlib.suppress(queue.Empty):
            while not stopped.is_set():
                item = todo.get_nowait()
                try:
                    done.put((item, work(item)))
                except BaseException as error:
                    done.put(error)

    for item in items:
        todo.put(item)
    count = todo.qsize()
    try:
        for _ in range(min(jobs, count)):
            try:
                threading.Thread(target=worker, daemon=True).start()
            except RuntimeError as error:
                raise MachineError(
                    "This computer could not start a thread for a match. Lower --jobs."
                ) from error
        while count:
            ready = [_next_of(done), *(done.get() for _ in range(done.qsize()))]
            count -= len(ready)
            yield [result for result in ready if not isinstance(result, BaseException)]
            for result in ready:
                if isinstance(result, BaseException):
                    raise result
    finally:
        stopped.set()
