"""Runs many pieces of work on a few threads, and hands over each result when it is ready.

`ThreadPoolExecutor` won't do, because Python waits for its threads before it exits. If a game's
rules were stuck in an endless loop, Ctrl-C could then not end a tournament.
"""

import collections
import contextlib
import queue
import threading
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from turnkit import MachineError

Item = TypeVar("Item")
Result = TypeVar("Result")

POLL_SECONDS = 0.2
"""On Windows, Ctrl-C doesn't interrupt a wait, so no wait is longer than this."""


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Generator[list[tuple[Item, Result]]]:
    """Call `work` on each item, and yield the items that have finished, each with its result.

    If `work` raises an error, the results that are ready are yielded first. Closing the generator
    cancels the items that have not begun.
    """
    waiting = collections.deque(items)
    outcomes: queue.SimpleQueue[tuple[Item, Result] | BaseException] = queue.SimpleQueue()

    def work_until_none_is_left() -> None:
        while True:
            try:
                item = waiting.popleft()
            except IndexError:
                return
            try:
                outcomes.put((item, work(item)))
            except BaseException as error:
                outcomes.put(error)
                return

    unfinished = len(waiting)
    try:
        for _ in range(min(threads, unfinished)):
            _start_thread(work_until_none_is_left)
        while unfinished:
            ready = _take_all(outcomes)
            unfinished -= len(ready)
            finished = [each for each in ready if not isinstance(each, BaseException)]
            if finished:
                yield finished
            for each in ready:
                if isinstance(each, BaseException):
                    raise each
    finally:
        # A thread may be waiting for a bot. It ends when the caller closes the bot's runner.
        waiting.clear()


def _start_thread(target: Callable[[], None]) -> None:
    try:
        threading.Thread(target=target, daemon=True).start()
    except RuntimeError as error:
        raise MachineError(
            "This computer could not start a thread for a match. Lower --jobs."
        ) from error


def _take_all(source: queue.SimpleQueue[Item]) -> list[Item]:
    """Wait a moment for one item, and return it with all the others that are in the queue."""
    taken = []
    with contextlib.suppress(queue.Empty):
        taken.append(source.get(timeout=POLL_SECONDS))
        while True:
            taken.append(source.get_nowait())
    return taken
