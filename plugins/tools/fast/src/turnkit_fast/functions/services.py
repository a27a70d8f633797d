"""The functions of Python's that compiled code calls back: for Ctrl-C, clocks, budgets and more."""

import contextlib
import ctypes
import time
from collections.abc import Callable
from typing import Any

from turnkit import Budget, LimitReached
from turnkit_fast.compiler.library import outside, questions

_SECONDS_A_BATCH = 0.004
"""A batch grows until it takes about this long. That only decides how often a budget is told."""
_CLOCKS = outside.CLOCKS + outside.CLOCKS_IN_NANOSECONDS

NUMBERS = {
    (id(time), name): number for number, name in enumerate(_CLOCKS, start=questions.FORMAT + 1)
}
"""The number of each clock's service, by its module and name."""


def _poll() -> None:
    """Do nothing. Whenever Python runs a function, it sees to Ctrl-C."""


def _format(address: int) -> int:
    """Answer the question of `questions.formatted`. Return the text's length, or -1 for no text."""
    question = ctypes.cast(address, ctypes.POINTER(ctypes.c_double))
    number, is_int, length = question[:3]
    start = 3 + int(length)
    spec = "".join(chr(int(code)) for code in question[3:start])
    try:
        text = format(int(number) if is_int else number, spec)
    except (ValueError, OverflowError):
        return -1
    if len(text) > questions.MAX_LETTERS:
        return -1
    for place, letter in enumerate(text, start):
        question[place] = ord(letter)
    return len(text)


class Meter:
    """Passes on to one budget what compiled code spends during one call."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._spent_before = budget.spent
        self._batch = 1
        self._reported_at = time.perf_counter()

    def report(self, spent: int) -> int:
        """Make the budget's total `spent`. Return the size of the next batch, or 0 at a limit."""
        try:
            self.budget.spend(spent - self.budget.spent)
        except LimitReached:
            return 0
        now = time.perf_counter()
        if now - self._reported_at < _SECONDS_A_BATCH:
            self._batch *= 2
        else:
            self._batch = max(1, self._batch // 2)
        self._reported_at = now
        self._batch = self.budget.batch(min(self._batch, 2**30))
        return self._batch

    def refund(self) -> None:
        """Take back all that this call has spent, since it is going to be done again."""
        with contextlib.suppress(LimitReached):
            self.budget.spend(self._spent_before - self.budget.spent)


class Services:
    """The functions for one call. Compiled code knows each by its index."""

    def __init__(self) -> None:
        self.functions: list[Any] = [_poll, self._ask_numpy, _format]
        self.functions += [getattr(time, name) for name in _CLOCKS]
        self.meters: list[Meter] = []
        self._numpy: Callable[[int], bool] | None = None

    def _ask_numpy(self, address: int) -> bool:
        """Answer a question to numpy. Only the first one imports what that takes."""
        if self._numpy is None:
            from turnkit_fast.functions import numpy_service

            self._numpy = numpy_service.new_service()
        return self._numpy(address)

    def fields_for(self, budget: Budget) -> dict[str, Any]:
        """Give a budget a service, and return the fields of its `Account`."""
        meter = Meter(budget)
        self.meters.append(meter)
        self.functions.append(meter.report)
        return {
            "positions": budget.positions,
            "seconds": None if budget.seconds is None else float(budget.seconds),
            "megabytes": budget.megabytes,
            "spent": budget.spent,
            "_due": budget.spent,
            "_service": len(self.functions) - 1,
        }
