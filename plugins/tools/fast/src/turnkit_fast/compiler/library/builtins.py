"""The builtins that work on any iterable."""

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


@implements(operator.getitem)
def getitem(items: Any, index: Any, /) -> Any:
    return items[index]


def contains(items: Any, item: Any, /) -> bool:
    return any(same_item(each, item) for each in items_in_any_order(items))


def member(members: dict[Any, Any], value: Any) -> Any:
    """An enum's member of that value."""
    if value not in members:
        primitives.stop("an enum is called with a value that no member has")
    return members[value]


def freeze(value: Any) -> None:
    is_needed = primitives.is_mutable(value) or primitives.holds_ordered_sets(value)
    if is_needed and not primitives.is_constant(value):
        primitives.for_each_class(_freeze, value)


def _freeze(value: Any) -> None:
    for part in value if isinstance(value, tuple) else primitives.freeze(value):
        freeze(part)


def at_most(items: Any, count: int) -> Iterator[Any]:
    for number, item in enumerate(items, 1):
        yield item
        if number == count:
            return


def until_stop(iterator: Any) -> Iterator[Any]:
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


@implements(list)
def list_(items: Any = NOTHING, /) -> Any:
    return [] if items is NOTHING else [item for item in items]  # noqa: C416


@implements(tuple)
def empty_tuple() -> Any:
    return ()


@implements(iter)
def iter_(items: Iterable[Any], /) -> Any:
    return items if isinstance(items, collections.abc.Iterator) else (item for item in items)


@implements(next)
def next_(iterator: Any, default: Any = NOTHING, /) -> Any:
    if not isinstance(iterator, collections.abc.Iterator):
        raise TypeError
    for item in iterator:
        return item
    if default is NOTHING:
        raise StopIteration
    return default


def items_in_any_order(items: Any) -> Any:
    """The items, for a use that only compares them or asks their truth.

    A set of plain members then gives one result in every order, so it needn't keep its order.
    """
    return primitives.members_of(items) if primitives.has_plain_members(items) else items


@implements(sorted)
def sorted_(items: Any, /, *, key: Any = None, reverse: bool = False) -> Any:
    result = list(items_in_any_order(items) if key is None else items)
    if key is None:
        result.sort(reverse=reverse)
        return result
    return sorted_by_keys([(key(item), item) for item in result], reverse)


@implements(reversed)
def reversed_(items: Any, /) -> Any:
    return primitives.for_each_class(_reversed, items)


def _reversed(items: Any) -> Any:
    if isinstance(items, range):
        return iter(items[::-1])
    if isinstance(items, enum.EnumType):
        return iter(list(items)[::-1])
    has_items = isinstance(items, (tuple, list, str)) or primitives.has_own(items, "__getitem__")
    if has_items and not primitives.has_own(items, "__reversed__"):
        return _backward(items, len(items))
    return items.__reversed__()


def _backward(items: Any, count: int) -> Iterator[Any]:
    for index in range(count - 1, -1, -1):
        if index >= len(items):
            return
        yield items[index]


@implements(enumerate)
def enumerate_(iterable: Iterable[Any], start: int = 0) -> Any:
    return _numbered(iterable, start)


def _numbered(iterable: Any, start: int) -> Iterator[Any]:
    number = operator.index(start)
    if is_indexable(iterable):  # So the number has bounds.
        for index in range(len(iterable)):
            yield number + index, iterable[index]
    else:
        for item in iterable:
            yield number, item
            number += 1


@implements(zip)
def zip_(*iterables: Any, strict: bool = False) -> Any:
    if is_short(iterables) and len(iterables) == 1:
        return ((item,) for item in iterables[0])
    if is_short(iterables) and len(iterables) == 2:
        return _pairs(started(iterables[0]), started(iterables[1]), strict)
    if is_short(iterables) and len(iterables) > 2:
        firsts, rest = started(iterables[0]), zip(*iterables[1:], strict=strict)
        return ((first, *others) for first, others in _pairs(firsts, rest, strict))
    if not all(isinstance(row, (tuple, list, str, range)) for row in iterables):
        primitives.stop("zip(*...) of anything but sequences can't be compiled")
    return _transposed(iterables, strict)


def _pairs(one: Any, other: Any, strict: bool) -> Iterator[Any]:
    if is_indexable(one) and is_indexable(other):
        for index in range(min(len(one), len(other))):
            yield one[index], other[index]
        if strict and len(one) != len(other):
            raise ValueError
        return
    count, rest = 0, other if is_sequence(other) else iter(other)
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
    if strict and (count < len(other) if is_sequence(other) else next(rest, _END) is not _END):
        raise ValueError


def _transposed(rows: Any, strict: bool) -> Iterator[Any]:
    index = 0
    while rows and all(index < len(row) for row in rows):
        yield tuple([row[index] for row in rows])
        index += 1
    if strict and any(len(row) != index for row in rows):
        raise ValueError


@implements(map)
def map_(function: Any, items: Any, /, *more: Any) -> Any:
    if more:
        return (function(*arguments) for arguments in zip(items, *more))  # noqa: B905
    return (function(item) for item in items)


@implements(filter)
def filter_(function: Any, items: Any, /) -> Any:
    return (item for item in items if (item if function is None else function(item)))
