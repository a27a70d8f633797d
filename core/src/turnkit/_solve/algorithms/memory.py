"""Estimates what a search's tables take, from a sample of what goes into them."""

import enum
import gc
import sys
from collections.abc import Container
from types import FunctionType, ModuleType
from typing import Any

from turnkit._api.budget import Budget

BATCH = 1024
"""The most positions between two reports to the budget."""
MOVE_BYTES = 80
MAX_PARTS = 100_000


class Sizer:
    """The mean size of some values, leaving out what each shares with the one that it came from."""

    def __init__(self) -> None:
        self._total = self._count = 0

    @property
    def mean(self) -> int:
        return self._total // max(1, self._count)

    def measure(self, value: Any, source: Any) -> int:
        """Take one more sample. Returns the new mean."""
        self._total += sum(map(sys.getsizeof, _new_parts(value, source)))
        self._count += 1
        return self.mean

    def batch(self, budget: Budget) -> int:
        """So few positions that one batch can't go far past the memory limit."""
        fitting = budget.megabytes * 1_000_000 // 20 // (self.mean + 1) if self._count else 16
        return budget.batch(min(BATCH, max(1, fitting)))


def _new_parts(value: Any, source: Any) -> list[Any]:
    # What both hold directly is left out at once, so that a large shared table is never walked.
    shared = set(map(id, gc.get_referents(source))) & set(map(id, gc.get_referents(value)))
    return list(_parts(value, shared | _parts(source, shared).keys()).values())


def _parts(value: Any, without: Container[int]) -> dict[int, Any]:
    found: dict[int, Any] = {}
    todo = [value]
    while todo and len(found) < MAX_PARTS:
        part = todo.pop()
        if id(part) not in found and id(part) not in without and not _is_shared(part):
            found[id(part)] = part
            todo += gc.get_referents(part)
    return found


def _is_shared(part: Any) -> bool:
    if isinstance(part, int | str):
        return -6 < part < 257 if isinstance(part, int) else len(part) < 2
    return isinstance(part, type | ModuleType | FunctionType | enum.Enum | None)
