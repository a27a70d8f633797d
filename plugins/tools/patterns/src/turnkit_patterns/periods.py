"""Finds where a sequence begins to repeat, in time that grows linearly with its length."""

from collections.abc import Sequence

import attrs

FEWEST_TESTED = 4


@attrs.frozen
class Period:
    start: int
    length: int


def find_period(items: Sequence[object], first: int) -> Period | None:
    """The shortest period that the first half shows whole, and that goes on to the end.

    It must come round three times. `first` is the size that the first item stands for.
    """
    total = len(items)
    matches = _matches(items[::-1])
    for length in range(1, total // 3 + 1):
        start = total - length - matches[length]
        is_fitted = start + length <= (total + 1) // 2 and total // 2 >= FEWEST_TESTED
        if is_fitted and total - start >= 3 * length:
            return Period(first + start, length)
    return None


def _matches(items: Sequence[object]) -> list[int]:
    """The Z-algorithm: for each shift, how far the items then agree with their own beginning."""
    matches, left, right = [0] * len(items), 0, 0
    for shift in range(1, len(items)):
        length = max(0, min(right - shift, matches[shift - left]))
        while shift + length < len(items) and items[length] == items[shift + length]:
            length += 1
        matches[shift] = length
        if shift + length > right:
            left, right = shift, shift + length
    return matches
