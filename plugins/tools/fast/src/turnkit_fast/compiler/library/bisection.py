"""The module `bisect`: binary search in a sorted sequence."""

import bisect
from typing import Any

from turnkit_fast.compiler.library.registry import implements


def _halve(items: Any, goes_left: Any) -> int:
    if isinstance(items, dict | set | frozenset):
        raise TypeError
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if goes_left(items[middle]) else (middle + 1, high)
    return low


@implements(bisect.bisect_left)
def bisect_left(a: Any, x: Any) -> int:
    return _halve(a, lambda item: not item < x)


@implements(bisect.bisect_right)
def bisect_right(a: Any, x: Any) -> int:
    return _halve(a, lambda item: x < item)


@implements(bisect.insort)
def insort(a: Any, x: Any) -> None:
    a.insert(bisect.bisect_right(a, x), x)
