"""Arithmetic operators, on values of any class.

An operator is named as in Python's module `operator`: `add`, `floordiv`, `neg` and so on.
"""

import collections
import enum
import operator
from typing import Any, NamedTuple

from turnkit_fast.compiler.codegen import (
    dispatch,
    floats,
    flow,
    folding,
    int_arithmetic,
    int_division,
    integers,
    methods,
    sequences,
    symbols,
)
from turnkit_fast.compiler.codegen.value_classes import class_of, is_real_number, sequence_class
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import numbers as library_numbers
from turnkit_fast.compiler.semantics import formatting
from turnkit_fast.compiler.typesystem.types import Int

_POWER_TABLE_EXPONENTS = Int(0, 63)
_POWER_TABLE_MAX_BASE = 2**16


class Attempt(NamedTuple):
    """One special method that Python tries for an operator: `receiver.method(argument)`."""

    receiver: Value
    method: str
    argument: Value

    def is_written(self) -> bool:
        """Did an author write this method?"""
        return bool(record_classes.written(class_of(self.receiver), self.method))


def python_operator(name: str) -> Any:
    """Return the function in `operator` that has this name."""
    return getattr(operator, f"{name}_" if name in ("and", "or") else name)


def binary(b: Builder, name: str, left: Value, right: Value, *, in_place: bool = False) -> Value:
    """Emit `left + right` or the like; or with `in_place`, the operator of `left += right`."""
    return dispatch.by_classes(b, [left, right], lambda x, y: _binary(b, name, x, y, in_place))


def _binary(b: Builder, name: str, left: Value, right: Value, in_place: bool) -> Value:
    """Emit a binary operator, for operands of one class each."""
    if is_real_number(left) and is_real_number(right):
        known = folding.folded(b, python_operator(name), [left, right])
        if known and is_real_number(known):  # A power can be complex.
            return known
        return _on_numbers(b, name, left, right)

    attempts = _attempts_for(name, left, right)
    if in_place and methods.special(left, f"__i{name}__"):
        in_place_attempt = Attempt(left, f"__i{name}__", right)
        if class_of(left) in (list, collections.deque):
            attempts.append(in_place_attempt)  # Their `+=` comes after the other's `__radd__`.
        else:
            attempts.insert(0, in_place_attempt)
    elif not any(attempt.is_written() for attempt in attempts):
        are_known = left.is_const_or_symbol and right.is_const_or_symbol
        if are_known or (name == "mod" and left.is_const):  # The latter may be `"%d" % n`.
            if known := folding.tabulated(b, python_operator(name), [left, right]):
                return known
    return try_methods(b, attempts, lambda: _on_builtins(b, name, left, right))


def _attempts_for(name: str, left: Value, right: Value) -> list[Attempt]:
    """Return the methods behind a binary operator, in the order in which Python tries them."""
    forward = Attempt(left, f"__{name}__", right)
    reflected = Attempt(right, f"__r{name}__", left)
    left_cls, right_cls = class_of(left), class_of(right)
    if left_cls is right_cls:
        return [forward]
    if issubclass(right_cls, left_cls):  # A subclass goes first, if it overrides the method.
        inherited = record_classes.find(left_cls, reflected.method)
        if record_classes.find(right_cls, reflected.method) is not inherited:
            return [reflected, forward]
    is_formatting = name == "mod" and issubclass(left_cls, str)
    is_accepted = is_formatting or accepts_number(left_cls, right_cls)
    if is_accepted and hasattr(left_cls, forward.method) and not forward.is_written():
        return [forward]  # Python's own method answers, so the other operand is never asked.
    return [forward, reflected]


def accepts_number(cls: type, other: type) -> bool:
    """Do the builtin methods of an int or float of this class accept the other as an operand?"""
    if issubclass(cls, float):
        return issubclass(other, int | float)
    return issubclass(cls, int) and issubclass(other, int)


def try_methods(b: Builder, attempts: list[Attempt], otherwise: flow.Arm) -> Value:
    """Call each method that has source, until one doesn't answer `NotImplemented`."""
    if not attempts:
        return otherwise() or NONE
    first = attempts[0]
    method = methods.special(first.receiver, first.method)
    answer = b.call(method, [first.argument]) if method else const(NotImplemented)

    def go_on(one: Value) -> Value:
        return try_methods(b, attempts[1:], otherwise) if one.holds(NotImplemented) else one

    return dispatch.by_class(b, answer, go_on)


def _on_builtins(b: Builder, name: str, left: Value, right: Value) -> Value:
    """Emit an operator that no method with source has answered, such as `+` on two tuples."""
    unwrapped = [symbols.unwrap_enum(b, left), symbols.unwrap_enum(b, right)]
    if unwrapped != [left, right]:
        if issubclass(class_of(left), enum.Flag) or issubclass(class_of(right), enum.Flag):
            raise b.refusal("this use of a Flag can't be compiled")
        return binary(b, name, *unwrapped)
    if name == "add":
        base = sequence_class(left)
        if base and base is sequence_class(right):
            return sequences.joined(b, base, [left, right])
    if name == "mul":
        for items, times in [(left, right), (right, left)]:
            base = sequence_class(items)
            if base and class_of(times) in (int, bool):
                return sequences.repeated(b, base, items, times)
    if name == "mod" and class_of(left) is str:
        return formatting.percent(b, left, right)
    for value, method in [(left, f"__{name}__"), (right, f"__r{name}__")]:
        cls = class_of(value)
        if cls.__module__ != "builtins" and hasattr(cls, method) and not sequence_class(value):
            raise b.refusal(f"this operator on a {cls.__name__} can't be compiled")
    folding.fail_for_classes(b, python_operator(name), class_of(left), class_of(right))


def _on_numbers(b: Builder, name: str, left: Value, right: Value) -> Value:
    """Emit a binary operator on ints, bools and floats."""
    if name == "truediv":
        return floats.arithmetic(b, name, left, right)
    if floats.is_float(left) or floats.is_float(right):
        return _on_floats(b, name, left, right)
    if name in ("add", "sub", "mul"):
        return int_arithmetic.arithmetic(b, name, left, right)
    if name in ("and", "or", "xor"):
        return int_arithmetic.bitwise(b, name, left, right)
    if name in ("floordiv", "mod"):
        return int_division.divide(b, name, left, right)
    if name == "lshift":
        return int_arithmetic.shift_left(b, left, right)
    if name == "rshift":
        return int_arithmetic.shift_right(b, left, right)
    if name == "pow":
        return _int_power(b, left, right)
    b.fail(TypeError)


def _on_floats(b: Builder, name: str, left: Value, right: Value) -> Value:
    if name in ("add", "sub", "mul"):
        return floats.arithmetic(b, name, left, right)
    if name not in library_numbers.FLOAT_OPERATORS:
        b.fail(TypeError)
    return b.call_library(library_numbers.FLOAT_OPERATORS[name], left, right)


def _int_power(b: Builder, base: Value, exponent: Value) -> Value:
    """Emit `**` on ints. The powers of a small constant, as in `3 ** cell`, come from a table."""
    bounds = integers.as_int(b, exponent).type
    has_small_base = base.is_const and abs(base.constant) < _POWER_TABLE_MAX_BASE
    if has_small_base and bounds.within(_POWER_TABLE_EXPONENTS):
        if (base.constant**bounds.high).bit_length() < b.program.widths.bits:
            return folding.tabulated(b, operator.pow, [base, exponent]) or NONE
    return b.call_library(library_numbers.int_power, base, exponent)


def unary(b: Builder, name: str, operand: Value) -> Value:
    """Emit `neg`, `pos`, `invert` or `abs`."""
    return dispatch.by_class(b, operand, lambda one: _unary(b, name, one))


def _unary(b: Builder, name: str, value: Value) -> Value:
    if method := methods.special(value, f"__{name}__"):
        return b.call(method, [])
    if value.is_const_or_symbol:
        if known := folding.tabulated(b, python_operator(name), [value]):
            return known
    if class_of(value) in (int, bool):
        return _unary_on_int(b, name, value)
    if class_of(value) is float and name != "invert":
        return _unary_on_float(b, name, value)
    unwrapped = symbols.unwrap_enum(b, value)
    if unwrapped is not value:
        return unary(b, name, unwrapped)
    folding.fail_for_classes(b, python_operator(name), class_of(value))


def _unary_on_int(b: Builder, name: str, value: Value) -> Value:
    if name == "neg":
        return int_arithmetic.arithmetic(b, "sub", const(0), value)
    if name == "abs":
        return int_arithmetic.absolute(b, value)
    if name == "invert":
        return int_arithmetic.invert(b, value)
    return integers.as_int(b, value)


def _unary_on_float(b: Builder, name: str, value: Value) -> Value:
    if name == "neg":
        return Value(value.type, b.emit(f"fneg double {value.register}"))
    if name == "abs":
        return floats.call_c_function(b, "fabs", value)
    return value
