"""A function has no generator of its own, so `random` and `numpy.random` must follow the seed.

A bot's own process simply seeds them. In the caller's process they are borrowed and put back.
"""

import contextlib
import random
import sys
import threading
from collections.abc import Iterator
from typing import Any

PATIENCE = 1.0
"""Seconds to wait for another thread's turn, which may itself be waiting for this one."""


class _Loan:
    """The first borrower saves the generators' states, and the last one restores them."""

    def __init__(self) -> None:
        self.turn, self.lock = threading.RLock(), threading.Lock()
        self.is_needed = True
        self.borrowers = self.seed = 0
        self.saved: list[tuple[Any, Any]] = []

    def begin(self) -> None:
        with self.lock:
            if not self.borrowers:
                self.saved = _states()
            self.borrowers += 1

    def end(self) -> None:
        with self.lock:
            self.borrowers -= 1
            if not self.borrowers:
                _restore(self.saved)


_loan = _Loan()


def _states() -> list[tuple[Any, Any]]:
    states: list[tuple[Any, Any]] = [(random.setstate, random.getstate())]
    if numpy := sys.modules.get("numpy"):
        states.append((numpy.random.set_state, numpy.random.get_state(legacy=False)))
    return states


def _restore(states: list[tuple[Any, Any]]) -> None:
    for restore, state in states:
        restore(state)


def seed_shared(seed: int) -> None:
    random.seed(seed)
    _loan.seed = seed
    seed_numpy()


def seed_numpy() -> None:
    """A bot may import it only after the seed was set."""
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(_loan.seed)


def keep_shared() -> None:
    """This process belongs to a bot, so nothing need be put back."""
    _loan.is_needed = False


@contextlib.contextmanager
def seeded(seed: int) -> Iterator[None]:
    with contextlib.ExitStack() as undo:
        if _loan.is_needed:
            if _loan.turn.acquire(timeout=PATIENCE):
                undo.callback(_loan.turn.release)
            _loan.begin()
            undo.callback(_loan.end)
        seed_shared(seed)
        yield
