"""The operators, which work item by item on numpy's arrays and on its numbers."""

import operator
from typing import Any

import numpy

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.numpy_library import indexing, layout, numbers
from turnkit_fast.compiler.library.numpy_library.numbers import bare, cast, class_of_result
from turnkit_fast.compiler.library.primitives import NOTHING, is_array, stop
from turnkit_fast.compiler.library.registry import implements, methods_for

_ARITHMETIC = (
    *("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"),
    *("and", "or", "xor", "lshift", "rshift"),
)


def _operand(value: Any) -> Any:
    return layout.as_array(value) if layout.is_nested(value) else value


def _class(operand: Any) -> Any:
    return operand._item_class if is_array(operand) else numbers.class_of(operand)


def _shape(operand: Any) -> Any:
    return operand.shape if is_array(operand) else ()


def _is_row_by_row(operand: Any) -> bool:
    return not is_array(operand) or layout.is_row_by_row(operand)


def _combined(combine: Any, cls: Any, x: Any, y: Any) -> Any:
    """Return the array, or the number, of `combine` on the items of two operands."""
    if not (is_array(x) or is_array(y)):
        return numbers.boxed(cls, combine(bare(x), bare(y)))
    shape = layout.common_shape(_shape(x), _shape(y))
    if not is_array(y):
        items = [combine(item, bare(y)) for item in layout.values(x)]
    elif not is_array(x):
        items = [combine(bare(x), item) for item in layout.values(y)]
    else:
        lefts, rights = layout.stretched_values(x, shape), layout.stretched_values(y, shape)
        items = [combine(lefts[place], rights[place]) for place in range(len(lefts))]
    return layout.new(items, shape, cls, _is_row_by_row(x) and _is_row_by_row(y))


def applied(function: Any, left: Any, right: Any) -> Any:
    """Return `function(left, right)` for an operator, of which one operand is numpy's."""
    has_array = is_array(left) or is_array(right)
    if not has_array and not (numbers.is_number(left) and numbers.is_number(right)):
        other = right if numbers.is_number(left) else left
        if function not in (operator.eq, operator.ne) or not (other is None or type(other) is str):
            stop("one of numpy's numbers meets something that is no number")
        return function is operator.ne
    x, y = _operand(left), _operand(right)
    cls = class_of_result(function, _class(x), _class(y))
    return _combined(lambda p, q: numbers.computed(function, cls, p, q), cls, x, y)


def _mapped(function: Any, compute: Any, value: Any) -> Any:
    """Return what one of numpy's functions of one argument gives. `compute` does one item."""
    x = layout.as_array(value)
    cls = class_of_result(function, x._item_class)
    items = [cast(cls, compute(cls, item)) for item in layout.values(x)]
    return layout.new(items, x.shape, cls, layout.is_row_by_row(x))


@implements(numpy.abs)
def absolute(x: Any, /) -> Any:
    return _mapped(numpy.abs, lambda cls, item: abs(item), x)


@implements(numpy.logical_not)
def logical_not(x: Any, /) -> Any:
    return _mapped(numpy.logical_not, lambda cls, item: not item, x)


@implements(numpy.sign)
def sign(x: Any, /) -> Any:
    return _mapped(numpy.sign, lambda cls, item: (item > 0) - (item < 0), x)


def _of_two(original: Any, combine: Any) -> None:
    """Implement one of numpy's functions of two arguments by a function of two items."""

    @implements(original)
    def function(x: Any, y: Any, /) -> Any:
        x, y = _operand(x), _operand(y)
        cls = class_of_result(original, _class(x), _class(y))
        return _combined(lambda p, q: combine(cast(cls, p), cast(cls, q)), cls, x, y)


_of_two(numpy.logical_and, operator.and_)
_of_two(numpy.logical_or, operator.or_)
_of_two(numpy.maximum, max)
_of_two(numpy.minimum, min)


@implements(numpy.where)
def where(condition: Any, x: Any = NOTHING, y: Any = NOTHING, /) -> Any:
    """Return the item of `x` or of `y` for each condition; or without those, `nonzero`."""
    if x is NOTHING:
        return indexing.nonzero(condition)
    cls = class_of_result(numpy.where, numpy.bool, _class(_operand(x)), _class(_operand(y)))
    tests, one, other = layout.as_array(condition), layout.as_array(x), layout.as_array(y)
    shape = layout.common_shape(tests.shape, layout.common_shape(one.shape, other.shape))
    if not shape:
        primitives.refuse("numpy.where() on single numbers")
    ones, others = layout.stretched_values(one, shape), layout.stretched_values(other, shape)
    items = [
        cast(cls, ones[place]) if test else cast(cls, others[place])
        for place, test in enumerate(layout.stretched_values(tests, shape))
    ]
    return layout.new(items, shape, cls, lies_as_in_numpy=False)


@implements(numpy.array_equal)
def array_equal(a1: Any, a2: Any) -> bool:
    one, other = layout.as_array(a1), layout.as_array(a2)
    return bool(one.shape == other.shape and layout.values(one) == layout.values(other))


class Operators:
    """The operators that arrays and numbers have in common. The loop below adds most of them."""

    def __neg__(self) -> Any:
        return _mapped(numpy.negative, lambda cls, item: -item, self)

    def __invert__(self) -> Any:
        return _mapped(numpy.invert, numbers.inverted, self)

    def __abs__(self) -> Any:
        return absolute(self)


class InPlaceOperators(Operators):
    """The operators such as `+=`, which only an array has."""


def _add_operator(name: str) -> None:
    function = getattr(operator, f"__{name}__")

    def in_place(self: Any, other: Any) -> Any:
        result = applied(function, self, other)
        if result._item_class is not self._item_class:
            stop("an operator such as += would change the type of a numpy array")
        indexing.set_item(self, (), result)
        return self

    setattr(Operators, f"__{name}__", lambda self, other: applied(function, self, other))
    if name in _ARITHMETIC:
        setattr(Operators, f"__r{name}__", lambda self, other: applied(function, other, self))
        setattr(InPlaceOperators, f"__i{name}__", in_place)


for _name in (*_ARITHMETIC, "eq", "ne", "lt", "le", "gt", "ge"):
    _add_operator(_name)


@methods_for(*numbers.CLASSES)
class Number(Operators):
    """The methods of one of numpy's numbers."""

    def __bool__(self: Any) -> bool:
        return bool(self._value)

    def __int__(self: Any) -> int:
        return int(self._value)

    def __float__(self: Any) -> float:
        return float(self._value)

    def __format__(self: Any, spec: str) -> str:
        return format(self._value, spec)

    def __index__(self: Any) -> int:
        if type(self._value) is not int:
            raise TypeError
        return self._value

    def item(self: Any) -> Any:
        return self._value
