"""Changes how a value is held, never what it is. If it doesn't fit the new type, a guard fails.

That is needed where paths meet, and before a value is stored. For example, `Const(3)` becomes an
`Int` in a register, and an `Int` becomes one variant of a `Union`.
"""

from turnkit_fast.compiler.codegen import (
    constants,
    dispatch,
    integers,
    memory,
    objects,
    sequences,
    symbols,
)
from turnkit_fast.compiler.errors import SHAPE_MISMATCH
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, simplified
from turnkit_fast.compiler.library import strings
from turnkit_fast.compiler.typesystem.type_operations import family, variants, variants_by_family
from turnkit_fast.compiler.typesystem.types import (
    Const,
    Int,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
)


def convert(b: Builder, value: Value, target: Type) -> Value:
    """Return the same value, held as the type `target`."""
    kind = value.type
    if memory.is_held_alike(b, kind, target):
        return Value(target, *value.registers)
    if isinstance(kind, Const):
        return constants.in_registers(b, kind.value, target)
    if isinstance(kind, Union):
        converted = dispatch.by_variant(b, value, lambda variant: convert(b, variant, target))
        return convert(b, converted, target)
    if isinstance(kind, Symbol):
        return _from_symbol(b, value, target)
    variant = variant_for(b, kind, target)
    if isinstance(target, Union):
        return _tagged(b, convert(b, value, variant), target)
    if isinstance(target, Int):
        return Value(target, integers.checked_register(b, value, target, SHAPE_MISMATCH))
    if isinstance(target, Record):
        return _to_record(b, value, target)
    if isinstance(target, Seq):
        return _to_seq(b, value, target)
    if isinstance(target, Symbol):
        return _text_to_symbol(b, value, target)
    b.fail(SHAPE_MISMATCH)


def lifted(b: Builder, value: Value) -> Value:
    """Return the value in registers, even if it is a constant."""
    return convert(b, value, b.types.lift(value.type))


def variant_for(b: Builder, kind: Type, target: Type) -> Type:
    """Return the variant of `target` that can hold a value of this type."""
    for variant in variants(target):
        if family(variant) == family(kind):
            return variant
    for variant in variants(target):
        if isinstance(variant, Symbol) and family(kind) is str:
            return variant
        if isinstance(variant, Record) and isinstance(kind, Object) and variant.cls is kind.cls:
            return variant
    b.fail(SHAPE_MISMATCH)


def _tagged(b: Builder, value: Value, target: Union) -> Value:
    """Return one variant as a value of the union. The other variants' registers are zeros."""
    registers = [str(b.layout.tag(value.type))]
    for variant in target.variants:
        if variant == value.type:
            registers += value.registers
        else:
            registers += ["zeroinitializer"] * len(b.layout.slots(variant))
    return Value(target, *registers)


def _from_symbol(b: Builder, value: Value, target: Type) -> Value:
    """Convert a symbol. Each choice stays a symbol, or becomes a text, or doesn't fit."""
    single = simplified(value)
    if single.is_const:
        return convert(b, single, target)
    targets = variants_by_family(target)
    choices = value.type.choices
    kept = choices & targets[Symbol].choices if Symbol in targets else frozenset()
    words = frozenset(choice for choice in choices - kept if type(choice.value) is str)
    others = choices - kept - words

    def convert_group(part: Value) -> Value:
        if part.is_const:
            return convert(b, part, target)
        if part.type.choices <= kept:  # A constant has the same number in every symbol.
            symbol = Value(targets[Symbol], part.register)
            return _tagged(b, symbol, target) if isinstance(target, Union) else symbol
        if part.type.choices <= words and str in targets:
            return convert(b, symbols.as_text(b, part), target)
        b.fail(SHAPE_MISMATCH)

    return convert(b, dispatch.by_group(b, value, [kept, words, others], convert_group), target)


def _text_to_symbol(b: Builder, text: Value, target: Symbol) -> Value:
    """Look a string up among the symbol's choices."""
    words = {each.value: each.value for each in target.choices if type(each.value) is str}
    return convert(b, b.call_library(strings.interned, text, b.program.intern(words)), target)


def _to_record(b: Builder, value: Value, target: Record) -> Value:
    if isinstance(value.type, Object):
        parts = objects.as_fields(b, value, target.names)
    else:
        parts = sequences.unpack(b, value, len(target.items), SHAPE_MISMATCH)
    registers: list[str] = []
    for part, kind in zip(parts, target.items, strict=True):
        registers += convert(b, part, kind).registers
    return Value(target, *registers)


def _to_seq(b: Builder, value: Value, target: Seq) -> Value:
    count = integers.checked_register(b, sequences.length(b, value), target.length, SHAPE_MISMATCH)
    if isinstance(value.type, Seq) and memory.is_held_alike(b, value.type.item, target.item):
        return Value(target, *value.registers)
    address = memory.allocate(b, memory.bytes_for(b, count, b.layout.size(target.item)))
    sequences.copy_items(b, address, target.item, value)
    return Value(target, address, count)
