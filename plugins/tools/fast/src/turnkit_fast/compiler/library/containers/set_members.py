"""The changes to a set's members, of which all the methods in `sets` are made.

A set holds its members in `_words`, as `bitsets`, and those without a bit as the keys of the dict
`_table`. Each change has a quick form, and one for a set that also keeps its order.
"""

from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.containers import set_order
from turnkit_fast.compiler.library.containers.bitsets import LAST_BIT, WORDS, as_key, bit_of
from turnkit_fast.compiler.library.primitives import (
    admit,
    as_member,
    keep_order,
    keeps_order,
    packing,
    rolled,
    share_type,
)
from turnkit_fast.compiler.library.registry import AnySet, General, noinline

SETS: Any = (set, frozenset)


def add(self: Any, member: Any) -> None:
    """Add a member to a set, and tell the compiler that the set holds such members."""
    primitives.share_by_content(self, member)
    admit(self, member)
    if keeps_order(self):
        _add_in_order(self, as_member(self, member))
    else:
        hold(self, member)


@noinline
def _add_in_order(self: AnySet, member: Any) -> None:
    """Add a member to a set that keeps its order."""
    if member not in self:
        hold(self, member)
        set_order.insert(self, member)


def hold(self: Any, member: Any) -> None:
    """Make the set have this member, and leave its order alone."""
    bit = bit_of(packing(self), member)
    if bit >= 0:
        bit = primitives.within(bit, 0, LAST_BIT)
        self._words[bit >> 5] |= 1 << (bit & 31)
    else:
        if packing(self):
            primitives.large_member()
        _add_to_table(self, member)


def _add_to_table(self: Any, member: Any) -> None:
    """Make the set have a member that has no bit."""
    if self._table is None:
        self._table = {}
    table = self._table  # The compiler can rule out None for a variable, but not for a field.
    if table is not None:
        table[member] = None


def discard(self: Any, member: Any) -> None:
    """Remove a member from a set, if the set has it."""
    if keeps_order(self):
        _discard_in_order(self, member)
    else:
        _release(self, member)


@noinline
def _discard_in_order(self: AnySet, member: General) -> None:
    """Remove a member from a set that keeps its order."""
    if member in self:
        set_order.remove(self, member)
        _release(self, member)


def _release(self: Any, member: Any) -> None:
    """Make the set lack this member, and leave its order alone."""
    bit = bit_of(packing(self), member)
    if bit >= 0:
        bit = primitives.within(bit, 0, LAST_BIT)
        self._words[bit >> 5] &= ~(1 << (bit & 31))
    elif self._table is not None:
        self._table.pop(member, None)


def _lowest(self: Any, place: int, word: int) -> Any:
    """Return the member for the lowest set bit of a word that came from this place."""
    bit = 32 * place + (word & -word).bit_length() - 1
    return primitives.member_at(self, primitives.within(bit, 0, LAST_BIT))


@noinline
def members(self: AnySet) -> Any:
    """Return a list of a set's members, in an order that is not CPython's."""
    found = []
    if packing(self):
        for index in rolled(WORDS):
            word = self._words[index]
            while word:
                found.append(_lowest(self, index, word))
                word &= word - 1  # This clears the lowest set bit.
    if self._table is not None:
        found.extend(self._table)
    return found


def update(self: Any, items: Any) -> None:
    """Add the items of any iterable to a set."""
    if not isinstance(items, SETS):
        if keeps_order(self) and type(items) is dict:
            self._order.make_room(len(items))
        for member in items:
            add(self, member)
        return
    if keeps_order(self):
        keep_order(items)
        share_type(self, items)
        _merge_in_order(self, items)
    else:
        share_type(self, items)
        _hold_all(self, items)


def _hold_all(self: Any, other: Any) -> None:
    """Make the set have all members of another of the same type, and leave its order alone."""
    if packing(self):
        for index in rolled(WORDS):
            self._words[index] |= other._words[index]
    if other._table is not None:
        _add_all_to_table(self, other._table)


@noinline
def _merge_in_order(self: AnySet, other: AnySet) -> None:
    """Add the members of another set to a set that keeps its order."""
    if not _is_itself(self, other):
        set_order.merge(self, other)
        _hold_all(self, other)


def _is_itself(changing: Any, other: Any) -> bool:
    """Return `changing is other`, for a set that is being changed."""
    return primitives.address(changing) == primitives.address(other)


def _add_all_to_table(self: Any, table: Any) -> None:
    if self._table is None:
        self._table = {}
    _update_table(self._table, table)


@noinline
def _update_table(table: Any, other: Any) -> None:
    """Add one table's keys to another. Sets of many types share this one compiled copy."""
    for member in other:
        table[member] = None


def subtract(self: Any, items: Any) -> None:
    """Remove the items of any iterable from a set."""
    if not isinstance(items, SETS):
        for member in items:
            discard(self, hashable(member))
    elif keeps_order(self):
        _subtract_in_order(self, items)
    else:
        share_type(self, items)
        if packing(self):
            for index in rolled(WORDS):
                self._words[index] &= ~items._words[index]
        if self._table is not None and items._table is not None:
            self._table = _filtered(self._table, items._table, is_in_other=False)
    if keeps_order(self):
        self._order.sweep()


@noinline
def _subtract_in_order(self: AnySet, other: AnySet) -> None:
    """Remove the members of another set from a set that keeps its order."""
    if _is_itself(self, other):
        clear(self)
    for member in members(other):
        discard(self, member)


def hashable(member: Any) -> Any:
    """Return an item as a key. Only `in`, `remove` and `discard` take a set for a frozenset."""
    if isinstance(member, set):
        raise TypeError
    return as_key(member)


@noinline
def add_those(result: AnySet, source: AnySet, other: AnySet, is_in_other: bool) -> None:
    """Add those of the source's members that the other has, or those that it lacks."""
    for member in source:
        if (member in other) == is_in_other:
            add(result, member)


def add_common(result: Any, self: Any, other: Any) -> None:
    """Fill an empty set that keeps no order with the members that two sets have in common."""
    share_type(self, other)
    share_type(self, result)
    if packing(self):
        for index in rolled(WORDS):
            result._words[index] = self._words[index] & other._words[index]
    if self._table is not None and other._table is not None:
        if len(other) > len(self):  # CPython takes from the smaller, which shows if 1 meets 1.0.
            result._table = _filtered(self._table, other._table, is_in_other=True)
        else:
            result._table = _filtered(other._table, self._table, is_in_other=True)


@noinline
def _filtered(table: Any, other: Any, is_in_other: bool) -> Any:
    """Return a new table of the members that the other table has, or of those that it lacks."""
    return {member: None for member in table if (member in other) == is_in_other}


def toggle(self: Any, items: Any) -> None:
    """Remove the items that the set has, and add the others."""
    if type(items) is dict:
        _toggle_each(self, items)
    elif not isinstance(items, SETS):
        toggle(self, set(items))
    elif _is_itself(self, items):
        clear(self)
    elif keeps_order(self):
        _toggle_each(self, items)
    else:
        new = items.difference(self)
        subtract(self, items)
        update(self, new)


@noinline
def _toggle_each(self: AnySet, items: AnySet) -> None:
    """Toggle the items one at a time, in their order."""
    for member in items:
        if member in self:
            discard(self, member)
        else:
            add(self, member)


def unite(result: Any, self: Any, other: Any) -> None:
    """Add another's members to a copy of `self`. CPython skips `self` itself."""
    if keeps_order(result) and isinstance(other, SETS) and _is_skipped(result, self, other):
        return
    update(result, other)


@noinline
def _is_skipped(result: AnySet, self: AnySet, other: AnySet) -> bool:
    """Return whether `other` is `self`, and adding it to the copy would move the members."""
    keep_order(other)
    return result._order.must_grow_for(other._order.used) and set_order.is_same_object(self, other)


def clear(self: Any) -> None:
    """Remove all members of a set."""
    for index in rolled(WORDS):
        self._words[index] = 0
    self._table = None
    if keeps_order(self):
        set_order.clear(self)


def become(self: Any, other: Any) -> None:
    """Give a set the members of a new set, which is not used again."""
    share_type(self, other)
    for index in rolled(WORDS):
        self._words[index] = other._words[index]
    self._table = other._table
    if keeps_order(self):
        set_order.take_over(self, other)
