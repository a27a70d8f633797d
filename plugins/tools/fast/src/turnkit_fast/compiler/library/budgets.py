"""Turnkit's `Budget`, for a function under `turnkit.compiled`.

Compiled code counts the positions by itself, and tells the real budget after each batch. That says
how large the next batch may be, so a limit on positions is reached at the same call as in Python.
"""

from typing import Any

from turnkit import Budget, LimitReached
from turnkit_fast.compiler.library import outside_primitives, primitives
from turnkit_fast.compiler.library.registry import implements, noinline

_MOST = 2**63 - 1


class Account:
    """What compiled code knows of one `Budget`."""

    def __init__(self) -> None:
        # Each field is given the ends of its range, which shows the compiler what it may hold.
        for number in (-_MOST, _MOST):
            self.spent = self.megabytes = number
            self.positions: int | None = number
            self._due = number
            """When `spent` gets this far, the real budget must be told."""
            self._service = number
        self.seconds: float | None = 0.0
        self.positions = self.seconds = None


@implements(Budget)
def new_budget(*arguments: Any, **keywords: Any) -> None:
    primitives.refuse("a Budget that is made inside the function, and not passed to it,")


@implements(Budget.spend)
def spend(self: Any, positions: int) -> None:
    """Count some positions. Raises `LimitReached` if the real budget does."""
    self.spent += positions
    if self.spent >= self._due and not _report(self):
        outside_primitives.raise_as_python_would(LimitReached)


@implements(Budget.hold)
def hold(self: Any, size: int) -> None:
    """Raise `LimitReached` if this size is too much, or half of the limit is in fact used.

    The other half is left for a search to go on with, and to end.
    """
    if max(size, 2 * outside_primitives.used_bytes()) > self.megabytes * 1_000_000:
        outside_primitives.raise_as_python_would(LimitReached)


@noinline
def _report(account: Any) -> bool:
    """Tell the real budget what has been spent, and return whether the search may go on."""
    batch = outside_primitives.ask_by_number(account._service, account.spent)
    account._due = account.spent + batch
    return batch > 0
