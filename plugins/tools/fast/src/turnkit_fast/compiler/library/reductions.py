"""The builtins that reduce an iterable to one result: `any`, `all`, `sum`, `min` and `max`."""

import math
import operator
import sys
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.builtins import items_in_any_order
from turnkit_fast.compiler.library.primitives import (
    NOTHING,
)
from turnkit_fast.compiler.library.registry import implements

COMPENSATES_FLOATS = sys.version_info >= (3, 12)
"""Whether this Python's `sum` corrects the rounding errors of floats."""
COMPENSATES_INTS = sys.version_info >= (3, 14)
"""Whether it does so too when it adds an int to a float, and for complex numbers."""


@implements(any)
def any_(items: Any, /) -> bool:
    """Return whether some item is true."""
    for item in items_in_any_order(items):  # noqa: SIM110
        if item:
            return True
    return False


@implements(all)
def all_(items: Any, /) -> bool:
    """Return whether every item is true."""
    for item in items_in_any_order(items):  # noqa: SIM110
        if not item:
            return False
    return True


@implements(sum)
def sum_(items: Any, /, start: Any = 0) -> Any:
    """Return the sum of `start` and the items, rounded exactly as this Python rounds it."""
    if isinstance(start, str):
        raise TypeError
    if type(start) is int and primitives.has_int_members(items):
        return _plain_sum(primitives.members_of(items), start)  # The same in every order.
    if COMPENSATES_FLOATS and type(start) in (int, float):
        return _compensated_sum(items, start)
    return _plain_sum(items, start)


def _plain_sum(items: Any, total: Any) -> Any:
    for item in items:
        total = total + item
    return total


def _compensated_sum(items: Any, total: Any) -> Any:
    """Return a sum with Neumaier's compensation, which adds up the rounding errors apart.

    As in CPython, the compensation ends for good at the first item that is no int or float.
    """
    error = 0.0
    is_first_run = True
    for item in items:
        if not isinstance(item, int | float):
            if COMPENSATES_INTS and isinstance(item, complex) and item != _rounded(item):
                primitives.stop("a sum of complex numbers with fractions can't be compiled")
            total = _corrected(total, error)
            error = 0.0
            is_first_run = False
        added = total + item
        is_compensated = type(item) is float or COMPENSATES_INTS
        if type(total) is float and is_first_run and is_compensated and math.isfinite(added):
            large, small = (total, item) if abs(total) >= abs(item) else (item, total)
            error += (large - added) + small
        total = added
    return _corrected(total, error)


def _corrected(total: Any, error: float) -> Any:
    """Return a total with its rounding errors added back, if it is a finite float."""
    return total + error if type(total) is float and error and math.isfinite(total) else total


def _rounded(number: complex) -> complex:
    return complex(round(number.real), round(number.imag))


def _extreme(is_better: Any, arguments: Any, key: Any, default: Any) -> Any:
    """Return `min` or `max` of one iterable, or of several arguments."""
    if len(arguments) == 1:
        return _best(is_better, arguments[0], key, default)
    if not arguments or default is not NOTHING:
        raise TypeError
    return _best(is_better, arguments, key, NOTHING)


def _best(is_better: Any, items: Any, key: Any, default: Any) -> Any:
    """Return the first item than which none is better, or the default if there are no items."""
    if key is None:  # With a key, unlike items can tie, and then their order shows.
        items = items_in_any_order(items)
    best = best_rank = NOTHING
    for item in items:
        rank = item if key is None else key(item)
        if best_rank is NOTHING or is_better(rank, best_rank):
            best = item
            best_rank = rank
    if best is not NOTHING:
        return best
    if default is NOTHING:
        raise ValueError
    return default


@implements(min)
def min_(*arguments: Any, key: Any = None, default: Any = NOTHING) -> Any:
    """Return the least item or argument."""
    return _extreme(operator.lt, arguments, key, default)


@implements(max)
def max_(*arguments: Any, key: Any = None, default: Any = NOTHING) -> Any:
    """Return the greatest item or argument."""
    return _extreme(operator.gt, arguments, key, default)
