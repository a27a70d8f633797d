"""Looks at where CPython keeps the members of a real set.

A set gives its members in the order of the slots of its hash table. Which slot a member has depends
on the set's history, so two equal sets can give their members in different orders. Compiled code
keeps the same table (see `library/containers/set_tables.py`), and starts from the one read here.
"""

import ctypes
import dataclasses
import sys
from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend import record_classes

AnySet = set[Any] | frozenset[Any]

EMPTY: Any = object()
"""A slot that was never used."""
DELETED: Any = object()
"""A slot whose member was removed."""

IS_KNOWN = (
    sys.implementation.name == "cpython"
    and sys.version_info[:2] <= (3, 14)
    and not sys.hash_info.cutoff  # Some builds hash short strings in another way.
)
"""Have the tests compared the library's sets with those of this Python?"""
UNKNOWN_ORDER = "the order of a set can't be compiled on this version of Python; use sorted()"


class _Slot(ctypes.Structure):
    """One slot of the hash table: a `setentry`, in CPython's `setobject.h`."""

    _fields_ = (("member", ctypes.c_void_p), ("hash", ctypes.c_ssize_t))


class _Table(ctypes.Structure):
    """What follows the header of a `PySetObject`, in CPython's `setobject.h`."""

    _fields_ = (
        ("fill", ctypes.c_ssize_t),
        ("used", ctypes.c_ssize_t),
        ("mask", ctypes.c_ssize_t),  # One less than the number of slots.
        ("slots", ctypes.POINTER(_Slot)),
    )


def _table_of(members: AnySet) -> _Table:
    """Return a view of a set's memory. Raises `Refusal` if its layout is not the known one."""
    if not IS_KNOWN:
        raise Refusal(UNKNOWN_ORDER)
    table = _Table.from_address(id(members) + object.__basicsize__)
    if table.used != len(members):
        raise Refusal(UNKNOWN_ORDER)
    return table


def slot_count(members: AnySet) -> int:
    """Return `len(slots_of(members))`, without reading the slots."""
    count: int = _table_of(members).mask + 1
    return count


def slots_of(members: AnySet) -> list[Any]:
    """Return what each slot of the set's table holds: a member, `EMPTY` or `DELETED`.

    Raises `Refusal` if the memory doesn't agree with what the set itself says.
    """
    table = _table_of(members)
    by_address = {id(member): member for member in members}
    addresses = [slot.member for slot in table.slots[: table.mask + 1]]
    if [address for address in addresses if address in by_address] != list(by_address):
        raise Refusal(UNKNOWN_ORDER)
    return [by_address.get(address, DELETED) if address else EMPTY for address in addresses]


def have_same_slots(one: AnySet, other: AnySet) -> bool:
    """Do these equal sets keep their members in the same slots, so that no use tells them apart?"""
    return not IS_KNOWN or slots_of(one) == slots_of(other)


def has_fixed_hash(value: Any) -> bool:
    """Is the value's hash the same in every process? That of a string or of None is not."""
    method: Any = type(value).__hash__
    if method in (tuple.__hash__, frozenset.__hash__):
        return all(map(has_fixed_hash, value))
    if dataclasses.is_dataclass(value) and record_classes.is_record(type(value)):
        return not record_classes.is_written(method) and has_fixed_hash(record_classes.parts(value))
    return method in (int.__hash__, float.__hash__, complex.__hash__)


def has_fixed_order(members: AnySet) -> bool:
    """Does the same program give this set the same order in every process?"""
    return all(map(has_fixed_hash, members))


def sets_in(value: Any) -> Iterator[AnySet]:
    """Yield the value if it is a set, or else all the sets that its tuples and fields hold."""
    if isinstance(value, set | frozenset):
        yield value
    elif record_classes.is_record(type(value)):
        for part in record_classes.parts(value):
            yield from sets_in(part)


def holds_a_set(value: Any) -> bool:
    """Is the value a set, or is there one among its tuples and fields?"""
    return next(sets_in(value), None) is not None
