"""A fast path for `==` and `is` on symbols: compare the numbers that stand for them."""

import enum

from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.types import Const, Symbol


def are_equal(b: Builder, left: Value, right: Value) -> str | None:
    """Return the test `left == right`, or None unless their numbers decide it."""
    if not (left.is_const_or_symbol and right.is_const_or_symbol):
        return None
    with_equality = _classes_with_equality(left) | _classes_with_equality(right)
    if len(with_equality) > 1:  # Values of two classes can be equal, like 1 and True.
        return None
    for cls in with_equality:
        if not issubclass(cls, str | enum.Enum) or record_classes.written(cls, "__eq__"):
            return None
    return _have_same_number(b, left, right)


def are_identical(b: Builder, left: Value, right: Value) -> str | None:
    """Return the test `left is right`, or None unless their numbers decide it."""
    if not (left.is_const_or_symbol and right.is_const_or_symbol):
        return None
    for cls in _classes_with_equality(left) & _classes_with_equality(right):
        if not issubclass(cls, enum.Enum | bool):  # Two equal strings may be two objects.
            return None
    return _have_same_number(b, left, right)


def _choices(value: Value) -> frozenset[Const]:
    return value.type.choices if isinstance(value.type, Symbol) else frozenset([value.type])


def _classes_with_equality(value: Value) -> set[type]:
    classes = value.type.classes if isinstance(value.type, Symbol) else [type(value.constant)]
    return {cls for cls in classes if record_classes.has_equality(cls)}


def _have_same_number(b: Builder, left: Value, right: Value) -> str:
    left_choices, right_choices = _choices(left), _choices(right)
    if left_choices.isdisjoint(right_choices):
        return "false"
    if len(left_choices) == len(right_choices) == 1:
        return "true"
    return b.emit(f"icmp eq i64 {_number(b, left)}, {_number(b, right)}")


def _number(b: Builder, value: Value) -> int | str:
    return b.layout.number(value.type) if value.is_const else value.register
