"""The functions that rearrange an array. Most give another way to see the same items."""

from typing import Any

import numpy
from numpy.lib import stride_tricks

from turnkit_fast.compiler.frontend.foreign_values import strides_of
from turnkit_fast.compiler.library import builtins, primitives
from turnkit_fast.compiler.library.numpy_library import layout, numbers
from turnkit_fast.compiler.library.numpy_library.layout import Shape, as_array, view
from turnkit_fast.compiler.library.primitives import stop
from turnkit_fast.compiler.library.registry import implements


def _replaced(items: Shape, axis: int, item: int) -> Shape:
    return items[:axis] + (item,) + items[axis + 1 :]


@implements(numpy.reshape)
def reshape(a: Any, shape: Any, /) -> Any:
    """Return the same items in another shape. One of its lengths may be -1, for what is left."""
    array, given = as_array(a), layout.as_shape(shape)
    count = layout.size(array.shape)
    known = layout.size(given)
    if known == 0 or given.count(-1) > 1 or min(given) < -1:
        stop("this shape of a numpy array can't be compiled")
    wanted = _filled_in(given, count // abs(known))
    if layout.size(wanted) != count:
        raise ValueError
    if layout.is_row_by_row(array):
        return view(array, array._start, wanted, strides_of(wanted))
    # numpy may have made a view or a copy. That can't be told as long as neither is changed.
    items = layout.values(array)
    builtins.freeze(array._items)
    builtins.freeze(items)
    return layout.new(items, wanted, array._item_class, lies_as_in_numpy=False)


def _filled_in(shape: Shape, rest: int) -> Shape:
    return (rest if shape[0] == -1 else shape[0],) + _filled_in(shape[1:], rest) if shape else ()


@implements(numpy.ravel)
def ravel(a: Any) -> Any:
    return reshape(a, -1)


@implements(numpy.transpose)
def transpose(a: Any) -> Any:
    array = as_array(a)
    return view(array, array._start, array.shape[::-1], array._strides[::-1])


def with_last_axis(array: Any) -> Any:
    """Return the array with one more axis, of length 1."""
    return view(array, array._start, array.shape + (1,), array._strides + (0,))


@implements(numpy.flip)
def flip(m: Any, axis: Any = None) -> Any:
    """Return the array reversed along one axis, or along all."""
    array = as_array(m)
    if axis is None:
        return _flipped_from(array, 0)
    along = layout.axis_of(array, axis)
    stride = array._strides[along]
    start = array._start + (array.shape[along] - 1) * stride
    return view(array, start, array.shape, _replaced(array._strides, along, -stride))


def _flipped_from(array: Any, axis: int) -> Any:
    return array if axis == len(array.shape) else _flipped_from(flip(array, axis), axis + 1)


@implements(numpy.flipud)
def flipud(m: Any) -> Any:
    return flip(m, 0)


@implements(numpy.fliplr)
def fliplr(m: Any) -> Any:
    return flip(m, 1)


@implements(numpy.rot90)
def rot90(m: Any, k: int = 1) -> Any:
    """Return a matrix that is turned to the left, k times."""
    array = _matrix(m)
    if k % 4 == 0:
        return view(array, array._start, array.shape, array._strides)
    if k % 4 == 2:
        return flip(array)
    return transpose(flip(array, 1)) if k % 4 == 1 else flip(transpose(array), 1)


def _matrix(value: Any) -> Any:
    array = as_array(value)
    if len(array.shape) != 2:
        primitives.refuse("this function of a numpy array that has not just two axes")
    return array


@implements(numpy.diagonal)
def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    """Return the diagonals across two axes. They lie along a new last axis."""
    array = as_array(a)
    one, other = layout.axis_of(array, axis1), layout.axis_of(array, axis2)
    if one == other:
        raise ValueError
    down, right = array._strides[one], array._strides[other]
    row, column = max(0, -offset), max(0, offset)
    length = max(0, min(array.shape[one] - row, array.shape[other] - column))
    shape = _without(array.shape, one, other) + (length,)
    strides = _without(array._strides, one, other) + (down + right,)
    return view(array, array._start + row * down + column * right, shape, strides)


def _without(items: Shape, one: int, other: int) -> Shape:
    first, last = min(one, other), max(one, other)
    return items[:first] + items[first + 1 : last] + items[last + 1 :]


@implements(numpy.diag)
def diag(v: Any, k: int = 0) -> Any:
    return diagonal(_matrix(v), k)


@implements(stride_tricks.sliding_window_view)
def sliding_window_view(x: Any, window_shape: Any, axis: Any = None) -> Any:
    """Return each window of this shape. The windows' own axes come last."""
    array, window = as_array(x), layout.as_shape(window_shape)
    axes = tuple(range(len(array.shape))) if axis is None else layout.as_shape(axis)
    if len(axes) != len(window):
        raise ValueError
    return _with_windows(array, window, axes, array)


def _with_windows(array: Any, window: Shape, axes: Any, original: Any) -> Any:
    if not window:
        return array
    axis = layout.axis_of(original, axes[0])
    if not 0 <= window[0] <= array.shape[axis]:
        raise ValueError
    shape = _replaced(array.shape, axis, array.shape[axis] - window[0] + 1) + window[:1]
    longer = view(array, array._start, shape, array._strides + (array._strides[axis],))
    return _with_windows(longer, window[1:], axes[1:], original)


@implements(numpy.roll)
def roll(a: Any, shift: int, axis: Any = None) -> Any:
    """Return a copy whose items have moved along an axis. Those at the end come round."""
    array = as_array(a)
    items = layout.values(array)
    along = 0 if axis is None else layout.axis_of(array, axis)
    step = 1 if axis is None else layout.size(array.shape[along + 1 :])
    block = len(items) if axis is None else step * array.shape[along]
    rolled = [
        items[place - place % block + (place - shift * step) % block] for place in range(len(items))
    ]
    return layout.new(rolled, array.shape, array._item_class, layout.is_row_by_row(array))


@implements(numpy.concatenate)
def concatenate(arrays: Any, /) -> Any:
    """Return the rows of all these arrays, which must be of one type, as one array."""
    first = as_array(arrays[0])
    items, length = [], 0
    for each in arrays:
        array = as_array(each)
        if array._item_class is not first._item_class or array.shape[1:] != first.shape[1:]:
            stop("joining numpy arrays of different types or shapes can't be compiled")
        items += [numbers.cast(first._item_class, item) for item in layout.values(array)]
        length += array.shape[0]
    return layout.new(items, (length,) + first.shape[1:], first._item_class, False)


@implements(numpy.stack)
def stack(arrays: Any) -> Any:
    """Return one array that has each of these as a row."""
    array = as_array(list(arrays))
    return layout.new(array._items, array.shape, array._item_class, lies_as_in_numpy=False)
