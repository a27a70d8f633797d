"""Finds out whether a cache may take one argument for another.

To `functools.cache`, the calls `f(1, 0)`, `f(1.0, 0)` and `f(True, 0)` are the same, so each gets
the result of whichever came first. Compiled code can't know which that was. So it is made only if
all calls of a cached helper agree in the classes of their arguments.
"""

import functools
import gc
import numbers
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from turnkit_fast.compiler.frontend import record_classes

CACHED: Any = type(functools.cache(len))
"""The class of a function that `functools.cache` or `lru_cache` has wrapped."""
ANY_PLACE = -1


class Part(NamedTuple):
    """The class of some part of a cache's key, and where in the key that part is."""

    path: tuple[int, ...]
    """The index at each level of nesting, or `ANY_PLACE` where it isn't known."""
    cls: type


def parts_of(value: Any, path: tuple[int, ...] = ()) -> Iterator[Part]:
    """Yield a `Part` for the value itself, and one for everything that it holds."""
    yield Part(path, type(value))
    if isinstance(value, frozenset):
        for member in value:
            yield from parts_of(member, (*path, ANY_PLACE))
    elif record_classes.is_record(type(value)):
        for index, field in enumerate(record_classes.parts(value)):
            yield from parts_of(field, (*path, index))


def keys_in(cached: Any) -> list[Any]:
    """Return the keys that plain Python has put in this cache so far, the oldest first."""
    # No attribute leads to the cache's dict, but the garbage collector knows it.
    tables = [each for each in gc.get_referents(cached) if type(each) is dict]
    hidden_tables = [table for table in tables if table is not vars(cached)]
    return list(hidden_tables[-1])


def parts_in_cache(cached: Any) -> set[Part]:
    """Return the parts of all the keys in this cache."""
    return {part for key in keys_in(cached) for part in parts_of(key)}


def confusable(parts: Iterable[Part], others: Iterable[Part]) -> tuple[type, type] | None:
    """Return two classes, one of each group, whose values may be equal at one place in a key."""
    for other in others:
        for part in parts:
            if _may_be_equal(part.cls, other.cls) and _may_be_same_place(part.path, other.path):
                return part.cls, other.cls
    return None


def _may_be_equal(one: type, other: type) -> bool:
    """Are these two different classes whose values can be equal, like `int` and `float`?"""
    if one is other:
        return False
    bases = (numbers.Number, str, tuple)
    return any(issubclass(one, base) and issubclass(other, base) for base in bases)


def _may_be_same_place(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    if len(one) != len(other):
        return False
    pairs = zip(one, other, strict=True)
    return all(mine == theirs or ANY_PLACE in (mine, theirs) for mine, theirs in pairs)
