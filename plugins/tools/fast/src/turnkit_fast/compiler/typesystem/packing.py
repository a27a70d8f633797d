"""Packs positions into rows of bytes and back, in Python. `rows` does the same in compiled code.

A row holds no address, and equal positions give equal rows, so searches can copy, hash and compare
rows without knowing the game.

Equal sets can differ in their order. If the rules can see that order, it is stored apart from the
row, as a list of numbers: for each set, the size of its table, how many of the slots are not empty,
and the code in each slot (see `library/set_tables.py`).
"""

import functools
import struct
from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.library import hashing
from turnkit_fast.compiler.library.containers import bitsets, set_tables, stand_ins
from turnkit_fast.compiler.typesystem.bit_members import packing_of
from turnkit_fast.compiler.typesystem.layout import Layout, length_size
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
    family,
    variants,
    walk,
)


class ShapeMismatch(Exception):
    """A value is not of the type that was expected."""


def variant_of(value: Any, kind: Type) -> Type:
    """The variant of `kind` for this value, as far as its outside shows."""
    for variant in variants(kind):
        if _suits(value, variant):
            return variant
    raise ShapeMismatch


def _suits(value: Any, kind: Type) -> bool:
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
    return (cls is bool and kind is BOOL) or (cls is float and kind is FLOAT and value == value)


class Packer:
    """For values of one shape. A row is a whole number of 64-bit words."""

    def __init__(self, layout: Layout, shape: Type) -> None:
        self.layout, self.shape = layout, shape
        self.words = max(1, -(-layout.row_size(shape) // 8))

    @property
    def is_canonical(self) -> bool:
        """Do equal values surely give equal rows? Not if 1 may meet True, or `==` skips a field."""
        return all(map(_is_canonical, walk(self.shape)))

    def pack(self, value: Any) -> bytes:
        """Raises `ShapeMismatch` if the value has another shape."""
        return _pack(self.layout, self.shape, value).ljust(8 * self.words, b"\0")

    def orders(self, value: Any) -> list[int]:
        """The order of each set in a value of this shape."""
        return list(_orders(self.layout, self.shape, value))

    def unpack(self, row: bytes) -> Any:
        return _unpack(self.layout, self.shape, row)


def has_fixed_codes(shape: Collection) -> bool:
    """Is it a set whose members are all small ints, or all plain pairs of them?"""
    item = shape.members.item
    return shape.is_packed and (isinstance(item, Int) or family(item) is tuple)


def _orders(layout: Layout, shape: Type, value: Any) -> Iterator[int]:
    shape = variant_of(value, shape)
    if isinstance(shape, Record):
        for item, part in zip(shape.items, record_classes.parts(value), strict=True):
            yield from _orders(layout, item, part)
    elif isinstance(shape, Seq):
        for part in value:
            yield from _orders(layout, shape.item, part)
    elif isinstance(shape, Collection):
        members = _members(layout, shape, value)
        yield from _orders(layout, shape.members, members)
        if shape.cls in (set, frozenset):
            codes = stand_ins.codes_of(value, list(members))
            yield from (len(codes), len(codes) - codes.count(set_tables.EMPTY), *codes)


def _members(layout: Layout, shape: Collection, value: Any) -> tuple[Any, ...]:
    """What a list, dict or set holds, in the order in which a row has it."""
    if shape.cls in (list, dict):
        return tuple(value.items() if shape.cls is dict else value)
    if shape.is_packed:
        packing = packing_of(shape.members.item, layout)
        return tuple(sorted(value, key=functools.partial(bitsets.bit_of, packing)))
    return tuple(sorted(value, key=hashing.hash_of))


def _is_canonical(kind: Type) -> bool:
    if isinstance(kind, Record):
        return record_classes.compares_all(kind.cls)
    if isinstance(kind, Union):
        return sum(not isinstance(variant, Symbol) for variant in kind.variants) < 2
    return kind is not FLOAT and not (isinstance(kind, Collection) and kind.cls is dict)


def _pack(layout: Layout, shape: Type, value: Any) -> bytes:
    variant = variant_of(value, shape)
    if isinstance(shape, Union):
        parts = [layout.tag(variant).to_bytes(layout.slots(shape)[0].size, "little")]
        for each in shape.variants:
            parts.append(
                _pack(layout, each, value) if each is variant else bytes(layout.row_size(each))
            )
        return b"".join(parts)
    if isinstance(shape, Record):
        pairs = zip(shape.items, record_classes.parts(value), strict=True)
        return b"".join(_pack(layout, item, part) for item, part in pairs)
    if isinstance(shape, Collection):
        if not shape.is_packed:
            return _pack(layout, shape.members, _members(layout, shape, value))
        for member in value:
            _pack(layout, shape.members.item, member)
        packing = packing_of(shape.members.item, layout)
        return sum(1 << bitsets.bit_of(packing, m) for m in value).to_bytes(
            bitsets.BITS // 8, "little"
        )
    if isinstance(shape, Seq):
        head = len(value).to_bytes(8, "little")[: length_size(shape)]
        items = b"".join(_pack(layout, shape.item, item) for item in value)
        return (head + items).ljust(layout.row_size(shape), b"\0")
    if shape is FLOAT:
        return struct.pack("<d", value)
    number = layout.number(Const(value)) if isinstance(shape, Symbol) else value
    return b"".join(number.to_bytes(s.size, "little", signed=s.signed) for s in layout.slots(shape))


def _unpack(layout: Layout, shape: Type, row: bytes) -> Any:
    """The value at the start of `row`."""
    if isinstance(shape, Union):
        size = layout.slots(shape)[0].size
        tag = int.from_bytes(row[:size], "little")
        for variant in shape.variants:
            if layout.tag(variant) == tag:
                return _unpack(layout, variant, row[size:])
            size += layout.row_size(variant)
    if isinstance(shape, Record):
        return record_classes.assemble(
            shape.cls, shape.names, _unpack_all(layout, shape.items, row)
        )
    if isinstance(shape, Collection):
        if not shape.is_packed:
            return shape.cls(_unpack(layout, shape.members, row))
        bits, item = int.from_bytes(row[: bitsets.BITS // 8], "little"), shape.members.item
        members: list[Any] = [bit for bit in range(bits.bit_length()) if bits >> bit & 1]
        if isinstance(item, Record):
            members = [
                record_classes.assemble(item.cls, item.names, [*divmod(m, bitsets.SIDE)])
                for m in members
            ]
        elif isinstance(item, Symbol):
            members = [choice.value for choice in item.choices if layout.number(choice) in members]
        return shape.cls(members)
    if isinstance(shape, Seq):
        size = length_size(shape)
        count = int.from_bytes(row[:size], "little") if size else shape.length.low
        items = _unpack_all(layout, (shape.item,) * count, row[size:])
        return "".join(items) if shape.cls is str else tuple(items)
    if shape is FLOAT:
        return struct.unpack_from("<d", row)[0]
    signed = isinstance(shape, Int) and shape.low < 0
    number = int.from_bytes(row[: layout.size(shape)], "little", signed=signed)
    if isinstance(shape, Symbol):
        choices = [
            c for c in shape.choices if len(shape.choices) == 1 or layout.numbers[c] == number
        ]
        return choices[0].value
    return bool(number) if shape is BOOL else number


def _unpack_all(layout: Layout, shapes: tuple[Type, ...], row: bytes) -> list[Any]:
    values, start = [], 0
    for shape in shapes:
        end = start + layout.row_size(shape)
        values.append(_unpack(layout, shape, row[start:end]))
        start = end
    return values
