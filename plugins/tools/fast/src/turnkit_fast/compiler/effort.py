"""Bounds the work of compiling, and lets a time limit interrupt it.

Work is counted, never timed, so a game compiles on every computer or on none. One unit of work is
about what it costs to emit one instruction.
"""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

MAX_WORK = 650_000
"""The work allowed for one game. It takes about ten seconds on the computer of docs/speed.md."""
MAX_WORK_WITH_A_SEARCH = 5 * MAX_WORK // 2
"""The work allowed for a search that is compiled together with a game."""

_WORK_BETWEEN_CHECKS = 1000

_check: ContextVar[Callable[[], object]] = ContextVar("check", default=lambda: None)


class TooMuchWork(Exception):
    """Compiling has used up its `Effort`."""


class Effort:
    """How much work compiling may still do."""

    def __init__(self, work: int = MAX_WORK) -> None:
        self.left = work
        self._next_check = work

    def spend(self, work: int) -> None:
        """Count some work. Raises `TooMuchWork` if there wasn't that much left."""
        self.left -= work
        if self.left < self._next_check:
            if self.left < 0:
                raise TooMuchWork
            self._next_check = max(0, self.left - _WORK_BETWEEN_CHECKS)
            check_limits()


@contextlib.contextmanager
def interruptible_by(check: Callable[[], object]) -> Iterator[None]:
    """Make compiling call `check` every few milliseconds, within this block. It may raise."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def check_limits() -> None:
    """Call the function that was given to `interruptible_by`, if there is one."""
    _check.get()()
