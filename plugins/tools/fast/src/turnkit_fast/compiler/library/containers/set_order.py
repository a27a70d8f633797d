"""Keeps the order of a set's members, for those sets whose order the rules can see.

Such a set has two more fields: `_order`, a `Table` like CPython's, and `_others`, the members that
have no fixed code in it. Whether the set has a member is still answered by `sets`.
"""

from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.containers.bitsets import LAST_BIT, SIDE
from turnkit_fast.compiler.library.containers.set_tables import (
    DELETED,
    EMPTY,
    INTS,
    MAX_CODE,
    OTHERS,
    PAIRS,
    fixed_code,
)
from turnkit_fast.compiler.library.primitives import as_member, has_fixed_codes, keep_order, within
from turnkit_fast.compiler.library.registry import AnySet, noinline


@noinline
def start(self: AnySet) -> None:
    """Give a new set the fields for its order."""
    self._order = primitives.new_table()
    self._order.finger = 0
    clear(self)


def clear(self: Any) -> None:
    """Make a set's order that of an empty set."""
    self._order.clear()
    self._others = []


def member_for(self: Any, code: int) -> Any:
    """Return the member of a set that a code stands for."""
    if not has_fixed_codes(self) and code >= OTHERS:
        return self._others[code - OTHERS]
    if code >= PAIRS:
        return as_member(self, divmod(within(code - PAIRS, 0, SIDE * SIDE - 1), SIDE))
    return as_member(self, within(code - INTS, 0, LAST_BIT))


@noinline
def insert(self: AnySet, member: Any) -> None:
    """Give a place in the order to a member that the set doesn't have yet."""
    code = fixed_code(member)
    if not has_fixed_codes(self) and code == EMPTY:
        code = self._order.new_code(hash(member))
        self._others.append(member)
    self._order.insert(code)


def remove(self: Any, member: Any) -> None:
    """Take a member that the set has out of the order."""
    table = self._order
    code = fixed_code(member)
    if code != EMPTY and table.remove(code):
        return
    for slot in table.probes(hash(member)):  # It has no fixed code, or equals one that has none.
        if table.codes[slot] > DELETED and member_for(self, table.codes[slot]) == member:
            table.erase(slot)
            return


def next_to_pop(self: Any) -> Any:
    """Return the member that CPython's `pop` would take, and move the finger past it."""
    return member_for(self, self._order.codes[self._order.slot_to_pop()])


def merge(self: Any, other: Any) -> None:
    """Give places to the members of another set, before they are added to this one."""
    keep_order(other)
    if not other._order.used:
        return
    self._order.make_room(other._order.used)
    if not self._order.fill:
        if not has_fixed_codes(other):
            self._others.extend(other._others)
            self._order.hashes.extend(other._order.hashes)
        self._order.fill_from(other._order)
        return
    for code in other._order.live_codes():
        member = member_for(other, code)
        if member not in self:
            insert(self, member)


def take_over(self: Any, other: Any) -> None:
    """Give this set the very table of another, which is not used again. The finger stays."""
    keep_order(other)
    other._order.finger = self._order.finger
    self._order = other._order
    self._others = other._others


def fixed_members(self: Any) -> Iterator[Any]:
    """Yield the members of a set that can't change, in order."""
    for code in self._order.live_codes():
        yield member_for(self, code)


def changing_members(self: Any, count: int) -> Iterator[Any]:
    """Yield the members in order, as the table is at each step. `count` is the first size."""
    slot = 0
    while True:
        if self._order.used != count:
            raise RuntimeError
        codes = self._order.codes
        while slot < len(codes) and codes[slot] <= DELETED:
            slot += 1
        if slot >= len(codes):
            return
        slot += 1
        yield member_for(self, codes[slot - 1])


def is_same_object(self: Any, other: Any) -> bool:
    """Return `self is other`. CPython takes short cuts then, which change the result's order."""
    keep_order(self)
    keep_order(other)
    if not (primitives.is_frozen(self) and primitives.is_frozen(other)):
        return primitives.address(self) == primitives.address(other)
    # Constants, cached results and the parts of positions are copies of Python's objects.
    if self._order.used > 1 and self._order.is_like(other._order):
        primitives.stop("the order of a set depends on whether two equal sets are one object")
    return False


# In a stored position, a member without a fixed code is known by its place in the row's `members`.


@noinline
def restore(self: AnySet, codes: Any, fill: int, members: Any) -> None:
    """Give a set that was just read from a position the order that was stored with it."""
    table = self._order
    table.codes = primitives.new_codes(codes)
    table.hashes = primitives.new_hashes()
    table.used = len(self)
    table.fill = fill
    self._others = list(members)
    for member in members:
        table.hashes.append(hash(member))


def stored_codes(self: Any, members: Any) -> Any:
    """Return the codes in a set's slots, as a position stores them."""
    return _renumbered(self, members) if members else self._order.codes


@noinline
def _renumbered(self: AnySet, members: Any) -> Any:
    """Return a copy of a set's codes, in which those from `OTHERS` on refer to `members`."""
    codes = primitives.new_codes(self._order.codes)
    for slot in range(len(codes)):
        if codes[slot] >= OTHERS:
            place = members.index(self._others[codes[slot] - OTHERS])
            codes[slot] = within(OTHERS + place, 0, MAX_CODE)
    return codes


def fill_of(self: Any) -> Any:
    """Return how many slots of a set's table are not empty."""
    return self._order.fill
