"""Arithmetic operators, indexing and slicing, on values of any class."""

from __future__ import annotations

import collections
import operator
from collections.abc import Callable
from typing import Any

from turnkit_fast.compiler.codegen import (
    floats,
    flow,
    folding,
    integers,
    memory,
    methods,
    sequences,
    symbols,
)
from turnkit_fast.compiler.codegen.symbols import base_class, is_number
from turnkit_fast.compiler.errors import SIDE_EFFECT
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import numbers, ranges
from turnkit_fast.compiler.library.sequences import set_slice
from turnkit_fast.compiler.semantics import formatting, structs
from turnkit_fast.compiler.typesystem.types import Array, Int, Symbol


def python_operator(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = getattr(operator, f"{name}_" if name in ("and", "or") else name)
    return function


def binary(b: Builder, name: str, left: Value, right: Value, *, in_place: bool = False) -> Value:
    return symbols.by_classes(b, [left, right], lambda x, y: _binary(b, name, x, y, in_place))


def _binary(b: Builder, name: str, left: Value, right: Value, in_place: bool) -> Value:
    if symbols.is_number(left) and symbols.is_number(right):
        known = folding.folded(b, python_operator(name), [left, right])
        return known if known and is_number(known) else _arithmetic(b, name, left, right)
    attempts = _methods_for(name, left, right)
    if in_place and methods.special(b, left, f"__i{name}__"):
        # A list's `+=` is tried only after the other operand's `__radd__`.
        is_last = symbols.class_of(left) in (list, collections.deque)
        attempts.insert(len(attempts) if is_last else 0, (left, f"__i{name}__", right))
    elif not any(record_classes.written(symbols.class_of(v), method) for v, method, _ in attempts):
        is_finite = all(v.is_const or isinstance(v.type, Symbol) for v in (left, right))
        if is_finite or (name == "mod" and left.is_const):
            if known := folding.tabulated(b, python_operator(name), [left, right]):
                return known
    return by_methods(b, attempts, lambda: _on_builtins(b, name, left, right))


def _methods_for(name: str, left: Value, right: Value) -> list[tuple[Value, str, Value]]:
    """The methods behind a binary operator, in the order in which Python tries them."""
    forward, reflected = (left, f"__{name}__", right), (right, f"__r{name}__", left)
    mine, theirs = symbols.class_of(left), symbols.class_of(right)
    if mine is theirs:
        return [forward]
    is_overridden = record_classes.find(theirs, reflected[1]) is not record_classes.find(
        mine, reflected[1]
    )
    if issubclass(theirs, mine) and is_overridden:
        return [reflected, forward]
    is_answered = takes_as_number(mine, theirs) or (name == "mod" and issubclass(mine, str))
    if is_answered and not record_classes.written(mine, forward[1]) and hasattr(mine, forward[1]):
        return [forward]  # Python's own method answers, so the other's is never asked.
    return [forward, reflected]


def takes_as_number(cls: type, other: type) -> bool:
    """Do the builtin methods of an int or float of this class accept the other as an operand?"""
    if issubclass(cls, float):
        return issubclass(other, int | float)
    return issubclass(cls, int) and issubclass(other, int)


def by_methods(b: Builder, attempts: list[tuple[Value, str, Value]], otherwise: flow.Arm) -> Value:
    """Try each `(receiver, name, argument)` until one doesn't answer `NotImplemented`."""
    if not attempts:
        return otherwise() or NONE
    receiver, name, argument = attempts[0]
    method = methods.special(b, receiver, name)
    answer = const(NotImplemented) if method is None else b.call(method, [argument])

    def go_on(one: Value) -> Value:
        return by_methods(b, attempts[1:], otherwise) if one.holds(NotImplemented) else one

    return symbols.by_class(b, answer, go_on)


def _on_builtins(b: Builder, name: str, left: Value, right: Value) -> Value:
    bare = [symbols.demoted(b, left), symbols.demoted(b, right)]
    if bare != [left, right]:
        if any(record_classes.is_flag(symbols.class_of(value)) for value in (left, right)):
            raise b.refusal("this use of a Flag can't be compiled")
        return binary(b, name, *bare)
    cls = symbols.base_class(left)
    if name == "add" and cls and cls is symbols.base_class(right):
        return sequences.joined(b, cls, [left, right])
    if name == "mul":
        for items, times in [(left, right), (right, left)]:
            if (cls := base_class(items)) and symbols.class_of(times) in (int, bool):
                return sequences.repeated(b, cls, items, times)
    if name == "mod" and symbols.class_of(left) is str:
        return formatting.percent(b, left, right)
    for value, method in [(left, f"__{name}__"), (right, f"__r{name}__")]:
        cls = symbols.class_of(value)
        if cls.__module__ != "builtins" and hasattr(cls, method) and not symbols.base_class(value):
            raise b.refusal(f"this operator on a {cls.__name__} can't be compiled")
    folding.fail_for_class(b, python_operator(name), *map(symbols.class_of, (left, right)))


def _arithmetic(b: Builder, name: str, left: Value, right: Value) -> Value:
    has_float = floats.is_float(left) or floats.is_float(right)
    if name == "truediv" or (has_float and name in ("add", "sub", "mul")):
        return floats.arithmetic(b, name, left, right)
    if has_float:
        function = numbers.FLOAT_OPERATORS.get(name) or b.fail(TypeError)
        return b.call_library(function, left, right)
    if name in ("add", "sub", "mul"):
        return integers.arithmetic(b, name, left, right)
    if name in ("and", "or", "xor"):
        return integers.bitwise(b, name, left, right)
    if name in ("floordiv", "mod"):
        return integers.divide(b, name, left, right)
    if name in ("lshift", "rshift"):
        return (integers.shift_left if name == "lshift" else integers.shift_right)(b, left, right)
    if name != "pow":
        b.fail(TypeError)
    exponent = integers.as_int(b, right).type
    if left.is_const and exponent.within(Int(0, 63)) and abs(left.constant) < 2**16:
        if (left.constant**exponent.high).bit_length() < b.program.widths.bits:
            return folding.tabulated(b, operator.pow, [left, right]) or NONE
    return b.call_library(numbers.int_power, left, right)


def unary(b: Builder, name: str, operand: Value) -> Value:
    """`neg`, `pos`, `invert` or `abs`."""

    def apply(value: Value) -> Value:
        if method := methods.special(b, value, f"__{name}__"):
            return b.call(method, [])
        if value.is_const or isinstance(value.type, Symbol):
            if known := folding.tabulated(b, python_operator(name), [value]):
                return known
        if not symbols.is_number(value) or (floats.is_float(value) and name == "invert"):
            if (bare := symbols.demoted(b, value)) is not value:
                return unary(b, name, bare)
            folding.fail_for_class(b, python_operator(name), symbols.class_of(value))
        if name == "pos":
            return value if floats.is_float(value) else integers.as_int(b, value)
        if floats.is_float(value):
            if name == "abs":
                return floats.function(b, "fabs", value)
            return Value(value.type, b.emit(f"fneg double {value.register}"))
        if name == "neg":
            return integers.arithmetic(b, "sub", const(0), value)
        return (integers.absolute if name == "abs" else integers.invert)(b, value)

    return symbols.by_class(b, operand, apply)


def as_index(b: Builder, value: Value) -> Value:
    value = symbols.demoted(b, value)
    if method := methods.special(b, value, "__index__"):
        return b.call(method, [])
    if symbols.class_of(value) not in (int, bool):
        b.fail(TypeError)
    return value


def get_item(b: Builder, container: Value, index: Value) -> Value:
    if container.is_const and type(container.constant) is dict:
        if known := folding.tabulated(b, operator.getitem, [container, index], picks=True):
            return known
    return symbols.by_class(b, container, lambda one: _get_item(b, one, index))


def _is_slice(value: Value) -> bool:
    return not symbols.is_mixed(value) and symbols.class_of(value) is slice


def _get_item(b: Builder, container: Value, index: Value) -> Value:
    cls = symbols.class_of(container)
    if _is_slice(index):
        return get_slice(b, container, *memory.fields(b, index))
    if method := methods.special(b, container, "__getitem__"):
        return b.call(method, [index])
    if container.is_const or isinstance(container.type, Symbol):
        is_plain = base_class(container) is None or not isinstance(index.type, Int)
        if is_plain and (
            known := folding.tabulated(b, operator.getitem, [container, index], picks=True)
        ):
            return known
    if isinstance(container.type, Array):
        return structs.get_item(b, container, index)
    if base_class(container):
        items = symbols.demoted(b, container)

        def item_at(place: Value) -> Value:
            if symbols.class_of(place) in (type(None), float, str, tuple):
                classes = map(symbols.class_of, (items, place))
                folding.fail_for_class(b, operator.getitem, *classes)
            return sequences.get_item(b, items, as_index(b, place))

        return symbols.by_class(b, index, item_at)
    if hasattr(cls, "__getitem__"):
        raise b.refusal(f"indexing a {cls.__name__} can't be compiled")
    folding.fail_for_class(b, operator.itemgetter(0), cls)


def get_slice(b: Builder, container: Value, start: Value, stop: Value, step: Value) -> Value:
    def cut(items: Any, *bounds: Any) -> Any:
        return items[slice(*bounds)]

    def apply(items: Value, *bounds: Value) -> Value:
        cls, owner = base_class(items), symbols.class_of(items)
        if record_classes.written(owner, "__getitem__") or not (cls or owner is range):
            if not hasattr(owner, "__getitem__"):
                b.fail(TypeError)
            raise b.refusal(f"slicing a {owner.__name__} can't be compiled")
        is_known = items.is_const or isinstance(items.type, Symbol)
        if is_known and all(bound.is_const for bound in bounds):
            if known := folding.tabulated(b, cut, [items, *bounds]):
                return known
        bounds = tuple(each if each.holds(None) else as_index(b, each) for each in bounds)
        if cls is None:
            return b.call_library(ranges.sliced, items, *bounds)
        items = symbols.demoted(b, items)
        span = b.call_library(ranges.span, sequences.length(b, items), *bounds)
        return sequences.gathered(b, cls, items, *sequences.unpack(b, span, 3, TypeError))

    return symbols.by_classes(b, [container, start, stop, step], apply)


def set_item(b: Builder, container: Value, index: Value, item: Value) -> None:
    def apply(one: Value) -> None:
        if isinstance(one.type, Array):
            structs.set_item(b, one, index, item)
        elif _is_slice(index):
            b.call_library(set_slice, one, *memory.fields(b, index), item)
        elif symbols.class_of(one) is list:
            symbols.by_class(
                b, index, lambda i: sequences.set_list_item(b, one, as_index(b, i), item)
            )
        else:
            _change(b, one, "__setitem__", [index, item])

    symbols.by_class(b, container, apply)


def delete_item(b: Builder, container: Value, index: Value) -> None:
    symbols.by_class(b, container, lambda one: _change(b, one, "__delitem__", [index]))


def _change(b: Builder, container: Value, name: str, arguments: list[Value]) -> None:
    """Call a special method that changes the container."""
    cls = symbols.class_of(container)
    if not hasattr(cls, name):
        b.fail(TypeError)
    if container.is_const:
        raise b.refusal(SIDE_EFFECT)
    if (method := methods.special(b, container, name)) is None:
        raise b.refusal(f"changing a {cls.__name__} can't be compiled")
    b.call(method, arguments)
