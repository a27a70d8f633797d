"""The methods of tuples and lists."""

from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.equality import same_item
from turnkit_fast.compiler.library.primitives import NOTHING
from turnkit_fast.compiler.library.ranges import span
from turnkit_fast.compiler.library.registry import class_method, methods_for, uncatchable
from turnkit_fast.compiler.library.sorting import sorted_by_keys, sorted_copy


def equal(one: Any, other: Any) -> bool:
    """Return whether two sequences of one class are equal."""
    if len(one) != len(other):
        return False
    # The lengths are equal here, but with `min` the compiler knows the tighter of their bounds.
    for index in range(min(len(one), len(other))):  # noqa: SIM110
        if not same_item(one[index], other[index]):
            return False
    return True


def ordered(one: Any, other: Any, holds: Any) -> Any:
    """Return the result of a comparison such as `<` on two sequences, in lexicographic order."""
    for index in range(min(len(one), len(other))):
        if not same_item(one[index], other[index]):
            return holds(one[index], other[index])
    return holds(len(one), len(other))


def set_slice(self: Any, start: Any, stop: Any, step: Any, items: Any) -> None:
    """Do `self[start:stop:step] = items` for a list."""
    if not isinstance(self, list):
        primitives.refuse("assigning to a slice of anything but a list")
    first, count, stride = span(len(self), start, stop, step)
    length = len(self)
    new = list(items)
    if len(self) != length:
        primitives.stop("changing a list while a slice of it is assigned can't be compiled")
    if len(new) == count:
        for index, item in enumerate(new):
            self[first + index * stride] = item
    elif stride != 1:
        raise ValueError
    else:
        new += self[first + count :]
        primitives.shorten(self, first)
        self.extend(new)


def delete_slice(self: Any, start: Any, stop: Any, step: Any) -> None:
    """Do `del self[start:stop:step]` for a list."""
    first, count, stride = span(len(self), start, stop, step)
    gone = range(first, first + count * stride, stride)
    kept = [item for place, item in enumerate(self) if place not in gone]
    set_slice(self, None, None, None, kept)


@methods_for(tuple)
class TupleMethods:
    """The methods of `tuple`, and those that a NamedTuple adds."""

    def count(self: Any, item: Any, /) -> int:
        """Return how many items equal this one. A match is added as 1, which needs no branch."""
        count = 0
        for each in self:
            count = primitives.within(count + same_item(each, item), 0, len(self))
        return count

    def index(self: Any, item: Any, start: int = 0, stop: int = NOTHING, /) -> int:
        """Return the first place at which an item equals this one."""
        first, count, _ = span(len(self), start, None if stop is NOTHING else stop, None)
        for place in range(first, first + count):
            if same_item(self[place], item):
                return primitives.within(place, 0, len(self) - 1)
        raise ValueError

    _replace = primitives.replace

    def _asdict(self: Any) -> Any:
        return dict(zip(self._fields, self, strict=True))


@class_method
def _make(cls: Any, items: Any) -> Any:
    """Return a NamedTuple whose fields are these items."""
    fields = tuple(items)
    if len(fields) != len(cls._fields):
        raise TypeError
    return cls(*fields)


@methods_for(list)
class ListMethods(TupleMethods):
    """The methods of `list`. It has `count` and `index` in common with a tuple."""

    append = primitives.append

    def extend(self: Any, items: Any, /) -> None:
        """Append each item of an iterable."""
        if isinstance(items, list):  # It may be this very list.
            for place in range(len(items)):
                self.append(items[place])
        else:
            for item in items:
                self.append(item)

    def __iadd__(self: Any, items: Any) -> Any:
        self.extend(items)
        return self

    def __imul__(self: Any, times: int) -> Any:
        self[:] = self * times
        return self

    def insert(self: Any, index: int, item: Any, /) -> None:
        """Put an item before this index, by moving all later ones up."""
        count = len(self)
        place = max(0, index + count) if index < 0 else min(index, count)
        self.append(item)
        for later in range(count, place, -1):
            self[later] = self[later - 1]
        self[place] = item

    def pop(self: Any, index: int = -1, /) -> Any:
        """Remove and return the item at this index, by moving all later ones down."""
        item = self[index]
        count = len(self)
        if index != -1:
            for place in range(index + count if index < 0 else index, count - 1):
                self[place] = self[place + 1]
        primitives.shorten(self, count - 1)
        return item

    def __delitem__(self: Any, index: int) -> None:
        self.pop(index)

    def remove(self: Any, item: Any, /) -> None:
        self.pop(self.index(item))

    def clear(self: Any) -> None:
        primitives.shorten(self, 0)

    def copy(self: Any) -> Any:
        return list(self)

    def reverse(self: Any) -> None:
        last = len(self) - 1
        for place in range(len(self) // 2):
            self[place], self[last - place] = self[last - place], self[place]

    @uncatchable
    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        """Sort the list, by sorting a copy and writing that back."""
        if key is None:
            items = sorted_copy(self, reverse)
        else:
            items = sorted_by_keys(_with_keys(self, key), reverse)
        for place in range(len(items)):
            self[place] = items[place]


def _with_keys(self: Any, key: Any) -> Any:
    """Return a `(key, item)` pair for each item. As in CPython, the list is empty meanwhile."""
    items = [*self]
    self.clear()
    pairs = [(key(item), item) for item in items]
    if self:
        primitives.stop("changing a list while it is sorted can't be compiled")
    self.extend(items)
    return pairs
