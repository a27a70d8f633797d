"""The exact solver's transposition table: proven bounds on the scores of positions, by their keys.

Its size is bounded, so it has the two-tier replacement scheme. Each key may lie in two slots. The
first keeps the entry that cost the most work, and the second keeps the latest.
"""

import ctypes
from ctypes import c_double, c_int32

from turnkit_fast.kernels import DONE
from turnkit_fast.kernels.scores import Score
from turnkit_fast.positions import Array, Row, same, slot_of

ABSENT = -1
_COST_BITS = 6
_COST_MASK = 2**_COST_BITS - 1


class Bounds(ctypes.Structure):
    """A lower and an upper bound on one key's score. The cost shares a field, to save memory."""

    _fields_ = (
        ("low_payoff", c_double),
        ("high_payoff", c_double),
        ("low_distance", c_int32),
        ("high_distance_and_cost", c_int32),
    )
    key: Row

    @property
    def cost(self) -> int:
        """The logarithm of the work that the proof took. It is 0 only in an empty slot."""
        return int(self.high_distance_and_cost & _COST_MASK)

    def get(self) -> tuple[Score, Score]:
        """Return the lower and the upper bound."""
        low = (self.low_payoff, self.low_distance)
        high = (self.high_payoff, self.high_distance_and_cost >> _COST_BITS)
        return low, high

    def set(self, low: Score, high: Score, cost: int) -> None:
        """Store both bounds and their cost."""
        self.low_payoff, self.low_distance = low
        self.high_payoff, high_distance = high
        self.high_distance_and_cost = (high_distance << _COST_BITS) | cost


def first_slot(table: Array, key: Row) -> int:
    """Return the first of the two neighbouring slots in which a key may lie."""
    return 2 * slot_of(key, len(table) >> 1)


def find(table: Array, key: Row) -> int:
    """Return the slot that holds a key, or `ABSENT`."""
    slot = first_slot(table, key)
    if table[slot].cost and same(table[slot].key, key):
        return slot
    if table[slot + 1].cost and same(table[slot + 1].key, key):
        return slot + 1
    return ABSENT


def insert(table: Array, key: Row, cost: int) -> int:
    """Give a new key a slot and return that slot. Whatever lay in the second slot may be lost."""
    slot = first_slot(table, key)
    if table[slot].cost > cost:
        slot += 1
    elif table[slot].cost:
        table[slot + 1] = table[slot]
    table[slot].key = key
    return slot


def rehash(old: Array, table: Array) -> int:
    """Copy the entries of an old table into a larger one."""
    for entry in old:
        if entry.cost:
            table[insert(table, entry.key, entry.cost)] = entry
    return DONE
