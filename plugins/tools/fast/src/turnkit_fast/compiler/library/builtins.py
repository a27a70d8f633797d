"""The builtins that make or go through an iterable, and some helpers that the compiler calls."""

import collections.abc
import enum
import operator
from collections.abc import Iterable, Iterator
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.equality import same_item
from turnkit_fast.compiler.library.primitives import (
    NOTHING,
    is_indexable,
    is_sequence,
    is_short,
    started,
)
from turnkit_fast.compiler.library.registry import implements
from turnkit_fast.compiler.library.sorting import sorted_by_keys

_END = type(NOTHING)()
"""Marks the end of an iterator. No item can be this object."""


@implements(operator.getitem)
def getitem(items: Any, index: Any, /) -> Any:
    """Return `items[index]`."""
    return items[index]


def contains(items: Any, item: Any, /) -> bool:
    """Return `item in items`, for a container that has no `__contains__`."""
    return any(same_item(each, item) for each in items_in_any_order(items))


def member(members: dict[Any, Any], value: Any) -> Any:
    """Return an enum's member of that value, from a dict of its members by their values."""
    if value not in members:
        primitives.stop("an enum is called with a value that no member has")
    return members[value]


def freeze(value: Any) -> None:
    """Forbid changes to a value and to all that it holds. A later change stops the code."""
    is_needed = primitives.is_mutable(value) or primitives.holds_ordered_sets(value)
    if is_needed and not primitives.is_constant(value):
        primitives.for_each_class(_freeze, value)


def _freeze(value: Any) -> None:
    """Freeze a value of one known class. A tuple can't change, but its items may."""
    parts = value if isinstance(value, tuple) else primitives.freeze(value)
    for part in parts:
        freeze(part)


def at_most(items: Any, count: int) -> Iterator[Any]:
    """Yield the first `count` items, and read none beyond them."""
    for number, item in enumerate(items, 1):
        yield item
        if number == count:
            return


def until_stop(iterator: Any) -> Iterator[Any]:
    """Yield the items of an iterator whose `__next__` an author wrote."""
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


@implements(list)
def list_(items: Any = NOTHING, /) -> Any:
    """Return a new list of the items."""
    return [] if items is NOTHING else [item for item in items]  # noqa: C416


@implements(tuple)
def empty_tuple() -> Any:
    """Return `tuple()`. The compiler itself makes a tuple from an iterable."""
    return ()


@implements(iter)
def iter_(items: Iterable[Any], /) -> Any:
    """Return an iterator over the items."""
    return items if isinstance(items, collections.abc.Iterator) else (item for item in items)


@implements(next)
def next_(iterator: Any, default: Any = NOTHING, /) -> Any:
    """Return an iterator's next item, or at its end the default."""
    if not isinstance(iterator, collections.abc.Iterator):
        raise TypeError
    for item in iterator:
        return item
    if default is NOTHING:
        raise StopIteration
    return default


def items_in_any_order(items: Any) -> Any:
    """Return the items, for a use that only compares them or asks their truth.

    A set of plain members then gives one result in every order, so it needn't keep its order.
    """
    return primitives.members_of(items) if primitives.has_plain_members(items) else items


@implements(sorted)
def sorted_(items: Any, /, *, key: Any = None, reverse: bool = False) -> Any:
    """Return a new list of the items in order."""
    result = list(items_in_any_order(items) if key is None else items)
    if key is None:
        result.sort(reverse=reverse)
        return result
    return sorted_by_keys([(key(item), item) for item in result], reverse)


@implements(reversed)
def reversed_(items: Any, /) -> Any:
    """Return an iterator over the items from the last to the first."""
    return primitives.for_each_class(_reversed, items)


def _reversed(items: Any) -> Any:
    """Return `reversed(items)` for a value of one known class."""
    if isinstance(items, range):
        return iter(items[::-1])
    if isinstance(items, enum.EnumType):
        return iter(list(items)[::-1])
    has_items = (
        isinstance(items, (tuple, list, str, bytes, bytearray))
        or primitives.is_array(items)
        or primitives.has_own(items, "__getitem__")
    )
    if has_items and not primitives.has_own(items, "__reversed__"):
        return _backward(items, len(items))
    return items.__reversed__()


def _backward(items: Any, count: int) -> Iterator[Any]:
    """Yield a sequence's items backward. As in CPython, it ends if the sequence shrinks too far."""
    for index in range(count - 1, -1, -1):
        if index >= len(items):
            return
        yield items[index]


@implements(enumerate)
def enumerate_(iterable: Iterable[Any], start: int = 0) -> Any:
    """Return an iterator over pairs of a number and an item."""
    return _numbered(iterable, start)


def _numbered(iterable: Any, start: int) -> Iterator[Any]:
    """Yield the pairs of `enumerate`."""
    number = operator.index(start)
    if is_indexable(iterable):  # Counting by `range` lets the compiler bound the number.
        for index in range(len(iterable)):
            yield number + index, iterable[index]
    else:
        for item in iterable:
            yield number, item
            number += 1


@implements(zip)
def zip_(*iterables: Any, strict: bool = False) -> Any:
    """Return an iterator over tuples with one item from each iterable."""
    if is_short(iterables) and len(iterables) == 1:
        return ((item,) for item in iterables[0])
    if is_short(iterables) and len(iterables) == 2:
        return _pairs(started(iterables[0]), started(iterables[1]), strict)
    if is_short(iterables) and len(iterables) > 2:
        firsts, rest = started(iterables[0]), zip(*iterables[1:], strict=strict)
        return ((first, *others) for first, others in _pairs(firsts, rest, strict))
    if not all(isinstance(row, (tuple, list, str, bytes, range)) for row in iterables):
        primitives.stop("zip(*...) of anything but sequences can't be compiled")
    return _transposed(iterables, strict)


def _pairs(one: Any, other: Any, strict: bool) -> Iterator[Any]:
    """Yield the pairs of `zip(one, other)`. A sequence is read by index, which is quicker."""
    if is_indexable(one) and is_indexable(other):
        for index in range(min(len(one), len(other))):
            yield one[index], other[index]
        if strict and len(one) != len(other):
            raise ValueError
        return
    count = 0
    rest = other if is_sequence(other) else iter(other)
    for first in one:
        if is_sequence(other):
            second = other[count] if count < len(other) else _END
        else:
            second = next(rest, _END)
        if second is _END:
            if strict:
                raise ValueError
            return
        yield first, second
        count += 1
    if strict:
        has_more = count < len(other) if is_sequence(other) else next(rest, _END) is not _END
        if has_more:
            raise ValueError


def _transposed(rows: Any, strict: bool) -> Iterator[Any]:
    """Yield the columns of some sequences, for `zip(*rows)` with any number of rows."""
    index = 0
    while rows and all(index < len(row) for row in rows):
        yield tuple([row[index] for row in rows])
        index += 1
    if strict and any(len(row) != index for row in rows):
        raise ValueError


@implements(map)
def map_(function: Any, items: Any, /, *more: Any) -> Any:
    """Return an iterator over the function's results."""
    if more:
        return (function(*arguments) for arguments in zip(items, *more))  # noqa: B905
    return (function(item) for item in items)


@implements(filter)
def filter_(function: Any, items: Any, /) -> Any:
    """Return an iterator over the items that pass a test, or that are true if it is None."""
    if function is None:
        return (item for item in items if item)
    return (item for item in items if function(item))
