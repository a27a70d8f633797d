"""Estimates the memory that a search's tables take, from a sample of what goes into them."""

import enum
import gc
import sys
from collections.abc import Container
from types import FunctionType, ModuleType
from typing import Any

from turnkit._api.budget import Budget

MAX_BATCH = 1024
"""The most positions between two reports to the budget."""
MOVE_BYTES = 80
"""The memory that one move takes while it waits in a list."""

_FIRST_BATCH = 16
"""The size of a batch while no position has been measured."""
_BATCHES_IN_LIMIT = 20
"""It takes at least this many batches to fill the memory that a budget allows."""
_MAX_PARTS = 100_000
"""The most objects that are looked at to measure one value."""
_CACHED_INTEGERS = range(-5, 257)
"""Python keeps just one copy of each of these integers."""


class SizeEstimator:
    """The mean size in bytes of some values, such as the states of a game.

    A state usually shares most of its parts with its parent. Only the new parts are counted.
    """

    def __init__(self) -> None:
        self._total_bytes = 0
        self._samples = 0

    @property
    def mean(self) -> int:
        """The mean size of the samples, or 0 if there are none."""
        return self._total_bytes // max(1, self._samples)

    def measure(self, value: Any, parent: Any) -> int:
        """Take `value`, which was made from `parent`, as one more sample. Return the new mean."""
        self._total_bytes += sum(sys.getsizeof(part) for part in _new_parts(value, parent))
        self._samples += 1
        return self.mean

    def batch(self, budget: Budget) -> int:
        """Return how many positions to search before the next report to the budget.

        The number is so small that one batch can't go far past the memory limit.
        """
        if not self._samples:
            return budget.batch(_FIRST_BATCH)
        bytes_per_batch = budget.megabytes * 1_000_000 // _BATCHES_IN_LIMIT
        fitting = bytes_per_batch // (self.mean + 1)
        return budget.batch(min(MAX_BATCH, max(1, fitting)))


def _new_parts(value: Any, parent: Any) -> list[Any]:
    """Return the objects that `value` is made of and `parent` is not."""
    # What both hold directly is left out at once, so that a large shared table is never walked.
    in_both = _ids_held_by(parent) & _ids_held_by(value)
    old_ids = in_both | _parts(parent, without=in_both).keys()
    return list(_parts(value, without=old_ids).values())


def _ids_held_by(value: Any) -> set[int]:
    """Return the ids of the objects to which `value` refers directly."""
    return set(map(id, gc.get_referents(value)))


def _parts(value: Any, without: Container[int]) -> dict[int, Any]:
    """Return, by id, `value` and all that it refers to, leaving out the ids in `without`."""
    found: dict[int, Any] = {}
    unvisited = [value]
    while unvisited and len(found) < _MAX_PARTS:
        part = unvisited.pop()
        if id(part) not in found and id(part) not in without and not _exists_once(part):
            found[id(part)] = part
            unvisited += gc.get_referents(part)
    return found


def _exists_once(part: Any) -> bool:
    """Return whether the whole program shares one copy of `part`, so that using it is free."""
    if isinstance(part, int):
        return _CACHED_INTEGERS.start <= part < _CACHED_INTEGERS.stop
    if isinstance(part, str):
        return len(part) <= 1
    return isinstance(part, type | ModuleType | FunctionType | enum.Enum | None)
