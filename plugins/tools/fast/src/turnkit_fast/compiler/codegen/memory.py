"""Takes values apart and puts them together, in registers and in memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from turnkit_fast.compiler.errors import ERROR, NO_MEMORY
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.layout import Slot
from turnkit_fast.compiler.typesystem.types import (
    ESCAPES,
    NEVER,
    Const,
    Int,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
    family,
    union,
    walk,
)

MAX_STACK_OBJECT = 600


def simplified(value: Value) -> Value:
    """A constant, if its type leaves no choice."""
    kind = value.type
    if isinstance(kind, Int) and kind.low == kind.high:
        return const(kind.low)
    if isinstance(kind, Symbol) and len(kind.choices) == 1:
        return Value(next(iter(kind.choices)))
    return value


def pieces_of(b: Builder, kinds: Sequence[Type], registers: Sequence[str]) -> list[Value]:
    pieces, start = [], 0
    for kind in kinds:
        end = start + len(b.layout.slots(kind))
        pieces.append(simplified(Value(kind, *registers[start:end])))
        start = end
    return pieces


def fields(b: Builder, value: Value) -> list[Value]:
    """The parts of a record, or of a constant that is one."""
    if value.is_const:
        return [const(part) for part in record_classes.parts(value.constant)]
    parts = pieces_of(b, value.type.items, value.registers)
    for index, part in enumerate(parts):
        part.origin = (value, str(index))
    return parts


def record(values: Sequence[Value], cls: type = tuple, names: tuple[str, ...] = ()) -> Value:
    if cls in (tuple, range) and all(_is_plain_constant(value) for value in values):
        return const(record_classes.assemble(cls, names, [value.constant for value in values]))
    kind = Record(cls, tuple(value.type for value in values), names)
    return Value(kind, *(register for value in values for register in value.registers))


def _is_plain_constant(value: Value) -> bool:
    return value.is_const and isinstance(value.constant, int | float | str | tuple | None)


def constants_in(kind: Type) -> list[Any]:
    """Every constant that a value of this type may be or hold."""
    found: list[Const] = []
    for part in walk(kind):
        if isinstance(part, Symbol):
            found += part.choices
        elif isinstance(part, Const):
            found.append(part)
    return [each.value for each in found]


def without(b: Builder, value: Value, constant: object) -> Value:
    """The value, which is known not to be this constant. That costs no instruction."""
    kind, ruled_out = value.type, Const(constant)
    if isinstance(kind, Symbol) and kind.choices - {ruled_out}:
        if ruled_out not in kind.choices:
            return value
        return simplified(Value(Symbol(kind.choices - {ruled_out}), value.register))
    alone = Symbol(frozenset([ruled_out]))
    if not isinstance(kind, Union) or alone not in kind.variants:
        return value
    rest = union([variant for variant in kind.variants if variant != alone])
    return simplified(Value(rest, *value.registers[0 if isinstance(rest, Union) else 1 :]))


def load(b: Builder, kind: Type, address: str) -> Value:
    if kind is NEVER:
        b.fail(ERROR)
    registers, offset = [], 0
    for slot in b.layout.slots(kind):
        registers.append(load_slot(b, slot, b.offset(address, offset)))
        offset += slot.size
    return simplified(Value(kind, *registers))


def load_slot(b: Builder, slot: Slot, address: str) -> str:
    register = b.emit(f"load {slot.stored}, ptr {address}, align 1")
    if slot.stored == slot.register:
        return register
    cast = "trunc" if slot.register == "i1" else "sext" if slot.signed else "zext"
    return b.emit(f"{cast} {slot.stored} {register} to {slot.register}")


def store(b: Builder, kind: Type, address: str, value: Value) -> None:
    escape(b, kind)
    registers, offset = b.convert(value, kind).registers, 0
    for slot, register in zip(b.layout.slots(kind), registers, strict=True):
        store_slot(b, slot, b.offset(address, offset), register)
        offset += slot.size


def store_slot(b: Builder, slot: Slot, address: str, register: str) -> None:
    if slot.stored != slot.register:
        cast = "zext" if slot.register == "i1" else "trunc"
        register = b.emit(f"{cast} {slot.register} {register} to {slot.stored}")
    b.do(f"store {slot.stored} {register}, ptr {address}, align 1")


def escape(b: Builder, kind: Type) -> None:
    for part in walk(kind):
        if isinstance(part, Object):
            b.set_flag(part.site_types, ESCAPES)


def allocate(b: Builder, size: int | str) -> str:
    """Take memory from the arena."""
    address = b.context("top")
    start = b.emit(f"load ptr, ptr {address}")
    if isinstance(size, int):
        size = str((size + 7) // 8 * 8)
    else:
        size = b.emit(f"and i64 {b.emit(f'add i64 {size}, 7')}, -8")
    top = b.offset(start, size)
    end = b.emit(f"load ptr, ptr {b.context('end')}")
    b.guard(b.emit(f"icmp ule ptr {top}, {end}"), NO_MEMORY)
    b.do(f"store ptr {top}, ptr {address}")
    return start


def allocate_object(b: Builder, kind: Object, size: int | str) -> str:
    """An object that doesn't escape lives on the stack, where LLVM can turn it into registers."""
    if isinstance(size, int) and size <= MAX_STACK_OBJECT and not b.flag(kind.site_types, ESCAPES):
        return b.stack_space(size)
    return allocate(b, size)


def times(b: Builder, count: str, size: int, extra: int = 0) -> int | str:
    """The bytes that `count` items take, as a number if that is known."""
    if count.isdigit():
        return int(count) * size + extra
    product = b.emit(f"mul nuw nsw i64 {count}, {size}")
    return b.emit(f"add nuw nsw i64 {product}, {extra}") if extra else product


def copy(b: Builder, target: str, source: str, size: int | str) -> None:
    if size:
        arguments = (f"ptr {target}", f"ptr {source}", f"i64 {size}", "i1 false")
        b.external("void", "llvm.memmove.p0.p0.i64", *arguments)


def clear(b: Builder, target: str, size: int | str) -> None:
    b.external("void", "llvm.memset.p0.i64", f"ptr {target}", "i8 0", f"i64 {size}", "i1 false")


def is_held_alike(b: Builder, kind: Any, target: Any) -> bool:
    """Is every value of `kind` also one of `target`, in the same registers and bytes?"""
    if kind == target:
        return True
    if type(kind) is not type(target):
        return False
    if isinstance(kind, Record | Seq) and family(kind) != family(target):
        return False
    if isinstance(kind, Seq):
        return kind.length.within(target.length) and (
            kind.item is NEVER or is_held_alike(b, kind.item, target.item)
        )
    if isinstance(kind, Record | Union):
        mine, theirs = (
            each.items if isinstance(each, Record) else each.variants for each in (kind, target)
        )
        return len(mine) == len(theirs) and all(map(is_held_alike, [b] * len(mine), mine, theirs))
    if isinstance(kind, Int | Symbol):
        fits = kind.within(target) if isinstance(kind, Int) else kind.choices <= target.choices
        mine, theirs = ([slot[:2] for slot in b.layout.slots(each)] for each in (kind, target))
        return fits and mine == theirs
    return False
