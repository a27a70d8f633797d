"""The primitives on ints and floats."""

from turnkit_fast.compiler.codegen import (
    conversion,
    floats,
    int_arithmetic,
    integers,
    records,
    symbols,
)
from turnkit_fast.compiler.codegen.value_classes import class_of, is_real_number
from turnkit_fast.compiler.frontend.record_classes import RANGE_FIELDS
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const, simplified
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic
from turnkit_fast.compiler.typesystem.types import WORD, Int


@intrinsic(primitives.bare, by_class=True)
def _bare(b: Builder, value: Value) -> Value:
    value = symbols.unwrap_enum(b, value)
    if class_of(value) is bool:
        return simplified(integers.as_int(b, value))
    return value


@intrinsic(primitives.within)
def _within(b: Builder, value: Value, low: Value, high: Value) -> Value:
    lowest = integers.as_int(b, low).type.low
    highest = integers.as_int(b, high).type.high
    return integers.assumed(b, value, Int(lowest, max(lowest, highest)))


@intrinsic(primitives.count_bits)
def _count_bits(b: Builder, name: Value, value: Value) -> Value:
    return int_arithmetic.count_bits(b, name.constant, value)


@intrinsic(primitives.c_function, by_class=True)
def _c_function(b: Builder, name: Value, *values: Value) -> Value:
    operands = [symbols.unwrap_enum(b, value) for value in values]
    if not all(map(is_real_number, operands)):
        b.fail(b.guard_failure("it gives a math function something that is no int or float"))
    return floats.call_c_function(b, name.constant, *operands)


@intrinsic(primitives.truncated)
def _truncated(b: Builder, value: Value) -> Value:
    return floats.truncated(b, conversion.lifted(b, value))


@intrinsic(primitives.wrapping_product)
def _wrapping_product(b: Builder, one: Value, other: Value) -> Value:
    return Value(WORD, b.emit(f"mul i64 {_low_word(b, one)}, {_low_word(b, other)}"))


@intrinsic(primitives.wrapping_sum)
def _wrapping_sum(b: Builder, one: Value, other: Value) -> Value:
    return Value(WORD, b.emit(f"add i64 {_low_word(b, one)}, {_low_word(b, other)}"))


def _low_word(b: Builder, value: Value) -> str:
    return integers.resized(b, integers.as_int(b, value), WORD)


@intrinsic(primitives.rolled)
def _rolled(b: Builder, count: Value) -> Value:
    """Return a range whose stop is no constant, even if `count` is. Such a loop isn't unrolled."""
    count = integers.as_int(b, count)
    stop = Value(Int(0, count.type.high), count.register)
    return records.make([const(0), stop, const(1)], range, RANGE_FIELDS)
