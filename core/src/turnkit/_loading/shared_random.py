"""A function has no generator of its own, so `random` and `numpy.random` must follow the seed.

A bot's own process simply seeds them. In the caller's process they are borrowed and put back.
"""

import random
import sys
import threading
from typing import Any

PATIENCE = 1.0
"""Seconds to wait for another thread's turn, which may itself be waiting for this one."""


class _Loan:
    """The first borrower saves the generators' states, and the last one restores them."""

    def __init__(self) -> None:
        self.turn, self.lock = threading.RLock(), threading.Lock()
        self.is_needed = True
        self.borrowers = self.seed = 0
        self.saved: dict[str, Any] = {}

    def begin(self) -> None:
        with self.lock:
            if not self.borrowers:
                self.saved = shared_states()
            self.borrowers += 1

    def end(self) -> None:
        with self.lock:
            self.borrowers -= 1
            if not self.borrowers:
                restore_shared(self.saved)


_loan = _Loan()


def shared_states() -> dict[str, Any]:
    states: dict[str, Any] = {"random": random.getstate()}
    if numpy := sys.modules.get("numpy"):
        state = numpy.random.get_state(legacy=False)
        # As plain data, it needs no numpy to unpickle.
        plain = {k: v.tolist() if hasattr(v, "tolist") else v for k, v in state["state"].items()}
        states["numpy"] = state | {"state": plain}
    return states


def restore_shared(states: dict[str, Any]) -> None:
    if "random" in states:
        random.setstate(states["random"])
    if "numpy" in states and (numpy := sys.modules.get("numpy")):
        numpy.random.set_state(states["numpy"])


def seed_shared(seed: int) -> None:
    random.seed(seed)
    _loan.seed = seed
    seed_numpy()


def seed_numpy() -> None:
    """A bot may import it only after the seed was set."""
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(_loan.seed)


def have_drawn() -> bool:
    """Has either generator been used since it was last seeded?"""
    if random.getstate() != random.Random(_loan.seed).getstate():
        return True
    if numpy := sys.modules.get("numpy"):
        _, words, place, *_ = numpy.random.get_state()
        return bool(place != len(words) or words[0] != _loan.seed)  # Seeding makes it the first.
    return False


def keep_shared() -> None:
    """This process belongs to a bot, so nothing need be put back."""
    _loan.is_needed = False


class seeded:
    """A block in which the shared generators follow this seed."""

    def __init__(self, seed: int) -> None:
        self.seed, self.is_borrowed, self.has_turn = seed, _loan.is_needed, False

    def __enter__(self) -> None:
        if self.is_borrowed:
            self.has_turn = _loan.turn.acquire(timeout=PATIENCE)
            _loan.begin()
        seed_shared(self.seed)

    def __exit__(self, *_: object) -> None:
        if self.is_borrowed:
            _loan.end()
        if self.has_turn:
            _loan.turn.release()
