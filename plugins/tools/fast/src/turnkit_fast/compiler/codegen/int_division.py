"""`//` and `%` on ints. Python rounds toward minus infinity, and the processor toward zero."""

import operator

from turnkit_fast.compiler.codegen import booleans, flow, int_arithmetic, integers
from turnkit_fast.compiler.errors import OVERFLOW
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.layout import register_bits
from turnkit_fast.compiler.typesystem.types import Int

_NARROWEST_INLINE_DIVISION = 192
"""LLVM divides ints of this width by itself. For 128 bits it calls a library that may be absent."""


def divide(b: Builder, name: str, left: Value, right: Value) -> Value:
    """Emit `floordiv` or `mod`."""
    left, right = integers.as_int(b, left), integers.as_int(b, right)
    b.guard(integers.compare(b, "ne", right, const(0)), ZeroDivisionError)
    divisor = right.type
    if divisor.low == divisor.high > 0 and divisor.low.bit_count() == 1:
        return _by_power_of_two(b, name, left, divisor.low)
    if divisor.low < 0 and left.type.low == integers.signed(register_bits(left.type)).low:
        # The lowest int of a width, divided by -1, doesn't fit in that width.
        left = integers.narrowed(b, left, Int(left.type.low + 1, left.type.high), OVERFLOW)
    kind = _result_interval(name, left.type, divisor)

    bits, x, y = integers.in_one_width(b, left, right)
    quotient, remainder = _truncating_division(b, bits, x, y)
    if left.type.low < 0 or divisor.low < 0:
        quotient, remainder = _rounded_down(b, bits, quotient, remainder, y)
    elif bits == 64:  # Unsigned division is quicker. LLVM drops the unused signed one.
        quotient = b.emit(f"udiv i64 {x}, {y}")
        remainder = b.emit(f"urem i64 {x}, {y}")
    return integers.from_register(b, remainder if name == "mod" else quotient, bits, kind)


def _by_power_of_two(b: Builder, name: str, left: Value, divisor: int) -> Value:
    """Strength reduction: use a mask for `%`, and a shift for `//`."""
    if name == "mod":
        return int_arithmetic.bitwise(b, "and", left, const(divisor - 1))
    return int_arithmetic.shift_right(b, left, const(divisor.bit_length() - 1))


def _result_interval(name: str, dividend: Int, divisor: Int) -> Int:
    if name == "mod":
        return Int(min(0, divisor.low + 1), max(0, divisor.high - 1))
    if divisor.low >= 0:
        positive = Int(max(1, divisor.low), divisor.high)
        return int_arithmetic.result_interval(operator.floordiv, dividend, positive)
    largest = max(dividend.high, -dividend.low)
    return Int(-largest, largest)


def _rounded_down(
    b: Builder, bits: int, quotient: str, remainder: str, divisor: str
) -> tuple[str, str]:
    """Turn the processor's quotient and remainder into Python's.

    They differ if there is a remainder and its sign is not the divisor's. Then Python's quotient
    is one less, and its remainder is one divisor more.
    """
    signs = b.emit(f"xor i{bits} {remainder}, {divisor}")
    signs_differ = b.emit(f"icmp slt i{bits} {signs}, 0")
    is_off = booleans.both(b, signs_differ, b.emit(f"icmp ne i{bits} {remainder}, 0"))
    minus_one_or_zero = b.emit(f"sext i1 {is_off} to i{bits}")
    quotient = b.emit(f"add i{bits} {quotient}, {minus_one_or_zero}")
    divisor_or_zero = b.emit(f"select i1 {is_off}, i{bits} {divisor}, i{bits} 0")
    return quotient, b.emit(f"add i{bits} {remainder}, {divisor_or_zero}")


def _truncating_division(b: Builder, bits: int, x: str, y: str) -> tuple[str, str]:
    """Return the quotient, rounded toward zero, and the remainder."""
    if bits == 64:
        return b.emit(f"sdiv i64 {x}, {y}"), b.emit(f"srem i64 {x}, {y}")
    quotient = _wide_quotient(b, bits, x, y)
    product = b.emit(f"mul i{bits} {quotient}, {y}")
    return quotient, b.emit(f"sub i{bits} {x}, {product}")


def _wide_quotient(b: Builder, bits: int, x: str, y: str) -> str:
    """Divide ints of more than one word, with a fast path for when both happen to fit in one."""
    kind = integers.signed(bits)
    wide = max(bits, _NARROWEST_INLINE_DIVISION)
    b.program.declarations[f"divide{wide}"] = (
        f"define internal i{wide} @divide{wide}(i{wide} %x, i{wide} %y) noinline optnone {{\n"
        f"%quotient = sdiv i{wide} %x, %y\nret i{wide} %quotient\n}}"
    )

    def fast_path() -> Value:
        short_x, short_y = integers.cast(b, x, bits, 64), integers.cast(b, y, bits, 64)
        quotient = b.emit(f"udiv i64 {short_x}, {short_y}")
        return Value(kind, b.emit(f"zext i64 {quotient} to i{bits}"))

    def slow_path() -> Value:
        wide_x, wide_y = integers.cast(b, x, bits, wide), integers.cast(b, y, bits, wide)
        quotient = b.emit(f"call i{wide} @divide{wide}(i{wide} {wide_x}, i{wide} {wide_y})")
        return Value(kind, integers.cast(b, quotient, wide, bits))

    bits_of_both = b.emit(f"or i{bits} {x}, {y}")
    both_fit = b.emit(f"icmp ult i{bits} {bits_of_both}, {2**64}")
    return flow.if_else(b, both_fit, fast_path, slow_path).register
