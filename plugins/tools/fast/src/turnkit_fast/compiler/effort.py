"""Bounds the work of compiling, and lets a time limit interrupt it.

Work is counted, never timed, so a game compiles on every computer or on none. One unit is about
what writing one instruction costs.
"""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

MAX_WORK = 650_000
"""For one game. That takes about ten seconds on the computer of docs/speed.md."""
_BETWEEN_CHECKS = 1000

_check: ContextVar[Callable[[], object]] = ContextVar("check", default=lambda: None)


class TooMuchWork(Exception):
    """Compiling has used up its `Effort`."""


class Effort:
    """How much work compiling may still do."""

    def __init__(self, work: int = MAX_WORK) -> None:
        self.left = self._next_check = work

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < self._next_check:
            if self.left < 0:
                raise TooMuchWork
            self._next_check = max(0, self.left - _BETWEEN_CHECKS)
            check_limits()


@contextlib.contextmanager
def interruptible_by(check: Callable[[], object]) -> Iterator[None]:
    """Within this block, compiling calls `check` every few milliseconds. It may raise an error."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def check_limits() -> None:
    _check.get()()
