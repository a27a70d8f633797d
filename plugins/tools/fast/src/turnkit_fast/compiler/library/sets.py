"""`set` and `frozenset`.

Members are held in `bitsets` where they can be. All others are a dict's keys.
The order of iteration is not CPython's; `bridge` makes sure that no result depends on it.
"""

from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.bitsets import BITS, WORDS, as_key, bit_of
from turnkit_fast.compiler.library.hashing import hash_of
from turnkit_fast.compiler.library.primitives import NOTHING, admit, packing, rolled, share_type
from turnkit_fast.compiler.library.registry import implements, methods_for, noinline

SETS: Any = (set, frozenset)


def _add(self: Any, member: Any) -> None:
    primitives.share_by_content(self, member)
    admit(self, member)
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


def in_any_order(items: Any) -> Any:
    return members(items) if isinstance(items, SETS) else items


def _update(self: Any, items: Any) -> None:
    if not isinstance(items, SETS):
        for member in items:
            _add(self, member)
        return
    share_type(self, items)
    for index in rolled(WORDS if packing(self) else 0):
        self._words[index] |= items._words[index]
    if items._table is not None:
        _update_table(self, items)


@noinline
def _update_table(self: Any, other: Any) -> None:
    for member in other._table:
        _add_to_table(self, member)


def _subtract(self: Any, items: Any) -> None:
    if not isinstance(items, SETS):
        for member in items:
            _discard(self, member)
        return
    share_type(self, items)
    for index in rolled(WORDS if packing(self) else 0):
        self._words[index] &= ~items._words[index]
    if self._table is not None and items._table is not None:
        _filter_table(self, self, items, False)


def _common(result: Any, self: Any, items: Any) -> None:
    if not isinstance(items, SETS):
        for member in items:
            if member in self:
                _add(result, member)
        return
    share_type(self, items)
    share_type(self, result)
    for index in rolled(WORDS if packing(self) else 0):
        result._words[index] = self._words[index] & items._words[index]
    if self._table is not None and items._table is not None:
        if len(items) > len(self):  # CPython takes from the smaller, which shows if 1 meets 1.0.
            _filter_table(result, self, items, True)
        else:
            _filter_table(result, items, self, True)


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


def _replace(self: Any, other: Any) -> Any:
    self.clear()
    _update(self, other)
    return self


@methods_for(frozenset)
class FrozenSet:
    def __init__(self) -> None:
        self._words = primitives.new_words()
        self._table: Any = None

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

    def __iter__(self) -> Iterator[Any]:
        count = len(self)
        order = primitives.set_order(count)
        is_direct = packing(self) and not order and self._table is None
        found: Any = None if is_direct else members(self)
        place, word = -1, 0
        for index in range(count):
            if packing(self) and found is None:
                while not word:
                    place = primitives.within(place + 1, 0, WORDS)
                    word = self._words[place]
                member, word = _lowest(self, place, word), word & word - 1
            else:
                # Order 1 goes backward, which swaps every two members. Later ones start further on.
                member = found[~index if order == 1 else (index + max(order - 1, 0)) % count]
            yield member
            if isinstance(self, set) and len(self) != count:
                raise RuntimeError
        primitives.set_finished()

    def copy(self) -> Any:
        return type(self)(self)  # type: ignore[call-arg]

    def union(self, *others: Any) -> Any:
        result = self.copy()
        _each(_update, result, others)
        return result

    def difference(self, *others: Any) -> Any:
        result = self.copy()
        _each(_subtract, result, others)
        return result

    def intersection(self, *others: Any) -> Any:
        result = self if others else self.copy()
        for other in others:
            before, result = result, _empty(type(self))
            primitives.for_each_class(_common, result, before, other)
        return result

    def symmetric_difference(self, other: Any) -> Any:
        other = other if isinstance(other, SETS) else set(other)
        return self.difference(other).union(other.difference(self))

    def isdisjoint(self, other: Any) -> bool:
        if isinstance(other, SETS):
            return not self.intersection(other)
        return not any(member in self for member in other)

    def issubset(self, other: Any) -> bool:
        return not self.difference(other)

    def issuperset(self, other: Any) -> bool:
        if isinstance(other, SETS):
            return not other.difference(self)
        return all(member in self for member in other)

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
    def add(self, member: Any) -> None:
        _add(self, member)

    def discard(self, member: Any) -> None:
        _discard(self, as_key(member))

    def remove(self, member: Any) -> None:
        if member not in self:
            raise KeyError
        self.discard(member)

    def pop(self) -> Any:
        for member in self:
            _discard(self, member)
            return member
        raise KeyError

    def clear(self) -> None:
        for index in rolled(WORDS):
            self._words[index] = 0
        self._table = None

    def update(self, *others: Any) -> None:
        _each(_update, self, others)

    def difference_update(self, *others: Any) -> None:
        _each(_subtract, self, others)

    def intersection_update(self, *others: Any) -> None:
        _replace(self, self.intersection(*others))

    def symmetric_difference_update(self, other: Any) -> None:
        _replace(self, self.symmetric_difference(other))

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
        return _replace(self, self & other) if isinstance(other, SETS) else NotImplemented

    def __ixor__(self, other: Any) -> Any:
        return _replace(self, self ^ other) if isinstance(other, SETS) else NotImplemented


@implements(set)
def set_(items: Any = NOTHING, /) -> Any:
    result = Set()
    if items is not NOTHING:
        primitives.for_each_class(_update, result, items)
    return result


@implements(frozenset)
def frozenset_(items: Any = NOTHING, /) -> Any:
    result = FrozenSet()
    if items is not NOTHING:
        primitives.for_each_class(_update, result, items)
    return result


# How a frozenset is stored in a position.


def from_words(cls: type, words: Any) -> Any:
    result = _empty(cls)
    for index in rolled(WORDS):
        result._words[index] = words[index]
    return result


def in_hash_order(self: Any) -> Any:
    return sorted(members(self), key=hash_of)
