"""Ints and their intervals: widths, comparisons, and guards that narrow an interval.

Python's ints have no limit, but a register has. An int's interval says which width of register
holds it: 64 bits, 128, and so on. The operators are in `int_arithmetic` and `int_division`.
"""

import operator
from collections.abc import Callable

from turnkit_fast.compiler.codegen import booleans
from turnkit_fast.compiler.ir.builder import Builder, Failure
from turnkit_fast.compiler.ir.values import Value, const, literal_test, simplified
from turnkit_fast.compiler.typesystem.layout import register_bits
from turnkit_fast.compiler.typesystem.types import BOOL, WORD, Int

_PREDICATES = {"eq": "eq", "ne": "ne", "lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge"}
"""LLVM's name for each comparison of signed ints."""


def as_int(b: Builder, value: Value) -> Value:
    """Return an int or a bool, constant or not, as an `Int` in one register."""
    if value.is_const:
        number = int(value.constant)
        return Value(Int(number, number), str(number))
    if value.type is BOOL:
        return Value(Int(0, 1), b.emit(f"zext i1 {value.register} to i64"))
    return value


def signed(bits: int) -> Int:
    """Return the interval of the signed ints of this width."""
    return Int(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


# Widths.


def cast(b: Builder, register: str, old_bits: int, new_bits: int) -> str:
    """Return the register's value in another width."""
    if old_bits == new_bits:
        return register
    if new_bits < old_bits:
        return b.emit(f"trunc i{old_bits} {register} to i{new_bits}")
    if not register.startswith("%"):  # A literal suits any greater width as it is.
        return register
    return b.emit(f"sext i{old_bits} {register} to i{new_bits}")


def resized(b: Builder, value: Value, kind: Int) -> str:
    """Return the value in a register of the width that `kind` has. Nothing checks that it fits."""
    return cast(b, value.register, register_bits(value.type), register_bits(kind))


def in_one_width(b: Builder, left: Value, right: Value, result: Int = WORD) -> tuple[int, str, str]:
    """Return a width that holds both operands and the result, and both operands in that width."""
    left_bits, right_bits = register_bits(left.type), register_bits(right.type)
    bits = max(left_bits, right_bits, register_bits(result))
    return bits, cast(b, left.register, left_bits, bits), cast(b, right.register, right_bits, bits)


def from_register(b: Builder, register: str, bits: int, kind: Int) -> Value:
    """Return the value in a register of this width, which is known to lie in `kind`."""
    return simplified(Value(kind, cast(b, register, bits, register_bits(kind))))


# Comparisons.


def compare(b: Builder, name: str, left: Value, right: Value) -> str:
    """Return the test `eq`, `ne`, `lt`, `le`, `gt` or `ge`. The intervals may already decide it."""
    left, right = as_int(b, left), as_int(b, right)
    outcomes = _possible_outcomes(getattr(operator, name), left.type, right.type)
    if len(outcomes) == 1:
        return literal_test(outcomes.pop())
    bits, x, y = in_one_width(b, left, right)
    return b.emit(f"icmp {_PREDICATES[name]} i{bits} {x}, {y}")


def _possible_outcomes(comparison: Callable[[int, int], bool], left: Int, right: Int) -> set[bool]:
    """Return the answers that a comparison can give. They depend on the sign of `left - right`."""
    smallest, largest = left.low - right.high, left.high - right.low
    outcomes = {comparison(smallest, 0), comparison(largest, 0)}
    if smallest <= 0 <= largest:
        outcomes.add(comparison(0, 0))
    return outcomes


def is_within(b: Builder, value: Value, bounds: Int) -> str:
    """Return the test that the value lies in an interval."""
    above = compare(b, "ge", value, const(bounds.low))
    below = compare(b, "le", value, const(bounds.high))
    return booleans.both(b, above, below)


# Narrowing.


def assumed(b: Builder, value: Value, bounds: Int) -> Value:
    """Return the value with a narrower interval, since it is known to lie within `bounds`."""
    value = as_int(b, value)
    # If the intervals don't overlap, this code never runs, and any one number will do.
    low = min(max(value.type.low, bounds.low), bounds.high)
    high = max(low, min(value.type.high, bounds.high))
    kind = Int(low, high)
    return Value(kind, str(low) if low == high else resized(b, value, kind))


def narrowed(b: Builder, value: Value, bounds: Int, failure: Failure) -> Value:
    """Emit a guard that the value lies within `bounds`, and return it with a narrower interval."""
    value = as_int(b, value)
    b.guard(is_within(b, value, bounds), failure)
    return assumed(b, value, bounds)


def checked_register(b: Builder, value: Value, bounds: Int, failure: Failure) -> str:
    """Emit a guard that the value lies within `bounds`, and return a register of their width."""
    return resized(b, narrowed(b, value, bounds, failure), bounds)
