"""Finds where a sequence begins to repeat, in time that grows linearly with its length."""

import math
from collections.abc import Sequence

import attrs

FEWEST_ROUNDS = 3
"""A period must come round this many times."""
FEWEST_TESTED = 4
"""A period is found in the first half of the items, and the second must have this many."""


@attrs.frozen
class Period:
    """From the size `start` on, each item equals the one that is `length` sizes further."""

    start: int
    length: int


def find_period(items: Sequence[object], first_size: int) -> Period | None:
    """Return the shortest period that the first half shows whole, and that goes on to the end.

    `first_size` is the size that the first item stands for.
    """
    total = len(items)
    if total // 2 < FEWEST_TESTED:
        return None
    first_half = math.ceil(total / 2)
    # The items are reversed, so this says how far back from the end each period holds.
    agreement = _z_array(items[::-1])
    for length in range(1, total // FEWEST_ROUNDS + 1):
        repeating_items = length + agreement[length]
        start = total - repeating_items
        if start + length <= first_half and repeating_items >= FEWEST_ROUNDS * length:
            return Period(first_size + start, length)
    return None


def _z_array(items: Sequence[object]) -> list[int]:
    """Return, for each shift, the length of the common prefix of `items` and `items[shift:]`.

    This is the Z-algorithm. `items[left:right]` is the match that reaches furthest so far. It is a
    copy of the beginning, so inside it the earlier answers say how much needs no comparing.
    """
    lengths = [0] * len(items)
    left = right = 0
    for shift in range(1, len(items)):
        length = 0
        if shift < right:
            length = min(right - shift, lengths[shift - left])
        while shift + length < len(items) and items[length] == items[shift + length]:
            length += 1
        lengths[shift] = length
        if shift + length > right:
            left, right = shift, shift + length
    return lengths
