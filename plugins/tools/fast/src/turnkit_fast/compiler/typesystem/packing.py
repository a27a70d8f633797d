"""Packs positions into rows of bytes, in Python. `intrinsics.rows` does the same in compiled code.

A row holds no address, and equal positions give equal rows, so searches can copy, hash and compare
rows without knowing the game.

Equal sets can differ in their order. If the rules can see that order, it is stored apart from the
row, as a list of numbers: for each set, the size of its table, how many of the slots are not empty,
and the code in each slot (see `library/containers/set_tables.py`).
"""

import functools
import math
import struct
from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.frontend import record_classes, set_slots
from turnkit_fast.compiler.library import hashing
from turnkit_fast.compiler.library.containers import bitsets, set_tables, stand_ins
from turnkit_fast.compiler.typesystem import unpacking
from turnkit_fast.compiler.typesystem.bit_members import packing_of
from turnkit_fast.compiler.typesystem.layout import BITSET_BYTES, Layout, length_size
from turnkit_fast.compiler.typesystem.type_operations import family, variants
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    FLOAT,
    Collection,
    Const,
    Int,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
    walk,
)

_NUMBERS_BEFORE_CODES = 2
"""A set's stored order begins with its table's size and fill."""


class ShapeMismatch(Exception):
    """A value is not of the type that was expected."""


class Packer:
    """Turns values of one shape into rows, and back. A row is a whole number of 64-bit words."""

    def __init__(self, layout: Layout, shape: Type) -> None:
        self.layout = layout
        self.shape = shape
        self.words = max(1, (layout.row_size(shape) + 7) // 8)

    @property
    def is_canonical(self) -> bool:
        """Do equal values surely give equal rows? Not if 1 may meet True, or `==` skips a field."""
        return all(map(_is_canonical, walk(self.shape)))

    def pack(self, value: Any) -> bytes:
        """Return the row for a value. Raises `ShapeMismatch` if the value has another shape."""
        return _pack(self.layout, self.shape, value).ljust(8 * self.words, b"\0")

    def orders(self, value: Any) -> list[int]:
        """Return the numbers that give the order of each set in a value of this shape."""
        numbers = []
        for shape, members in _sets_in(self.layout, self.shape, value):
            others = _members_in_row_order(self.layout, shape, members)
            codes = stand_ins.codes_of(members, list(others))
            fill = len(codes) - codes.count(set_tables.EMPTY)
            numbers += [len(codes), fill, *codes]
        return numbers

    def order_length(self, value: Any) -> int:
        """Return `len(self.orders(value))`, without working out the codes."""
        sets = _sets_in(self.layout, self.shape, value)
        return sum(_NUMBERS_BEFORE_CODES + set_slots.slot_count(members) for _, members in sets)

    def unpack(self, row: bytes) -> Any:
        """Return the value in a row."""
        return unpacking.unpack(self.layout, self.shape, row)


def variant_of(value: Any, kind: Type) -> Type:
    """Return the variant of `kind` for this value. Raises `ShapeMismatch` if it has none."""
    for variant in variants(kind):
        if _suits(value, variant):
            return variant
    raise ShapeMismatch


def _suits(value: Any, kind: Type) -> bool:
    """Is the value of this type, as far as its outside shows? Its items aren't looked at."""
    cls = type(value)
    if isinstance(kind, Int):
        return cls is int and kind.low <= value <= kind.high
    if isinstance(kind, Symbol):
        return Const(value) in kind.choices
    if isinstance(kind, Record):
        if cls is tuple:
            return kind.cls is tuple and len(value) == len(kind.items)
        return cls is kind.cls and record_classes.field_names(value) == kind.names
    if isinstance(kind, Seq):
        return cls is kind.cls and kind.length.low <= len(value) <= kind.length.high
    if isinstance(kind, Collection):
        return cls is kind.cls and len(value) <= kind.members.length.high
    if isinstance(kind, Object):
        return stand_ins.CLASSES.get(cls, cls) is kind.cls
    if kind is FLOAT:
        return cls is float and not math.isnan(value)
    return kind is BOOL and cls is bool


def _is_canonical(kind: Type) -> bool:
    """Does this part of a shape store equal values as equal bytes?"""
    if isinstance(kind, Record):
        return record_classes.compares_all(kind.cls)
    if isinstance(kind, Union):
        others = [variant for variant in kind.variants if not isinstance(variant, Symbol)]
        return len(others) < 2
    if isinstance(kind, Collection):
        return kind.cls is not dict  # Equal dicts may have their keys in different orders.
    return kind is not FLOAT  # 0.0 equals -0.0.


def _pack(layout: Layout, shape: Type, value: Any) -> bytes:
    """Return the `row_size` bytes for a value of this shape. Raises `ShapeMismatch`."""
    variant = variant_of(value, shape)  # This also checks that the value fits.
    if isinstance(shape, Union):
        return _pack_union(layout, shape, variant, value)
    if isinstance(shape, Record):
        pairs = zip(shape.items, record_classes.parts(value), strict=True)
        return b"".join(_pack(layout, item, part) for item, part in pairs)
    if isinstance(shape, Collection):
        if shape.is_packed:
            return _pack_bits(layout, shape, value)
        return _pack(layout, shape.members, _members_in_row_order(layout, shape, value))
    if isinstance(shape, Seq):
        length = len(value).to_bytes(8, "little")[: length_size(shape)]
        items = b"".join(_pack(layout, shape.item, item) for item in value)
        return (length + items).ljust(layout.row_size(shape), b"\0")
    if shape is FLOAT:
        return struct.pack("<d", value)
    number: int = layout.number(Const(value)) if isinstance(shape, Symbol) else value
    slots = layout.slots(shape)
    if not slots:  # A symbol with only one choice takes no room.
        return b""
    return number.to_bytes(slots[0].size, "little", signed=slots[0].signed)


def _pack_union(layout: Layout, shape: Union, variant: Type, value: Any) -> bytes:
    """Return the tag, and then room for each variant. All but the value's own are zeros."""
    row = layout.tag(variant).to_bytes(layout.tag_slot(shape).size, "little")
    for each in shape.variants:
        row += _pack(layout, each, value) if each is variant else bytes(layout.row_size(each))
    return row


def _pack_bits(layout: Layout, shape: Collection, members: Any) -> bytes:
    """Return a set as a bitset."""
    for member in members:
        _pack(layout, shape.members.item, member)  # Only to check that it fits.
    encoding = packing_of(shape.members.item, layout)
    bits = sum(1 << bitsets.bit_of(encoding, member) for member in members)
    return bits.to_bytes(BITSET_BYTES, "little")


def _members_in_row_order(layout: Layout, shape: Collection, value: Any) -> tuple[Any, ...]:
    """Return what a list, dict or set holds, in the order in which a row has it."""
    if shape.cls is list:
        return tuple(value)
    if shape.cls is dict:
        return tuple(value.items())
    if shape.is_packed:
        encoding = packing_of(shape.members.item, layout)
        return tuple(sorted(value, key=functools.partial(bitsets.bit_of, encoding)))
    return tuple(sorted(value, key=hashing.hash_of))


def has_fixed_codes(shape: Collection) -> bool:
    """Is it a set whose members are all small ints, or all plain pairs of them?"""
    item = shape.members.item
    return shape.is_packed and (isinstance(item, Int) or family(item) is tuple)


def _sets_in(layout: Layout, shape: Type, value: Any) -> Iterator[tuple[Collection, Any]]:
    """Yield each set in the value with its shape, in the row's order and the inner sets first."""
    shape = variant_of(value, shape)
    if isinstance(shape, Record):
        for item, part in zip(shape.items, record_classes.parts(value), strict=True):
            yield from _sets_in(layout, item, part)
    elif isinstance(shape, Seq) and _may_hold_sets(shape.item):
        for part in value:
            yield from _sets_in(layout, shape.item, part)
    elif isinstance(shape, Collection):
        if not shape.is_packed and _may_hold_sets(shape.members.item):
            yield from _sets_in(layout, shape.members, _members_in_row_order(layout, shape, value))
        if shape.cls in (set, frozenset):
            yield shape, value


def _may_hold_sets(shape: Type) -> bool:
    """Is there a set anywhere in this shape?"""
    return any(
        isinstance(part, Collection) and part.cls in (set, frozenset) for part in walk(shape)
    )
