"""Runs many pieces of work on a pool of threads, and hands over each result when it is ready."""

import collections
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from turnkit import MachineError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_QUEUED = 64
"""How many items wait in the pool for a thread. A million futures at once would fill the memory."""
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
    submitted: dict[Future[Result], Item] = {}
    pool = ThreadPoolExecutor(threads)
    try:
        while waiting or submitted:
            while waiting and len(submitted) < threads + MAX_QUEUED:
                item = waiting.popleft()
                submitted[_submit(pool, work, item)] = item
            wait(submitted, POLL_SECONDS, FIRST_COMPLETED)

            finished, errors = [], []
            for future in [future for future in submitted if future.done()]:
                item = submitted.pop(future)
                if error := future.exception():
                    errors.append(error)
                else:
                    finished.append((item, future.result()))
            if finished:
                yield finished
            if errors:
                raise errors[0]
    finally:
        # A thread may be waiting for a bot. It ends when the caller closes the bot's runner.
        pool.shutdown(wait=False, cancel_futures=True)


def _submit(pool: ThreadPoolExecutor, work: Callable[[Item], Result], item: Item) -> Future[Result]:
    try:
        return pool.submit(work, item)
    except RuntimeError as error:
        raise MachineError(
            "This computer could not start a thread for a match. Lower --jobs."
        ) from error
