"""Turns Python values into operands, and into tables in the compiled code's own memory."""

import struct
from collections.abc import Sequence
from typing import Any

from turnkit_fast.compiler.codegen import lists, objects
from turnkit_fast.compiler.errors import SHAPE_MISMATCH
from turnkit_fast.compiler.frontend import record_classes, set_slots
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.library.containers import set_tables, stand_ins
from turnkit_fast.compiler.typesystem.bit_members import packing_of
from turnkit_fast.compiler.typesystem.layout import Slot
from turnkit_fast.compiler.typesystem.packing import ShapeMismatch, variant_of
from turnkit_fast.compiler.typesystem.types import (
    FIELDS,
    ITEM,
    ORDERED,
    Const,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
)

Operand = int | float | str
"""A number, or the name of a table."""


def in_registers(b: Builder, value: Any, kind: Type) -> Value:
    try:
        operands = _operands(b, value, kind)
    except ShapeMismatch:
        b.fail(SHAPE_MISMATCH)
    return Value(kind, *map(_literal, b.layout.slots(kind), operands))


def _literal(slot: Slot, operand: Operand) -> str:
    if slot.register == "double":
        return "0x" + struct.pack(">d", operand).hex()
    if slot.register == "i1":
        return "true" if operand else "false"
    return "null" if slot.register == "ptr" and not operand else str(operand)


def _operands(b: Builder, value: Any, kind: Type) -> list[Operand]:
    """One for each of the type's slots."""
    if isinstance(kind, Const):
        return []
    variant = variant_of(value, kind)
    if isinstance(kind, Union):
        operands: list[Operand] = [b.layout.tag(variant)]
        for each in kind.variants:
            operands += (
                _operands(b, value, each) if each is variant else [0] * len(b.layout.slots(each))
            )
        return operands
    if isinstance(kind, Symbol):
        return [b.layout.number(Const(value)) for _ in b.layout.slots(kind)]
    if isinstance(kind, Record):
        pairs = zip(record_classes.parts(value), kind.items, strict=True)
        return [operand for part, item in pairs for operand in _operands(b, part, item)]
    if isinstance(kind, Seq):
        return [table(b, value, kind.item), len(value)]
    if isinstance(kind, Object):
        return [_object(b, value, kind)]
    return [value]


def table(b: Builder, values: Sequence[Any], kind: Type) -> str:
    """The address of these values, one after another."""
    return _define(b, _cells(b, values, kind))


def _cells(b: Builder, values: Sequence[Any], kind: Type) -> list[bytes | str]:
    slots = b.layout.slots(kind)
    b.spend(len(values) * len(slots) // 2)
    return [cell for value in values for cell in map(_cell, slots, _operands(b, value, kind))]


def _cell(slot: Slot, operand: Operand) -> bytes | str:
    if isinstance(operand, str):
        return operand
    if slot.stored == "double":
        return struct.pack("<d", operand)
    return int(operand).to_bytes(slot.size, "little", signed=slot.signed)


def _object(b: Builder, value: Any, kind: Object) -> str:
    if kind.cls is list:
        items = _cells(b, value, b.fact(kind.site_types, ITEM))
        header = struct.pack("<qq", len(value), lists.FROZEN)
        if lists.is_resized(b, kind):
            return _define(b, [_define(b, items), header])
        return _define(b, [bytes(8), header, *items])
    stand_in = value
    if not isinstance(value, set_tables.Table):
        stand_in = stand_ins.of(value, packing_of(b.fact(kind.site_types, ITEM), b.layout))
    if isinstance(value, set | frozenset):  # Its members may no longer be held as bits.
        b.types.learn(kind.site_types, "_table", Const(stand_in._table))
        if b.flag(kind.site_types, ORDERED):
            stand_ins.give_order(stand_in, value)
            b.types.learn(kind.site_types, "_others", Const(stand_in._others))
            b.program.is_for_one_process |= not set_slots.has_fixed_order(value)
    layout = b.fact(kind.site_types, FIELDS)
    cells: list[bytes | str] = [b"\1" * objects.header_size(layout)]
    for name, field in zip(layout.names, layout.items, strict=True):
        cells += _cells(b, [getattr(stand_in, name)], field)
    return _define(b, cells)


def _define(b: Builder, cells: list[bytes | str]) -> str:
    """The name of a global with this content. Equal content is kept once."""
    parts: list[tuple[str, str]] = []
    run = bytearray()
    for cell in [*cells, ""]:
        if isinstance(cell, bytes):
            run += cell
            continue
        if run:
            parts.append((f"[{len(run)} x i8]", 'c"\\' + run.hex("\\") + '"'))
            run = bytearray()
        if cell:
            parts.append(("ptr", cell))
    kinds, content = ", ".join(kind for kind, _ in parts), ", ".join(map(" ".join, parts))
    tables = b.program.tables
    return tables.setdefault(f"<{{{kinds}}}> <{{{content}}}>", f"@table{len(tables)}")


def text(b: Builder, words: str) -> str:
    """The address of a C string."""
    return _define(b, [words.encode(errors="replace") + b"\0"])
