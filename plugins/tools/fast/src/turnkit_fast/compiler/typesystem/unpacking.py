"""Turns a row of bytes back into a Python value. It is the inverse of `packing`."""

import struct
from typing import Any

from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.library.containers import bitsets
from turnkit_fast.compiler.typesystem.layout import BITSET_BYTES, Layout, length_size
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    FLOAT,
    Collection,
    Int,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
)


def unpack(layout: Layout, shape: Type, row: bytes) -> Any:
    """Return the value of this shape at the start of `row`."""
    if isinstance(shape, Union):
        return _unpack_union(layout, shape, row)
    if isinstance(shape, Record):
        fields = _unpack_all(layout, shape.items, row)
        return record_classes.assemble(shape.cls, shape.names, fields)
    if isinstance(shape, Collection):
        if shape.is_packed:
            return shape.cls(_unpack_bits(layout, shape.members.item, row))
        return shape.cls(unpack(layout, shape.members, row))
    if isinstance(shape, Seq):
        return _unpack_sequence(layout, shape, row)
    if shape is FLOAT:
        return struct.unpack_from("<d", row)[0]
    signed = isinstance(shape, Int) and shape.low < 0
    number = int.from_bytes(row[: layout.size(shape)], "little", signed=signed)
    if isinstance(shape, Symbol):
        return _choice_with_number(layout, shape, number)
    return bool(number) if shape is BOOL else number


def _unpack_all(layout: Layout, shapes: tuple[Type, ...], row: bytes) -> list[Any]:
    """Return the values that follow each other in the row, one for each shape."""
    values = []
    start = 0
    for shape in shapes:
        end = start + layout.row_size(shape)
        values.append(unpack(layout, shape, row[start:end]))
        start = end
    return values


def _unpack_union(layout: Layout, shape: Union, row: bytes) -> Any:
    start = layout.tag_slot(shape).size
    tag = int.from_bytes(row[:start], "little")
    for variant in shape.variants:
        if layout.tag(variant) == tag:
            return unpack(layout, variant, row[start:])
        start += layout.row_size(variant)
    raise ValueError(f"no variant of the row's union has the tag {tag}")


def _unpack_sequence(layout: Layout, shape: Seq, row: bytes) -> str | tuple[Any, ...]:
    start = length_size(shape)
    count = int.from_bytes(row[:start], "little") if start else shape.length.low
    items = _unpack_all(layout, (shape.item,) * count, row[start:])
    return "".join(items) if shape.cls is str else tuple(items)


def _unpack_bits(layout: Layout, member: Type, row: bytes) -> list[Any]:
    """Return the members of a set that is stored as a bitset."""
    bitset = int.from_bytes(row[:BITSET_BYTES], "little")
    bits = [bit for bit in range(bitset.bit_length()) if bitset & (1 << bit)]
    if isinstance(member, Record):
        pairs = [list(divmod(bit, bitsets.SIDE)) for bit in bits]
        return [record_classes.assemble(member.cls, member.names, pair) for pair in pairs]
    if isinstance(member, Symbol):
        return [choice.value for choice in member.choices if layout.number(choice) in bits]
    return bits


def _choice_with_number(layout: Layout, shape: Symbol, number: int) -> Any:
    is_only_choice = len(shape.choices) == 1  # Then the row doesn't hold its number.
    for choice in shape.choices:
        if is_only_choice or layout.numbers[choice] == number:
            return choice.value
    raise ValueError(f"no choice of the row's symbol has the number {number}")
