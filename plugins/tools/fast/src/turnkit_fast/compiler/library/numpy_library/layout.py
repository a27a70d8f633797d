"""How an array sees its items: making arrays, going through them, and broadcasting.

The number of axes is known while compiling. So a function that recurses over a shape is inlined,
and becomes one loop for each axis.
"""

from collections.abc import Iterator
from typing import Any

import numpy

from turnkit_fast.compiler.frontend.foreign_values import strides_of
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.numpy_library import numbers
from turnkit_fast.compiler.library.primitives import is_array, record, rolled, stop

Shape = tuple[int, ...]
_SEQUENCES: Any = (list, tuple, range)


def new(items: Any, shape: Shape, cls: Any, lies_as_in_numpy: bool = True) -> Any:
    """Return an array of these items, row by row. With no axis, return the one number.

    numpy lays some results out column by column. `lies_as_in_numpy` is false if it may have.
    """
    if not shape:
        return numbers.boxed(cls, items[0])
    is_sure = lies_as_in_numpy or len(shape) == 1
    return record(numpy.ndarray, items, 0, shape, strides_of(shape), cls, is_sure)


def view(array: Any, start: int, shape: Shape, strides: Shape) -> Any:
    """Return another way to see the same items. With no axis, return the one number."""
    if not shape:
        return numbers.boxed(array._item_class, array._items[start])
    is_sure = array._lies_as_in_numpy
    return record(numpy.ndarray, array._items, start, shape, strides, array._item_class, is_sure)


def size(shape: Shape) -> int:
    return shape[0] * size(shape[1:]) if shape else 1


def is_row_by_row(array: Any) -> bool:
    """Return whether the items surely lie one after another, both here and in numpy."""
    return bool(array._lies_as_in_numpy and array._strides == strides_of(array.shape))


def places(start: int, shape: Shape, strides: Shape) -> Iterator[int]:
    """Yield the place of each item, row by row."""
    if not shape:
        yield start
    else:
        for index in rolled(shape[0]):
            yield from places(start + index * strides[0], shape[1:], strides[1:])


def values(array: Any) -> Any:
    """Return a new list of an array's items, as Python's numbers."""
    return [array._items[place] for place in places(array._start, array.shape, array._strides)]


def stretched_values(array: Any, shape: Shape) -> Any:
    """Return the `values` of an array that is broadcast to this shape."""
    extra = len(shape) - len(array.shape)
    if extra < 0:
        stop("numpy's arrays have shapes that don't fit")
    strides = (0,) * extra + _stretched_strides(array.shape, array._strides, shape[extra:])
    return [array._items[place] for place in places(array._start, shape, strides)]


def _stretched_strides(shape: Shape, strides: Shape, wanted: Shape) -> Shape:
    if not shape:
        return ()
    if shape[0] != wanted[0] and shape[0] != 1:
        stop("numpy's arrays have shapes that don't fit")
    stride = strides[0] if shape[0] == wanted[0] else 0
    return (stride,) + _stretched_strides(shape[1:], strides[1:], wanted[1:])


def common_shape(one: Shape, other: Shape) -> Shape:
    """Return the shape that two are broadcast to, provided that they fit."""
    if not one or not other:
        return one + other
    return common_shape(one[:-1], other[:-1]) + (other[-1] if one[-1] == 1 else one[-1],)


def as_shape(shape: Any) -> Shape:
    """Return an int, or a tuple of them, as a tuple of Python's ints."""
    if not isinstance(shape, tuple):
        return (numbers.bare(shape),)
    if not primitives.is_constant(len(shape)):
        primitives.refuse("a numpy array whose number of axes varies")
    return (numbers.bare(shape[0]),) + as_shape(shape[1:]) if shape else ()


def axis_of(array: Any, axis: Any) -> int:
    """Return an axis as a number from 0 on."""
    if not primitives.is_constant(axis):
        primitives.refuse("an axis that varies")
    if not -len(array.shape) <= axis < len(array.shape):
        stop("a numpy array lacks that axis")
    return int(axis % len(array.shape))


def as_array(value: Any, dtype: Any = None) -> Any:
    """Return an array as it is, or else a new one of the numbers in some nested sequences."""
    if is_array(value):
        return value
    shape = _nested_shape(value)
    first = _first_number(value)
    cls = numbers.class_for(numbers.class_of(first) if dtype is None else dtype)
    items = []
    for number in _nested_numbers(value, shape):
        if dtype is None and type(number) is not type(first):
            stop("an array of numbers of several classes can't be compiled; give it a dtype")
        items.append(numbers.cast(cls, primitives.for_each_class(numbers.bare, number)))
    return record(numpy.ndarray, items, 0, shape, strides_of(shape), cls, True)


def is_nested(value: Any) -> bool:
    """Return whether a value is an array, or a sequence that numpy would make one of."""
    return is_array(value) or isinstance(value, _SEQUENCES)


def _nested_shape(value: Any) -> Shape:
    if is_array(value):
        return value.shape  # type: ignore[no-any-return]
    if not is_nested(value):
        return ()
    if not value:
        stop("a numpy array of an empty list can't be compiled")
    return (len(value),) + primitives.for_each_class(_nested_shape, value[0])  # type: ignore[no-any-return]


def _first_number(value: Any) -> Any:
    if is_array(value):
        return numbers.boxed(value._item_class, numbers.cast(value._item_class, 0))
    return primitives.for_each_class(_first_number, value[0]) if is_nested(value) else value


def _nested_numbers(value: Any, shape: Shape) -> Iterator[Any]:
    if not shape:
        yield value
    else:
        if not is_nested(value) or len(value) != shape[0]:
            stop("the rows of a numpy array differ in their lengths")
        for index in rolled(shape[0]):
            yield from _nested_numbers(value[index], shape[1:])


def as_stored(array: Any) -> Any:
    """Return the array as a position stores it, and as `foreign_values` takes one apart."""
    items, shape = tuple(values(array)), array.shape
    return record(numpy.ndarray, items, 0, shape, strides_of(shape), array._item_class, False)
