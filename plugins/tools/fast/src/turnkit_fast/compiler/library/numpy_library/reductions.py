"""The functions that reduce an array, or each of its lines along one axis, to a number."""

import operator
from typing import Any

import numpy

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.numpy_library import asking, layout, numbers, operators, views
from turnkit_fast.compiler.library.registry import implements, uncatchable

_LARGEST_EXACT = 2.0**30
"""Whole floats of up to this size have the same sum in every order."""


@uncatchable
def _reduced(original: Any, reduce: Any, value: Any, axis: Any) -> Any:
    """Return what numpy's `original` gives. `reduce` turns a list of items into one."""
    array = layout.as_array(value)
    cls = numbers.class_of_result(original, array._item_class)
    if original is numpy.sum and asking.is_needed_for(cls) and not isinstance(axis, tuple):
        if asking.is_as_in_numpy(array):
            return _by_numpy(original, array, axis)
    if axis is None:
        result = reduce(layout.values(array))
        return result if cls is int else numbers.boxed(cls, numbers.cast(cls, result))
    if cls is int:
        cls = numpy.int64
    axes = (axis,) if not isinstance(axis, tuple) else axis
    kept_shape, kept_strides, shape, strides = _split(array, _from_zero(array, axes), 0)
    items = []
    for start in layout.places(array._start, kept_shape, kept_strides):
        line = [array._items[place] for place in layout.places(start, shape, strides)]
        items.append(numbers.cast(cls, reduce(line)))
    return layout.new(items, kept_shape, cls, layout.is_row_by_row(array))


def _by_numpy(original: Any, array: Any, axis: Any) -> Any:
    """Return what numpy itself gives for a reduction."""
    if axis is None:
        return asking.answer(original, (array,), ())
    along = layout.axis_of(array, axis)
    return asking.answer(original, (array,), array.shape[:along] + array.shape[along + 1 :], along)


@implements(numpy.mean)
def mean(a: Any, axis: Any = None) -> Any:
    array = asking.checked(numpy.mean, a)
    if (
        array._item_class is not numpy.float64
        and max(map(abs, layout.values(array))) > _LARGEST_EXACT
    ):
        primitives.stop("the mean of such large ints can't be compiled")
    return _by_numpy(numpy.mean, array, axis)


def _from_zero(array: Any, axes: Any) -> Any:
    return (layout.axis_of(array, axes[0]),) + _from_zero(array, axes[1:]) if axes else ()


def _split(array: Any, axes: Any, axis: int) -> Any:
    """Return the shape and strides of the axes that stay, and of the others, from one axis on."""
    if axis == len(array.shape):
        return (), (), (), ()
    kept_shape, kept_strides, shape, strides = _split(array, axes, axis + 1)
    length, stride = (array.shape[axis],), (array._strides[axis],)
    if axis in axes:
        return kept_shape, kept_strides, length + shape, stride + strides
    return length + kept_shape, stride + kept_strides, shape, strides


def _sum(items: Any) -> Any:
    total = 0
    for item in items:
        if isinstance(item, float) and not (item.is_integer() and abs(item) <= _LARGEST_EXACT):
            primitives.stop("numpy adds fractions in an order of its own; add them in a loop")
        total += int(item)
    return total


def _implement(reduce: Any, *originals: Any) -> Any:
    """Implement one of numpy's reductions, and return it for use as a method too."""

    @implements(*originals)
    def reduction(a: Any, axis: Any = None) -> Any:
        return _reduced(originals[0], reduce, a, axis)

    return reduction


sum_ = _implement(_sum, numpy.sum)
any_ = _implement(any, numpy.any)
all_ = _implement(all, numpy.all)
max_ = _implement(max, numpy.max, numpy.amax)
min_ = _implement(min, numpy.min, numpy.amin)
argmax = _implement(lambda items: items.index(max(items)), numpy.argmax)
argmin = _implement(lambda items: items.index(min(items)), numpy.argmin)
count_nonzero = _implement(lambda items: len(items) - items.count(0), numpy.count_nonzero)


@implements(numpy.trace)
def trace(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    return sum_(views.diagonal(a, offset, axis1, axis2), axis=-1)


@implements(numpy.dot)
def dot(a: Any, b: Any, /) -> Any:
    return _product(numpy.dot, a, b)


@implements(numpy.matmul)
def matmul(a: Any, b: Any, /) -> Any:
    return _product(numpy.matmul, a, b)


def _product(original: Any, a: Any, b: Any) -> Any:
    """Return the product of two vectors or matrices."""
    left, right = layout.as_array(a), layout.as_array(b)
    if not (1 <= len(left.shape) <= 2 and 1 <= len(right.shape) <= 2):
        primitives.refuse("this product of numpy's arrays")
    if left.shape[-1] != right.shape[0]:
        raise ValueError
    if asking.is_needed_for(numbers.class_of_result(original, left._item_class, right._item_class)):
        if asking.is_as_in_numpy(left) and asking.is_as_in_numpy(right):
            return asking.answer(original, (left, right), left.shape[:-1] + right.shape[1:])
    if len(right.shape) == 1:
        products = operators.applied(operator.mul, left, right)
        sums = sum_(products, axis=-1)
    else:
        products = operators.applied(operator.mul, views.with_last_axis(left), right)
        sums = sum_(products, axis=-2)
    cls, result = products._item_class, layout.as_array(sums)
    items = [numbers.cast(cls, item) for item in layout.values(result)]
    return layout.new(items, result.shape, cls, lies_as_in_numpy=False)
