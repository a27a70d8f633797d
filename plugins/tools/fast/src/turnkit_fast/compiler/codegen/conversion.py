"""Changes how a value is held, never what it is. If it doesn't fit the new type, the code stops."""

from typing import Any

from turnkit_fast.compiler.codegen import (
    constants,
    flow,
    integers,
    memory,
    objects,
    sequences,
    symbols,
)
from turnkit_fast.compiler.errors import SHAPE_MISMATCH
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.library import strings
from turnkit_fast.compiler.typesystem.types import (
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
)


def convert(b: Builder, value: Value, target: Type) -> Value:
    kind = value.type
    if kind == target or memory.is_held_alike(b, kind, target):
        return Value(target, *value.registers)
    if isinstance(kind, Const):
        return constants.in_registers(b, kind.value, target)
    if isinstance(kind, Union):
        converted = flow.by_variant(b, value, lambda variant: convert(b, variant, target))
        return convert(b, converted, target)
    if isinstance(kind, Symbol):
        return _from_symbol(b, value, target)
    variant = variant_for(b, kind, target)
    if isinstance(target, Union):
        return tagged(b, convert(b, value, variant), target)
    if isinstance(target, Int):
        return Value(target, integers.confined(b, value, target, SHAPE_MISMATCH))
    if isinstance(target, Record):
        return _to_record(b, value, target)
    if isinstance(target, Seq):
        return _to_seq(b, value, target)
    if isinstance(target, Symbol):
        words = {c.value: c.value for c in target.choices if type(c.value) is str}
        return convert(b, b.call_library(strings.interned, value, b.program.keep(words)), target)
    b.fail(SHAPE_MISMATCH)


def variant_for(b: Builder, kind: Type, target: Type) -> Type:
    """The variant of `target` that can hold a value of this type."""
    for variant in variants(target):
        if family(variant) == family(kind):
            return variant
    for variant in variants(target):
        if isinstance(variant, Symbol) and family(kind) is str:
            return variant
        if isinstance(variant, Record) and isinstance(kind, Object) and variant.cls is kind.cls:
            return variant
    b.fail(SHAPE_MISMATCH)


def tagged(b: Builder, value: Value, target: Union) -> Value:
    registers = [str(b.layout.tag(value.type))]
    for variant in target.variants:
        unused = ["zeroinitializer"] * len(b.layout.slots(variant))
        registers += value.registers if variant == value.type else unused
    return Value(target, *registers)


def _from_symbol(b: Builder, value: Value, target: Type) -> Value:
    if (single := memory.simplified(value)).is_const:
        return convert(b, single, target)
    by_family = {family(variant): variant for variant in variants(target)}
    symbol: Any = by_family.get(Symbol)
    inside = value.type.choices & symbol.choices if symbol else frozenset()
    words = frozenset(c for c in value.type.choices - inside if type(c.value) is str)

    def hold(part: Value) -> Value:
        if part.is_const:
            return convert(b, part, target)
        if part.type.choices <= inside:
            held = Value(symbol, part.register)
            return tagged(b, held, target) if isinstance(target, Union) else held
        if part.type.choices <= words and str in by_family:
            return convert(b, symbols.as_text(b, part), target)
        b.fail(SHAPE_MISMATCH)

    groups = [inside, words, value.type.choices - inside - words]
    return convert(b, symbols.by_group(b, value, groups, hold), target)


def _to_record(b: Builder, value: Value, target: Record) -> Value:
    if isinstance(value.type, Object):
        parts = objects.as_fields(b, value, target.names)
    else:
        parts = sequences.unpack(b, value, len(target.items), SHAPE_MISMATCH)
    pairs = zip(parts, target.items, strict=True)
    return Value(target, *(r for part, kind in pairs for r in convert(b, part, kind).registers))


def _to_seq(b: Builder, value: Value, target: Seq) -> Value:
    count = integers.confined(b, sequences.length(b, value), target.length, SHAPE_MISMATCH)
    if isinstance(value.type, Seq) and memory.is_held_alike(b, value.type.item, target.item):
        return Value(target, *value.registers)
    address = memory.allocate(b, memory.times(b, count, b.layout.size(target.item)))
    sequences.copy_items(b, address, target.item, value)
    return Value(target, address, count)


def lifted(b: Builder, value: Value) -> Value:
    """The value in registers, even if it is a constant."""
    return convert(b, value, b.types.lift(value.type))
