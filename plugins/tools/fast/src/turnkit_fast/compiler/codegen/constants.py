"""Turns Python values into operands, and into read-only tables in the compiled code's memory."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any

from turnkit_fast.compiler.codegen import lists, objects
from turnkit_fast.compiler.errors import SHAPE_MISMATCH
from turnkit_fast.compiler.frontend import record_classes, set_slots
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, literal_test
from turnkit_fast.compiler.library.containers import set_tables, stand_ins
from turnkit_fast.compiler.typesystem.bit_members import packing_of
from turnkit_fast.compiler.typesystem.layout import Slot
from turnkit_fast.compiler.typesystem.packing import ShapeMismatch, variant_of
from turnkit_fast.compiler.typesystem.site_keys import FIELDS, ITEM, KEPT_RESULT, ORDERED
from turnkit_fast.compiler.typesystem.types import Const, Object, Record, Seq, Symbol, Type, Union

Operand = int | float | str
"""A number, or the name of a table."""
Cell = bytes | str
"""A piece of a table: some bytes, or the name of another table, whose address goes there."""

_SLOTS_PER_UNIT_OF_WORK = 2


def in_registers(b: Builder, value: Any, kind: Type) -> Value:
    """Return a Python value as a value of the type `kind`, whose registers are literals."""
    try:
        operands = _operands(b, value, kind)
    except ShapeMismatch:
        b.fail(SHAPE_MISMATCH)
    return Value(kind, *map(_literal, b.layout.slots(kind), operands))


def table(b: Builder, values: Sequence[Any], kind: Type) -> str:
    """Return the address of a table that holds these values, one after another."""
    return _define(b, _cells(b, values, kind))


def c_string(b: Builder, text: str) -> str:
    """Return the address of a text that ends with a zero byte."""
    return _define(b, [text.encode(errors="replace") + b"\0"])


def raw_bytes(b: Builder, data: bytes) -> str:
    """Return the address of a table that holds just these bytes."""
    return _define(b, [data])


def _operands(b: Builder, value: Any, kind: Type) -> list[Operand]:
    """Return an operand for each of the type's slots. Raises `ShapeMismatch`."""
    if isinstance(kind, Const):
        return []
    variant = variant_of(value, kind)
    if isinstance(kind, Union):
        operands: list[Operand] = [b.layout.tag(variant)]
        for each in kind.variants:
            if each is variant:
                operands += _operands(b, value, each)
            else:
                operands += [0] * len(b.layout.slots(each))
        return operands
    if isinstance(kind, Symbol):
        return [b.layout.number(Const(value))] if b.layout.slots(kind) else []
    if isinstance(kind, Record):
        pairs = zip(record_classes.parts(value), kind.items, strict=True)
        return [operand for part, item in pairs for operand in _operands(b, part, item)]
    if isinstance(kind, Seq):
        return [table(b, value, kind.item), len(value)]
    if isinstance(kind, Object):
        return [_frozen_list(b, value, kind) if kind.cls is list else _stand_in(b, value, kind)]
    return [value]


def _literal(slot: Slot, operand: Operand) -> str:
    """Return an operand as LLVM writes it in an instruction."""
    if slot.register == "double":
        return "0x" + struct.pack(">d", operand).hex()
    if slot.register == "i1":
        return literal_test(bool(operand))
    if slot.register == "ptr" and operand == 0:
        return "null"
    return str(operand)


def _cells(b: Builder, values: Sequence[Any], kind: Type) -> list[Cell]:
    """Return these values as they lie in memory."""
    slots = b.layout.slots(kind)
    b.spend(len(values) * len(slots) // _SLOTS_PER_UNIT_OF_WORK)
    return [cell for value in values for cell in map(_cell, slots, _operands(b, value, kind))]


def _cell(slot: Slot, operand: Operand) -> Cell:
    if isinstance(operand, str):
        return operand
    if slot.stored == "double":
        return struct.pack("<d", operand)
    return int(operand).to_bytes(slot.size, "little", signed=slot.signed)


def _frozen_list(b: Builder, value: list[Any], kind: Object) -> str:
    """Return the address of a constant list, laid out as `lists` describes."""
    items = _cells(b, value, b.assume(kind.site_types, ITEM))
    count_and_capacity = struct.pack("<qq", len(value), lists.FROZEN)
    if lists.is_resized(b, kind):
        return _define(b, [_define(b, items), count_and_capacity])
    unused_address = bytes(8)
    return _define(b, [unused_address, count_and_capacity, *items])


def _stand_in(b: Builder, value: Any, kind: Object) -> str:
    """Return the address of the library's object for a constant dict, set or deque."""
    stand_in = value
    if not isinstance(value, set_tables.Table):
        stand_in = stand_ins.of(value, packing_of(b.assume(kind.site_types, ITEM), b.layout))
    if isinstance(value, set | frozenset):
        # Its member type may have widened, so that members which had bits now need the table.
        b.types.learn(kind.site_types, "_table", Const(stand_in._table))
        if b.has_flag(kind.site_types, ORDERED):
            stand_ins.give_order(stand_in, value)
            b.types.learn(kind.site_types, "_others", Const(stand_in._others))
            if not set_slots.has_fixed_order(value):
                b.program.is_for_one_process = True
    fields = b.assume(kind.site_types, FIELDS)
    cells: list[Cell] = [b"\1" * objects.header_size(fields)]  # Frozen, and all fields assigned.
    for name, field in zip(fields.names, fields.items, strict=True):
        if name.startswith(KEPT_RESULT):  # That is never read in a frozen set.
            cells.append(bytes(b.layout.size(field)))
        else:
            cells += _cells(b, [getattr(stand_in, name)], field)
    return _define(b, cells)


def _define(b: Builder, cells: list[Cell]) -> str:
    """Return the name of a global constant with this content. Equal content is kept once."""
    field_types = []
    fields = []
    for cell in _with_bytes_joined(cells):
        if isinstance(cell, bytes):
            field_types.append(f"[{len(cell)} x i8]")
            escaped = "\\" + cell.hex("\\")
            fields.append(f'[{len(cell)} x i8] c"{escaped}"')
        else:
            field_types.append("ptr")
            fields.append(f"ptr {cell}")
    # In LLVM, `<{...}>` is a structure without padding.
    content = "<{" + ", ".join(field_types) + "}> <{" + ", ".join(fields) + "}>"
    tables = b.program.tables
    return tables.setdefault(content, f"@table{len(tables)}")


def _with_bytes_joined(cells: list[Cell]) -> Iterator[Cell]:
    """Yield the cells, with each run of bytes as one cell."""
    run = bytearray()
    for cell in cells:
        if isinstance(cell, bytes):
            run += cell
            continue
        if run:
            yield bytes(run)
            run.clear()
        yield cell
    if run:
        yield bytes(run)
