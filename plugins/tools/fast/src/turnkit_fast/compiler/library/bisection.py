"""The module `bisect`: binary search in a sorted sequence."""

import bisect
import operator
from typing import Any

from turnkit_fast.compiler.library.registry import implements


def _binary_search(items: Any, low: int, high: int | None, key: Any, is_beyond: Any) -> int:
    """Return the place of the first item from `low` to `high` for whose key `is_beyond` is true."""
    if isinstance(items, dict | set | frozenset):
        raise TypeError
    if low < 0:
        raise ValueError
    end = len(items) if high is None or high == -1 else high
    low = operator.index(low)
    while low < end:
        middle = (low + end) // 2
        if is_beyond(items[middle] if key is None else key(items[middle])):
            end = middle
        else:
            low = middle + 1
    return low


@implements(bisect.bisect_left)
def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    """Return the place for x in a sorted sequence, before any equal items."""
    return _binary_search(a, lo, hi, key, lambda item: not item < x)


@implements(bisect.bisect_right)
def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    """Return the place for x in a sorted sequence, after any equal items."""
    return _binary_search(a, lo, hi, key, lambda item: x < item)


@implements(bisect.insort_left)
def insort_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    """Insert x into a sorted list, before any equal items."""
    a.insert(bisect.bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


@implements(bisect.insort)
def insort(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    """Insert x into a sorted list, after any equal items."""
    a.insert(bisect.bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)
