"""`set` and `frozenset`.

Members are held in `bitsets` where they can be. All others are a dict's keys. Neither has CPython's
order. So a loop over a set calls `keep_order`, and that set, and each set that it is made from,
also keeps the order in `set_order`. Every operation then takes the same steps as CPython's, since
other steps could lead to another order.
"""

from typing import Any

from turnkit_fast.compiler.library import primitives, set_order
from turnkit_fast.compiler.library.bitsets import BITS, WORDS, as_key, bit_of
from turnkit_fast.compiler.library.hashing import hash_of
from turnkit_fast.compiler.library.primitives import (
    NOTHING,
    admit,
    as_member,
    keep_order,
    keeps_order,
    packing,
    rolled,
    share_type,
)
from turnkit_fast.compiler.library.registry import General, implements, methods_for, noinline

SETS: Any = (set, frozenset)


def _add(self: Any, member: Any) -> None:
    primitives.share_by_content(self, member)
    admit(self, member)
    if keeps_order(self):
        _add_in_order(self, as_member(self, member))
    else:
        _hold(self, member)


@noinline
def _add_in_order(self: Any, member: Any) -> None:
    if member not in self:
        _hold(self, member)
        set_order.insert(self, member)


def _hold(self: Any, member: Any) -> None:
    """Make the set have this member, and leave its order alone."""
    bit = bit_of(packing(self), member)
    if bit >= 0:
        bit = primitives.within(bit, 0, BITS - 1)
        self._words[bit >> 5] |= 1 << (bit & 31)
    else:
        if packing(self):
            primitives.large_member()
        _add_to_table(self, member)


def _add_to_table(self: Any, member: Any) -> None:
    if self._table is None:
        self._table = {}
    table = self._table
    if table is not None:
        table[member] = None


def _discard(self: Any, member: Any) -> None:
    if keeps_order(self):
        _discard_in_order(self, member)
    else:
        _release(self, member)


@noinline
def _discard_in_order(self: Any, member: General) -> None:
    if member in self:
        set_order.remove(self, member)
        _release(self, member)


def _release(self: Any, member: Any) -> None:
    """Make the set lack this member, and leave its order alone."""
    bit = bit_of(packing(self), member)
    if bit >= 0:
        bit = primitives.within(bit, 0, BITS - 1)
        self._words[bit >> 5] &= ~(1 << (bit & 31))
    elif self._table is not None:
        self._table.pop(member, None)


def _lowest(self: Any, place: int, word: int) -> Any:
    """The member for the lowest bit of the word that came from this place."""
    bit = 32 * place + (word & -word).bit_length() - 1
    return primitives.member_at(self, primitives.within(bit, 0, BITS - 1))


@noinline
def members(self: Any) -> Any:
    found = []
    if packing(self):
        for index in rolled(WORDS):
            word = self._words[index]
            while word:
                found.append(_lowest(self, index, word))
                word &= word - 1
    if self._table is not None:
        found.extend(self._table)
    return found


def _update(self: Any, items: Any) -> None:
    if not isinstance(items, SETS):
        if keeps_order(self) and type(items) is dict:
            self._order.make_room(len(items))
        for member in items:
            _add(self, member)
        return
    if keeps_order(self):
        keep_order(items)
        share_type(self, items)
        _merge_in_order(self, items)
    else:
        share_type(self, items)
        _hold_all(self, items)


def _hold_all(self: Any, other: Any) -> None:
    for index in rolled(WORDS if packing(self) else 0):
        self._words[index] |= other._words[index]
    if other._table is not None:
        _update_table(self, other)


@noinline
def _merge_in_order(self: Any, other: Any) -> None:
    if not _is_itself(self, other):
        set_order.merge(self, other)
        _hold_all(self, other)


def _is_itself(changing: Any, other: Any) -> bool:
    """`changing is other`, for a set that is being changed."""
    return primitives.address(changing) == primitives.address(other)


@noinline
def _update_table(self: Any, other: Any) -> None:
    for member in other._table:
        _add_to_table(self, member)


def _subtract(self: Any, items: Any) -> None:
    if not isinstance(items, SETS):
        for member in items:
            _discard(self, _hashable(member))
    elif keeps_order(self):
        _subtract_in_order(self, items)
    else:
        share_type(self, items)
        for index in rolled(WORDS if packing(self) else 0):
            self._words[index] &= ~items._words[index]
        if self._table is not None and items._table is not None:
            _filter_table(self, self, items, False)
    if keeps_order(self):
        self._order.sweep()


@noinline
def _subtract_in_order(self: Any, other: Any) -> None:
    if _is_itself(self, other):
        _clear(self)
    for member in members(other):
        _discard(self, member)


def _hashable(member: Any) -> Any:
    """Only `in`, `remove` and `discard` take a set in the place of a frozenset."""
    if isinstance(member, set):
        raise TypeError
    return as_key(member)


def _difference(self: Any, items: Any) -> Any:
    """CPython either removes members from a copy, or adds those that stay to a new set."""
    result = _empty(type(self))
    has_size = isinstance(items, SETS) or type(items) is dict
    if keeps_order(result) and has_size and len(self) // 4 <= len(items):
        _add_those(result, self, items, False)
    else:
        _update(result, self)
        _subtract(result, items)
    return result


@noinline
def _add_those(result: Any, source: Any, other: Any, is_in_other: bool) -> None:
    """Add those of the source's members that the other has, or those that it lacks."""
    for member in source:
        if (member in other) == is_in_other:
            _add(result, member)


def _intersection(self: Any, items: Any) -> Any:
    result = _empty(type(self))
    if not isinstance(items, SETS):
        for member in items:
            if _hashable(member) in self:
                _add(result, member)
                if len(result) == len(self):
                    break
    elif not keeps_order(result):
        _add_common(result, self, items)
    elif set_order.is_same_object(self, items):
        _update(result, self)
    elif len(items) > len(self):
        _add_those(result, self, items, True)
    else:
        _add_those(result, items, self, True)
    return result


def _add_common(result: Any, self: Any, other: Any) -> None:
    share_type(self, other)
    share_type(self, result)
    for index in rolled(WORDS if packing(self) else 0):
        result._words[index] = self._words[index] & other._words[index]
    if self._table is not None and other._table is not None:
        if len(other) > len(self):  # CPython takes from the smaller, which shows if 1 meets 1.0.
            _filter_table(result, self, other, True)
        else:
            _filter_table(result, other, self, True)


def _toggle(self: Any, items: Any) -> None:
    """Remove the items that the set has, and add the others."""
    if type(items) is dict:
        _toggle_each(self, items)
    elif not isinstance(items, SETS):
        _toggle(self, set(items))
    elif _is_itself(self, items):
        _clear(self)
    elif keeps_order(self):
        _toggle_each(self, items)
    else:
        new = items.difference(self)
        _subtract(self, items)
        _update(self, new)


@noinline
def _toggle_each(self: Any, items: Any) -> None:
    for member in items:
        if member in self:
            _discard(self, member)
        else:
            _add(self, member)


def _unite(result: Any, self: Any, other: Any) -> None:
    """Add another's members to a copy of `self`. CPython skips `self` itself."""
    may_move = keeps_order(result) and isinstance(other, SETS)
    if may_move and result._order.must_grow_for(len(other)):
        if set_order.is_same_object(self, other):
            return
    _update(result, other)


def _clear(self: Any) -> None:
    for index in rolled(WORDS):
        self._words[index] = 0
    self._table = None
    if keeps_order(self):
        set_order.clear(self)


@noinline
def _filter_table(result: Any, source: Any, other: Any, is_kept: bool) -> None:
    """Keep those of the source's members that the other has, or those that it lacks."""
    kept = [member for member in source._table if (member in other._table) == is_kept]
    result._table = None
    for member in kept:
        _add_to_table(result, member)


def _empty(cls: type) -> Any:
    return Set() if cls is set else FrozenSet()


def _each(change: Any, self: Any, others: Any) -> None:
    for other in others:
        primitives.for_each_class(change, self, other)


def _copy(cls: type, items: Any) -> Any:
    result = _empty(cls)
    primitives.for_each_class(_update, result, items)
    return result


def _become(self: Any, other: Any) -> None:
    """Take the members of a new set, which is not used again."""
    share_type(self, other)
    for index in rolled(WORDS):
        self._words[index] = other._words[index]
    self._table = other._table
    if keeps_order(self):
        set_order.take_over(self, other)


@methods_for(frozenset)
class FrozenSet:
    def __init__(self) -> None:
        self._words = primitives.new_words()
        self._table: Any = None
        if keeps_order(self):
            set_order.start(self)

    def __contains__(self, member: Any) -> bool:
        bit = bit_of(packing(self), member)
        if bit >= 0:
            bit = primitives.within(bit, 0, BITS - 1)
            return bool(self._words[bit >> 5] >> (bit & 31) & 1)
        key = as_key(member)
        return self._table is not None and key in self._table

    def __len__(self) -> int:
        count = 0 if self._table is None else len(self._table)
        for index in rolled(WORDS if packing(self) else 0):
            count += self._words[index].bit_count()
        return primitives.within(count, 0, 2**31 - 1)

    def __iter__(self) -> Any:
        keep_order(self)
        if isinstance(self, set):
            return set_order.changing_members(self, len(self))
        return set_order.fixed_members(self)

    def copy(self) -> Any:
        return _copy(set, self) if isinstance(self, set) else self

    def union(self, *others: Any) -> Any:
        result = _copy(type(self), self)
        for other in others:
            primitives.for_each_class(_unite, result, self, other)
        return result

    def difference(self, *others: Any) -> Any:
        if not others:
            return _copy(type(self), self)
        result = primitives.for_each_class(_difference, self, others[0])
        _each(_subtract, result, others[1:])
        return result

    def intersection(self, *others: Any) -> Any:
        result = self if others else _copy(type(self), self)
        for other in others:
            result = primitives.for_each_class(_intersection, result, other)
        return result

    def symmetric_difference(self, other: Any, /) -> Any:
        result = _copy(type(self), other)
        _toggle(result, self)
        return result

    def isdisjoint(self, other: Any, /) -> bool:
        if isinstance(other, SETS):
            return not self.intersection(other)
        return not any(_hashable(member) in self for member in other)

    def issubset(self, other: Any, /) -> bool:
        if isinstance(other, SETS):
            return not self.difference(other)
        return len(self.intersection(other)) == len(self)

    def issuperset(self, other: Any, /) -> bool:
        if isinstance(other, SETS):
            return not other.difference(self)
        return all(_hashable(member) in self for member in other)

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
        return (
            len(self) < len(other) and self <= other if isinstance(other, SETS) else NotImplemented
        )

    def __gt__(self, other: Any) -> Any:
        return (
            len(self) > len(other) and self >= other if isinstance(other, SETS) else NotImplemented
        )


@methods_for(set)
class Set(FrozenSet):
    def add(self, member: Any, /) -> None:
        _add(self, member)

    def discard(self, member: Any, /) -> None:
        _discard(self, as_key(member))

    def remove(self, member: Any, /) -> None:
        if member not in self:
            raise KeyError
        self.discard(member)

    def pop(self) -> Any:
        keep_order(self)
        if not self:
            raise KeyError
        member = set_order.next_to_pop(self)
        _discard(self, member)
        return member

    def clear(self) -> None:
        _clear(self)

    def update(self, *others: Any) -> None:
        _each(_update, self, others)

    def difference_update(self, *others: Any) -> None:
        _each(_subtract, self, others)

    def intersection_update(self, *others: Any) -> None:
        _become(self, self.intersection(*others))

    def symmetric_difference_update(self, other: Any, /) -> None:
        primitives.for_each_class(_toggle, self, other)

    def __ior__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        _update(self, other)
        return self

    def __isub__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        _subtract(self, other)
        return self

    def __iand__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        _become(self, self & other)
        return self

    def __ixor__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        self.symmetric_difference_update(other)
        return self


@implements(set)
def set_(items: Any = NOTHING, /) -> Any:
    return Set() if items is NOTHING else _copy(set, items)


@implements(frozenset)
def frozenset_(items: Any = NOTHING, /) -> Any:
    return FrozenSet() if items is NOTHING else primitives.for_each_class(_frozen, items)


def _frozen(items: Any) -> Any:
    return items if type(items) is frozenset else _copy(frozenset, items)


# How a set is stored in a position. Its order, if it keeps one, is restored afterward.


def from_words(cls: type, words: Any) -> Any:
    result = _empty(cls)
    for index in rolled(WORDS):
        result._words[index] = words[index]
    return result


def from_members(cls: type, found: Any) -> Any:
    result = _empty(cls)
    for member in found:
        primitives.share_by_content(result, member)
        admit(result, member)
        _hold(result, member)
    return result


def in_hash_order(self: Any) -> Any:
    return sorted(members(self), key=hash_of)
