"""The averages in `statistics`. Python adds exactly there, and rounds only once, at the end."""

import statistics
from typing import Any

from turnkit_fast.compiler.library.primitives import stop
from turnkit_fast.compiler.library.registry import implements

_UNIT = 2**10
_LARGEST = 2**20
"""Multiples of `1 / _UNIT` up to this size, as payoffs are, can be added as ints."""


def _in_units(number: Any) -> int:
    is_plain = type(number) is int or type(number) is float
    if not is_plain or abs(number) > _LARGEST or number * _UNIT % 1:
        stop("statistics adds such numbers in a way of its own; write sum(values) / len(values)")
    return int(number * _UNIT)


def _listed(data: Any) -> Any:
    items = list(data)
    if not items:
        stop("an average of no numbers raises an exception")
    return items


@implements(statistics.fmean)
def fmean(data: Any) -> float:
    items = _listed(data)
    return sum([_in_units(item) for item in items]) / (_UNIT * len(items))


@implements(statistics.mean)
def mean(data: Any) -> Any:
    """Return the mean. That of ints is an int if it is whole."""
    items = _listed(data)
    total, divisor = sum([_in_units(item) for item in items]), _UNIT * len(items)
    if total % divisor == 0 and not any(isinstance(item, float) for item in items):
        return total // divisor
    return total / divisor


@implements(statistics.median)
def median(data: Any) -> Any:
    items = sorted(_listed(data))
    middle = len(items) // 2
    return items[middle] if len(items) % 2 else (items[middle - 1] + items[middle]) / 2
