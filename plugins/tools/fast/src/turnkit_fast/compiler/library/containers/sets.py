"""The classes `set` and `frozenset`.

Members are held in `bitsets` where they can be. All others are a dict's keys. Neither has CPython's
order. So a loop over a set calls `keep_order`, and that set, and each set that it is made from,
also keeps the order in `set_order`. Every operation then takes the same steps as CPython's, since
other steps could lead to another order.
"""

import sys
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.containers import set_members, set_order
from turnkit_fast.compiler.library.containers.bitsets import LAST_BIT, WORDS, as_key, bit_of
from turnkit_fast.compiler.library.containers.set_members import SETS
from turnkit_fast.compiler.library.hashing import hash_of
from turnkit_fast.compiler.library.primitives import (
    NOTHING,
    admit,
    keep_order,
    keeps_order,
    packing,
    rolled,
)
from turnkit_fast.compiler.library.registry import implements, methods_for

ISSUBSET_TAKES_ALL_ITEMS = sys.version_info < (3, 12)
"""Whether this Python's `issubset` reads an iterator to its end, even after it has the answer."""
_MAX_SIZE = 2**31 - 1


def _difference(self: Any, items: Any) -> Any:
    """Return a new set of the members that are not among the items.

    CPython either adds those that stay to a new set, or, if the items are few, removes them from a
    copy.
    """
    result = _empty(type(self))
    has_size = isinstance(items, SETS) or type(items) is dict
    if keeps_order(result) and has_size and len(self) // 4 <= len(items):
        set_members.add_those(result, self, items, is_in_other=False)
    else:
        set_members.update(result, self)
        set_members.subtract(result, items)
    return result


def _intersection(self: Any, items: Any) -> Any:
    """Return a new set of the members that are among the items. CPython walks the smaller set."""
    result = _empty(type(self))
    if not isinstance(items, SETS):
        for member in items:
            if set_members.hashable(member) in self:
                set_members.add(result, member)
                if len(result) == len(self):
                    break
    elif not keeps_order(result):
        set_members.add_common(result, self, items)
    elif set_order.is_same_object(self, items):
        set_members.update(result, self)
    elif len(items) > len(self):
        set_members.add_those(result, self, items, is_in_other=True)
    else:
        set_members.add_those(result, items, self, is_in_other=True)
    return result


def _empty(cls: type) -> Any:
    """Return a new, empty set or frozenset."""
    return Set() if cls is set else FrozenSet()


def _each(change: Any, self: Any, others: Any) -> None:
    """Apply a change such as `set_members.update` to a set, once for each of the others."""
    for other in others:
        primitives.for_each_class(change, self, other)


def _copy(cls: type, items: Any) -> Any:
    """Return a new set or frozenset of the items."""
    result = _empty(cls)
    primitives.for_each_class(set_members.update, result, items)
    return result


@methods_for(frozenset)
class FrozenSet:
    """The methods of `frozenset`, which a `set` has too."""

    def __init__(self) -> None:
        self._words = primitives.new_words()
        self._table: Any = None
        if keeps_order(self):
            set_order.start(self)

    def __contains__(self, member: Any) -> bool:
        """Return whether the member's bit is set, or else whether it is in the table."""
        bit = bit_of(packing(self), member)
        if bit >= 0:
            bit = primitives.within(bit, 0, LAST_BIT)
            return bool((self._words[bit >> 5] >> (bit & 31)) & 1)
        key = as_key(member)
        return self._table is not None and key in self._table

    def __len__(self) -> int:
        """Return the number of set bits and of keys in the table."""
        count = 0 if self._table is None else len(self._table)
        if packing(self):
            for index in rolled(WORDS):
                count += self._words[index].bit_count()
        return primitives.within(count, 0, _MAX_SIZE)

    def __iter__(self) -> Any:
        """Return an iterator over the members. From here on, the rules can see their order."""
        keep_order(self)
        if isinstance(self, set):
            return set_order.changing_members(self, len(self))
        return set_order.fixed_members(self)

    def copy(self) -> Any:
        return _copy(set, self) if isinstance(self, set) else self

    def union(self, *others: Any) -> Any:
        result = _copy(type(self), self)
        for other in others:
            primitives.for_each_class(set_members.unite, result, self, other)
        return result

    def difference(self, *others: Any) -> Any:
        if not others:
            return _copy(type(self), self)
        result = primitives.for_each_class(_difference, self, others[0])
        _each(set_members.subtract, result, others[1:])
        return result

    def intersection(self, *others: Any) -> Any:
        result = self if others else _copy(type(self), self)
        for other in others:
            result = primitives.for_each_class(_intersection, result, other)
        return result

    def symmetric_difference(self, other: Any, /) -> Any:
        result = _copy(type(self), other)
        set_members.toggle(result, self)
        return result

    def isdisjoint(self, other: Any, /) -> bool:
        if isinstance(other, SETS):
            return not self.intersection(other)
        return not any(set_members.hashable(member) in self for member in other)

    def issubset(self, other: Any, /) -> bool:
        if isinstance(other, SETS):
            return not self.difference(other)
        if ISSUBSET_TAKES_ALL_ITEMS:
            return self.issubset(set(other))
        return len(self.intersection(other)) == len(self)

    def issuperset(self, other: Any, /) -> bool:
        if isinstance(other, SETS):
            return not other.difference(self)
        return all(set_members.hashable(member) in self for member in other)

    def __or__(self, other: Any) -> Any:
        return self.union(other) if isinstance(other, SETS) else NotImplemented

    def __and__(self, other: Any) -> Any:
        return self.intersection(other) if isinstance(other, SETS) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return self.difference(other) if isinstance(other, SETS) else NotImplemented

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(other) if isinstance(other, SETS) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        return len(self) == len(other) and self.issubset(other)

    def __le__(self, other: Any) -> Any:
        return self.issubset(other) if isinstance(other, SETS) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return self.issuperset(other) if isinstance(other, SETS) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        return len(self) < len(other) and self <= other

    def __gt__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        return len(self) > len(other) and self >= other


@methods_for(set)
class Set(FrozenSet):
    """The methods by which a `set` changes."""

    def add(self, member: Any, /) -> None:
        set_members.add(self, member)

    def discard(self, member: Any, /) -> None:
        set_members.discard(self, as_key(member))

    def remove(self, member: Any, /) -> None:
        if member not in self:
            raise KeyError
        self.discard(member)

    def pop(self) -> Any:
        """Remove and return the member that CPython would. That shows the set's order."""
        keep_order(self)
        if not self:
            raise KeyError
        member = set_order.next_to_pop(self)
        set_members.discard(self, member)
        return member

    def clear(self) -> None:
        set_members.clear(self)

    def update(self, *others: Any) -> None:
        _each(set_members.update, self, others)

    def difference_update(self, *others: Any) -> None:
        _each(set_members.subtract, self, others)

    def intersection_update(self, *others: Any) -> None:
        set_members.become(self, self.intersection(*others))

    def symmetric_difference_update(self, other: Any, /) -> None:
        primitives.for_each_class(set_members.toggle, self, other)

    def __ior__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        set_members.update(self, other)
        return self

    def __isub__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        set_members.subtract(self, other)
        return self

    def __iand__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        set_members.become(self, self & other)
        return self

    def __ixor__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        self.symmetric_difference_update(other)
        return self


@implements(set)
def set_(items: Any = NOTHING, /) -> Any:
    """Return a new set of the items."""
    return Set() if items is NOTHING else _copy(set, items)


@implements(frozenset)
def frozenset_(items: Any = NOTHING, /) -> Any:
    """Return a frozenset of the items."""
    return FrozenSet() if items is NOTHING else primitives.for_each_class(_frozen, items)


def _frozen(items: Any) -> Any:
    """Return a frozenset of the items. As in CPython, a frozenset is returned as it is."""
    return items if type(items) is frozenset else _copy(frozenset, items)


# How a set is stored in a position. Its order, if it keeps one, is restored afterward.


def from_words(cls: type, words: Any) -> Any:
    """Return the set that a position stores as bits."""
    result = _empty(cls)
    for index in rolled(WORDS):
        result._words[index] = words[index]
    return result


def from_members(cls: type, found: Any) -> Any:
    """Return the set that a position stores as a list of members."""
    result = _empty(cls)
    for member in found:
        primitives.share_by_content(result, member)
        admit(result, member)
        set_members.hold(result, member)
    return result


def in_hash_order(self: Any) -> Any:
    """Return a set's members in an order that equal sets share, so that their rows are equal."""
    return sorted(set_members.members(self), key=hash_of)
