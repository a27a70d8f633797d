"""The module `bisect`: binary search in a sorted sequence."""

import bisect
from typing import Any

from turnkit_fast.compiler.library.registry import implements


def _binary_search(items: Any, is_beyond: Any) -> int:
    """Return the place of the first item for which `is_beyond` is true."""
    if isinstance(items, dict | set | frozenset):
        raise TypeError
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if is_beyond(items[middle]):
            high = middle
        else:
            low = middle + 1
    return low


@implements(bisect.bisect_left)
def bisect_left(a: Any, x: Any) -> int:
    """Return the place for x in a sorted sequence, before any equal items."""
    return _binary_search(a, lambda item: not item < x)


@implements(bisect.bisect_right)
def bisect_right(a: Any, x: Any) -> int:
    """Return the place for x in a sorted sequence, after any equal items."""
    return _binary_search(a, lambda item: x < item)


@implements(bisect.insort)
def insort(a: Any, x: Any) -> None:
    """Insert x into a sorted list, after any equal items."""
    a.insert(bisect.bisect_right(a, x), x)
