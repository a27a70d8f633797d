"""Arithmetic on ints. Bounds give each result a register that holds it, or else it is checked."""

import operator
from collections.abc import Callable

from turnkit_fast.compiler.codegen import flow, memory
from turnkit_fast.compiler.errors import OVERFLOW
from turnkit_fast.compiler.ir.builder import Builder, Failure
from turnkit_fast.compiler.ir.values import Value, boolean, const
from turnkit_fast.compiler.typesystem.layout import register_bits
from turnkit_fast.compiler.typesystem.types import BOOL, WORD, Int

PREDICATES = {"eq": "eq", "ne": "ne", "lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge"}


def as_int(b: Builder, value: Value) -> Value:
    """An int or a bool, constant or not, with its bounds and in one register."""
    if value.is_const:
        number = int(value.constant)
        return Value(Int(number, number), str(number))
    if value.type is BOOL:
        return Value(Int(0, 1), b.emit(f"zext i1 {value.register} to i64"))
    return value


def signed(bits: int) -> Int:
    return Int(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def _cast(b: Builder, register: str, old: int, new: int) -> str:
    if old == new or (new > old and not register.startswith("%")):
        return register
    return b.emit(f"{'sext' if new > old else 'trunc'} i{old} {register} to i{new}")


def resized(b: Builder, value: Value, kind: Int) -> str:
    """The value in a register that suits `kind`."""
    return _cast(b, value.register, register_bits(value.type), register_bits(kind))


def _result(b: Builder, register: str, bits: int, kind: Int) -> Value:
    return memory.simplified(Value(kind, _cast(b, register, bits, register_bits(kind))))


def _together(b: Builder, *values: Value, result: Int = WORD) -> tuple[int, list[str]]:
    """The values in registers of one width, which also holds `result`."""
    bits = max(register_bits(kind) for kind in (result, *(value.type for value in values)))
    return bits, [_cast(b, v.register, register_bits(v.type), bits) for v in values]


def is_within(b: Builder, value: Value, bounds: Int) -> str:
    above = compare(b, "ge", value, const(bounds.low))
    below = compare(b, "le", value, const(bounds.high))
    return both(b, above, below)


def both(b: Builder, one: str, other: str) -> str:
    if "false" in (one, other):
        return "false"
    if "true" in (one, other):
        return other if one == "true" else one
    return b.emit(f"and i1 {one}, {other}")


def negated(b: Builder, test: str) -> str:
    return {"true": "false", "false": "true"}.get(test) or b.emit(f"xor i1 {test}, true")


def narrowed(b: Builder, value: Value, bounds: Int, failure: Failure) -> Value:
    """The value, which fails if it isn't within `bounds`."""
    value = as_int(b, value)
    b.guard(is_within(b, value, bounds), failure)
    return assumed(b, value, bounds)


def assumed(b: Builder, value: Value, bounds: Int) -> Value:
    """The value, which is known to be within `bounds`."""
    value = as_int(b, value)
    low = min(max(value.type.low, bounds.low), bounds.high)
    kind = Int(low, max(low, min(value.type.high, bounds.high)))
    return Value(kind, str(low) if kind.low == kind.high else resized(b, value, kind))


def confined(b: Builder, value: Value, bounds: Int, failure: Failure) -> str:
    return resized(b, narrowed(b, value, bounds, failure), bounds)


def compare(b: Builder, name: str, left: Value, right: Value) -> str:
    left, right = as_int(b, left), as_int(b, right)
    one, other = left.type, right.type
    gaps = {one.low - other.high, one.high - other.low}
    gaps |= {0} if min(gaps) <= 0 <= max(gaps) else set()
    answers = {getattr(operator, name)(gap, 0) for gap in gaps}
    if len(answers) == 1:
        return "true" if answers.pop() else "false"
    bits, (x, y) = _together(b, left, right)
    return b.emit(f"icmp {PREDICATES[name]} i{bits} {x}, {y}")


def _corners(function: Callable[[int, int], int], one: Int, other: Int) -> Int:
    results = [function(x, y) for x in (one.low, one.high) for y in (other.low, other.high)]
    return Int(min(results), max(results))


def arithmetic(b: Builder, name: str, left: Value, right: Value) -> Value:
    """`add`, `sub` or `mul`."""
    left, right = as_int(b, left), as_int(b, right)
    exact = _corners(getattr(operator, name), left.type, right.type)
    is_small = left.type.within(WORD) and right.type.within(WORD)
    limit = WORD if is_small and not b.program.widths.wide_sums else signed(b.program.widths.bits)
    if is_small and not b.program.is_guarded:
        exact = Int(max(exact.low, WORD.low), min(exact.high, WORD.high))
    if is_small and limit == WORD and not exact.within(WORD):
        operands = (f"i64 {left.register}", f"i64 {right.register}")
        pair = b.external("{i64,i1}", f"llvm.s{name}.with.overflow.i64", *operands)
        b.guard(negated(b, b.emit(f"extractvalue {{i64,i1}} {pair}, 1")), OVERFLOW)
        kind = Int(max(exact.low, WORD.low), min(exact.high, WORD.high))
        if kind.low > kind.high:
            b.fail(OVERFLOW)
        return Value(kind, b.emit(f"extractvalue {{i64,i1}} {pair}, 0"))
    bits, (x, y) = _together(b, left, right, result=exact)
    result = _result(b, b.emit(f"{name} nsw i{bits} {x}, {y}"), bits, exact)
    return result if exact.within(limit) else narrowed(b, result, limit, OVERFLOW)


def bitwise(b: Builder, name: str, left: Value, right: Value) -> Value:
    """`and`, `or` or `xor`."""
    if all(v.type is BOOL or (v.is_const and type(v.constant) is bool) for v in (left, right)):
        x, y = (str(v.constant).lower() if v.is_const else v.register for v in (left, right))
        return boolean(b.emit(f"{name} i1 {x}, {y}"))
    left, right = as_int(b, left), as_int(b, right)
    kinds = (left.type, right.type)
    top = 2 ** max(max(kind.high, ~kind.low).bit_length() for kind in kinds) - 1
    positive = [kind.high for kind in kinds if kind.low >= 0]
    if name == "and" and positive:
        kind = Int(0, min(positive))
    else:
        kind = Int(0 if len(positive) == 2 else ~top, top)
    bits, (x, y) = _together(b, left, right)
    return _result(b, b.emit(f"{name} i{bits} {x}, {y}"), bits, kind)


def extreme(b: Builder, name: str, left: Value, right: Value) -> Value:
    """`min` or `max`."""
    left, right = as_int(b, left), as_int(b, right)
    bits, (x, y) = _together(b, left, right)
    chosen = b.external(f"i{bits}", f"llvm.s{name}.i{bits}", f"i{bits} {x}", f"i{bits} {y}")
    return _result(b, chosen, bits, _corners(min if name == "min" else max, left.type, right.type))


def _shift_count(b: Builder, count: Value) -> Value:
    count = as_int(b, count)
    return narrowed(b, count, Int(0, max(0, count.type.high)), ValueError)


def shift_right(b: Builder, value: Value, count: Value) -> Value:
    value = as_int(b, value)
    bits = register_bits(value.type)
    count = as_int(b, extreme(b, "min", _shift_count(b, count), const(bits - 1)))
    shifted = b.emit(f"ashr i{bits} {value.register}, {_cast(b, count.register, 64, bits)}")
    return _result(b, shifted, bits, _corners(operator.rshift, value.type, count.type))


def shift_left(b: Builder, value: Value, count: Value) -> Value:
    value, count, widths = as_int(b, value), _shift_count(b, count), b.program.widths
    if count.type.high < widths.bits:
        exact = _corners(operator.lshift, value.type, count.type)
        if exact.within(signed(widths.bits)):
            bits, (x, n) = _together(b, value, count, result=exact)
            return _result(b, b.emit(f"shl nsw i{bits} {x}, {n}"), bits, exact)
    bits = widths.bits if widths.wide_shifts or not value.type.within(WORD) else 64
    limit = signed(bits)
    x = confined(b, value, limit, OVERFLOW)
    n = _cast(b, confined(b, count, Int(0, bits - 1), OVERFLOW), 64, bits)
    shifted = b.emit(f"shl i{bits} {x}, {n}")
    back = b.emit(f"ashr i{bits} {shifted}, {n}")
    b.guard(b.emit(f"icmp eq i{bits} {back}, {x}"), OVERFLOW)
    return Value(Int(0, limit.high) if value.type.low >= 0 else limit, shifted)


def divide(b: Builder, name: str, left: Value, right: Value) -> Value:
    """`floordiv` or `mod`, which round toward minus infinity."""
    left, right = as_int(b, left), as_int(b, right)
    b.guard(compare(b, "ne", right, const(0)), ZeroDivisionError)
    divisor = right.type
    if divisor.low == divisor.high > 0 and divisor.low.bit_count() == 1:
        if name == "mod":
            return bitwise(b, "and", left, const(divisor.low - 1))
        return shift_right(b, left, const(divisor.low.bit_length() - 1))
    if divisor.low < 0 and left.type.low == signed(register_bits(left.type)).low:
        left = narrowed(b, left, Int(left.type.low + 1, left.type.high), OVERFLOW)
    most = max(left.type.high, -left.type.low)
    if name == "mod":
        kind = Int(min(0, divisor.low + 1), max(0, divisor.high - 1))
    elif divisor.low >= 0:
        kind = _corners(operator.floordiv, left.type, Int(max(1, divisor.low), divisor.high))
    else:
        kind = Int(-most, most)

    bits, (x, y) = _together(b, left, right)
    quotient, remainder = _truncating_divide(b, bits, x, y)
    if left.type.low < 0 or divisor.low < 0:
        differ = b.emit(f"icmp slt i{bits} {b.emit(f'xor i{bits} {remainder}, {y}')}, 0")
        is_off = both(b, differ, b.emit(f"icmp ne i{bits} {remainder}, 0"))
        quotient = b.emit(f"add i{bits} {quotient}, {b.emit(f'sext i1 {is_off} to i{bits}')}")
        step = b.emit(f"select i1 {is_off}, i{bits} {y}, i{bits} 0")
        remainder = b.emit(f"add i{bits} {remainder}, {step}")
    elif bits == 64:
        quotient, remainder = b.emit(f"udiv i64 {x}, {y}"), b.emit(f"urem i64 {x}, {y}")
    return _result(b, remainder if name == "mod" else quotient, bits, kind)


def _truncating_divide(b: Builder, bits: int, x: str, y: str) -> tuple[str, str]:
    if bits == 64:
        return b.emit(f"sdiv i64 {x}, {y}"), b.emit(f"srem i64 {x}, {y}")
    # For 128 bits LLVM would call a library that may be missing. Wider ones it divides itself.
    wide, kind = max(bits, 192), signed(bits)
    b.program.support[f"divide{wide}"] = (
        f"define internal i{wide} @divide{wide}(i{wide} %x, i{wide} %y) noinline optnone {{\n"
        f"%quotient = sdiv i{wide} %x, %y\nret i{wide} %quotient\n}}"
    )

    def short() -> Value:
        quotient = b.emit(f"udiv i64 {_cast(b, x, bits, 64)}, {_cast(b, y, bits, 64)}")
        return Value(kind, b.emit(f"zext i64 {quotient} to i{bits}"))

    def long() -> Value:
        operands = ", ".join(f"i{wide} {_cast(b, each, bits, wide)}" for each in (x, y))
        return Value(kind, _cast(b, b.emit(f"call i{wide} @divide{wide}({operands})"), wide, bits))

    is_short = b.emit(f"icmp ult i{bits} {b.emit(f'or i{bits} {x}, {y}')}, {2**64}")
    quotient = flow.choose(b, is_short, short, long).register
    return quotient, b.emit(f"sub i{bits} {x}, {b.emit(f'mul i{bits} {quotient}, {y}')}")


def invert(b: Builder, value: Value) -> Value:
    value = as_int(b, value)
    flipped = b.emit(f"xor i{register_bits(value.type)} {value.register}, -1")
    return Value(Int(~value.type.high, ~value.type.low), flipped)


def absolute(b: Builder, value: Value) -> Value:
    value = as_int(b, value)
    if value.type.low >= 0:
        return value
    larger = as_int(b, extreme(b, "max", value, arithmetic(b, "sub", const(0), value)))
    return assumed(b, larger, Int(0, larger.type.high))


def count_bits(b: Builder, name: str, value: Value) -> Value:
    """`bit_count` or `bit_length`."""
    value = absolute(b, value)
    bits, kind = register_bits(value.type), Int(0, value.type.high.bit_length())
    operand = f"i{bits} {value.register}"
    if name == "bit_count":
        return _result(b, b.external(f"i{bits}", f"llvm.ctpop.i{bits}", operand), bits, kind)
    zeros = b.external(f"i{bits}", f"llvm.ctlz.i{bits}", operand, "i1 false")
    return _result(b, b.emit(f"sub i{bits} {bits}, {zeros}"), bits, kind)
