"""Arithmetic on ints, with interval analysis.

Each operator works out its result's interval from those of its operands: `Int(0, 8) + Int(1, 1)` is
`Int(1, 9)`. If the result surely fits in a register, no check is needed. Otherwise a guard fails
with `OVERFLOW`, and the rules are compiled again with greater `Widths`.
"""

import operator
from collections.abc import Callable

from turnkit_fast.compiler.codegen import booleans, integers
from turnkit_fast.compiler.errors import OVERFLOW
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, boolean, const, literal_test
from turnkit_fast.compiler.typesystem.layout import magnitude_bits, register_bits
from turnkit_fast.compiler.typesystem.types import BOOL, WORD, Int


def result_interval(function: Callable[[int, int], int], left: Int, right: Int) -> Int:
    """Return the interval of a function whose extremes lie at the ends of its operands' ones."""
    results = [function(x, y) for x in (left.low, left.high) for y in (right.low, right.high)]
    return Int(min(results), max(results))


def arithmetic(b: Builder, name: str, left: Value, right: Value) -> Value:
    """Emit `add`, `sub` or `mul`."""
    left, right = integers.as_int(b, left), integers.as_int(b, right)
    widths = b.program.widths
    exact = result_interval(getattr(operator, name), left.type, right.type)
    limit = integers.signed(widths.bits)
    if left.type.within(WORD) and right.type.within(WORD):
        if not widths.wide_sums:
            limit = WORD
        if not b.program.is_guarded:
            exact = _cut_to_word(exact)
        if limit == WORD and not exact.within(WORD):
            return _with_overflow_check(b, name, left, right, _cut_to_word(exact))
    bits, x, y = integers.in_one_width(b, left, right, exact)
    result = integers.from_register(b, b.emit(f"{name} nsw i{bits} {x}, {y}"), bits, exact)
    return result if exact.within(limit) else integers.narrowed(b, result, limit, OVERFLOW)


def _cut_to_word(kind: Int) -> Int:
    """Return the part of an interval that fits in a word. If there is none, `low > high`."""
    return Int(max(kind.low, WORD.low), min(kind.high, WORD.high))


def _with_overflow_check(b: Builder, name: str, left: Value, right: Value, kind: Int) -> Value:
    """Emit an operation on two words, with a guard on the processor's overflow flag."""
    operands = (f"i64 {left.register}", f"i64 {right.register}")
    pair = b.call_external("{i64,i1}", f"llvm.s{name}.with.overflow.i64", *operands)
    has_overflowed = b.emit(f"extractvalue {{i64,i1}} {pair}, 1")
    b.guard(booleans.negated(b, has_overflowed), OVERFLOW)
    if kind.low > kind.high:
        b.fail(OVERFLOW)
    return Value(kind, b.emit(f"extractvalue {{i64,i1}} {pair}, 0"))


def extreme(b: Builder, name: str, left: Value, right: Value) -> Value:
    """Emit `min` or `max`."""
    left, right = integers.as_int(b, left), integers.as_int(b, right)
    bits, x, y = integers.in_one_width(b, left, right)
    chosen = b.call_external(f"i{bits}", f"llvm.s{name}.i{bits}", f"i{bits} {x}", f"i{bits} {y}")
    kind = result_interval(min if name == "min" else max, left.type, right.type)
    return integers.from_register(b, chosen, bits, kind)


def absolute(b: Builder, value: Value) -> Value:
    """Emit `abs`."""
    value = integers.as_int(b, value)
    if value.type.low >= 0:
        return value
    negative = arithmetic(b, "sub", const(0), value)
    larger = integers.as_int(b, extreme(b, "max", value, negative))
    return integers.assumed(b, larger, Int(0, larger.type.high))


# Operators on bits.


def bitwise(b: Builder, name: str, left: Value, right: Value) -> Value:
    """Emit `and`, `or` or `xor`. As in Python, two bools give a bool."""
    left_test, right_test = _as_test(left), _as_test(right)
    if left_test and right_test:
        return boolean(b.emit(f"{name} i1 {left_test}, {right_test}"))
    left, right = integers.as_int(b, left), integers.as_int(b, right)
    kind = _bitwise_interval(name, left.type, right.type)
    bits, x, y = integers.in_one_width(b, left, right)
    return integers.from_register(b, b.emit(f"{name} i{bits} {x}, {y}"), bits, kind)


def _as_test(value: Value) -> str | None:
    """Return a bool's register or literal. Returns None for an int."""
    if value.type is BOOL:
        return value.register
    if value.is_const and type(value.constant) is bool:
        return literal_test(value.constant)
    return None


def _bitwise_interval(name: str, left: Int, right: Int) -> Int:
    nonnegative = [kind for kind in (left, right) if kind.low >= 0]
    if name == "and" and nonnegative:  # A mask bounds the result.
        return Int(0, min(kind.high for kind in nonnegative))
    all_ones = (1 << max(magnitude_bits(left), magnitude_bits(right))) - 1
    return Int(0 if len(nonnegative) == 2 else ~all_ones, all_ones)


def invert(b: Builder, value: Value) -> Value:
    """Emit `~`."""
    value = integers.as_int(b, value)
    flipped = b.emit(f"xor i{register_bits(value.type)} {value.register}, -1")
    return Value(Int(~value.type.high, ~value.type.low), flipped)


def _shift_count(b: Builder, count: Value) -> Value:
    """Return the count of a shift, after a guard. Python raises an error for a negative one."""
    count = integers.as_int(b, count)
    return integers.narrowed(b, count, Int(0, max(0, count.type.high)), ValueError)


def shift_right(b: Builder, value: Value, count: Value) -> Value:
    """Emit `>>`."""
    value = integers.as_int(b, value)
    bits = register_bits(value.type)
    # LLVM allows no count as large as the width. One less has the same result in Python.
    count = integers.as_int(b, extreme(b, "min", _shift_count(b, count), const(bits - 1)))
    distance = integers.cast(b, count.register, 64, bits)
    shifted = b.emit(f"ashr i{bits} {value.register}, {distance}")
    kind = result_interval(operator.rshift, value.type, count.type)
    return integers.from_register(b, shifted, bits, kind)


def shift_left(b: Builder, value: Value, count: Value) -> Value:
    """Emit `<<`."""
    value, count = integers.as_int(b, value), _shift_count(b, count)
    widths = b.program.widths
    if count.type.high < widths.bits:
        exact = result_interval(operator.lshift, value.type, count.type)
        if exact.within(integers.signed(widths.bits)):
            bits, x, distance = integers.in_one_width(b, value, count, exact)
            shifted = b.emit(f"shl nsw i{bits} {x}, {distance}")
            return integers.from_register(b, shifted, bits, exact)
    is_wide = widths.wide_shifts or not value.type.within(WORD)
    return _guarded_shift_left(b, value, count, widths.bits if is_wide else 64)


def _guarded_shift_left(b: Builder, value: Value, count: Value, bits: int) -> Value:
    """Shift within this width. If shifting back doesn't give the value, bits were lost."""
    limit = integers.signed(bits)
    x = integers.checked_register(b, value, limit, OVERFLOW)
    distance = integers.checked_register(b, count, Int(0, bits - 1), OVERFLOW)
    distance = integers.cast(b, distance, 64, bits)
    shifted = b.emit(f"shl i{bits} {x}, {distance}")
    back = b.emit(f"ashr i{bits} {shifted}, {distance}")
    b.guard(b.emit(f"icmp eq i{bits} {back}, {x}"), OVERFLOW)
    return Value(Int(0, limit.high) if value.type.low >= 0 else limit, shifted)


def count_bits(b: Builder, name: str, value: Value) -> Value:
    """Emit `bit_count` or `bit_length`."""
    value = absolute(b, value)
    bits = register_bits(value.type)
    operand = f"i{bits} {value.register}"
    if name == "bit_count":
        count = b.call_external(f"i{bits}", f"llvm.ctpop.i{bits}", operand)
    else:
        leading_zeros = b.call_external(f"i{bits}", f"llvm.ctlz.i{bits}", operand, "i1 false")
        count = b.emit(f"sub i{bits} {bits}, {leading_zeros}")
    return integers.from_register(b, count, bits, Int(0, value.type.high.bit_length()))
