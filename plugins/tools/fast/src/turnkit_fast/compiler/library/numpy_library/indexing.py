"""Reading and assigning `array[index]`: by ints and slices, by a mask, or by arrays of indices."""

import operator
from typing import Any

import numpy

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.numpy_library import layout, numbers
from turnkit_fast.compiler.library.numpy_library.layout import Shape
from turnkit_fast.compiler.library.primitives import stop
from turnkit_fast.compiler.library.ranges import span
from turnkit_fast.compiler.library.registry import implements, methods_for


def get_item(array: Any, index: Any) -> Any:
    """Return `array[index]`. Ints and slices give a view, and arrays of indices give a copy."""
    parts = _parts(array, index)
    if not _has_arrays(parts):
        start, shape, strides = _window(array.shape, array._strides, parts)
        if not shape and len(parts) > len(array.shape):
            primitives.refuse("a numpy array without axes")
        return layout.view(array, array._start + start, shape, strides)
    places, shape = _picked(array, parts)
    items = [array._items[place] for place in places]
    return layout.new(items, shape, array._item_class, lies_as_in_numpy=False)


def set_item(array: Any, index: Any, value: Any) -> None:
    """Do `array[index] = value`."""
    parts = _parts(array, index)
    if _has_arrays(parts):
        places, shape = _picked(array, parts)
    else:
        start, shape, strides = _window(array.shape, array._strides, parts)
        places = layout.places(array._start + start, shape, strides)
    cls = array._item_class
    if not isinstance(array._items, list):
        stop("it changes a numpy array that must stay as it is; change a copy instead")
    if layout.is_nested(value):
        items = layout.stretched_values(layout.as_array(value, cls), shape)
        for number, place in enumerate(places):
            array._items[place] = numbers.cast(cls, items[number])
    else:
        item = numbers.cast(cls, numbers.bare(value))
        for place in places:
            array._items[place] = item


def _parts(array: Any, index: Any) -> Any:
    """Return an index as a tuple. A mask is replaced by the indices at which it is true."""
    if not isinstance(index, tuple):
        if layout.is_nested(index) and layout.as_array(index)._item_class is numpy.bool:
            mask = layout.as_array(index)
            if mask.shape != array.shape[: len(mask.shape)]:
                raise IndexError
            return nonzero(mask)
        return (index,)
    if not primitives.is_constant(len(index)):
        if len(index) != len(array.shape):
            stop("an index of a numpy array varies in its length")
        return _first(index, len(array.shape))
    return index


def _first(items: Any, count: int) -> Any:
    return _first(items, count - 1) + (items[count - 1],) if count else ()


def _has_arrays(parts: Any) -> bool:
    return len(parts) > 0 and (layout.is_nested(parts[0]) or _has_arrays(parts[1:]))


def _window(shape: Shape, strides: Shape, parts: Any) -> tuple[int, Shape, Shape]:
    """Return the start, the shape and the strides that some ints and slices pick out."""
    if not parts:
        return 0, shape, strides
    part, rest = parts[0], parts[1:]
    if part is Ellipsis:
        skipped = len(shape) - _axes_taken(rest)
        return _window(shape, strides, (slice(None),) * skipped + rest)
    if part is None:
        start, later_shape, later_strides = _window(shape, strides, rest)
        return start, (1,) + later_shape, (0,) + later_strides
    if not shape:
        raise IndexError
    start, later_shape, later_strides = _window(shape[1:], strides[1:], rest)
    if not isinstance(part, slice):
        return start + _position(part, shape[0]) * strides[0], later_shape, later_strides
    first, count, step = span(shape[0], _bound(part.start), _bound(part.stop), _bound(part.step))
    return start + first * strides[0], (count,) + later_shape, (step * strides[0],) + later_strides


def _axes_taken(parts: Any) -> int:
    return (parts[0] is not None) + _axes_taken(parts[1:]) if parts else 0


def _bound(value: Any) -> Any:
    return None if value is None else operator.index(value)


def _position(index: Any, length: int) -> int:
    """Return the position along one axis that an index means."""
    if isinstance(index, bool):
        stop("a bool as an index of a numpy array can't be compiled")
    position = operator.index(index)
    if not -length <= position < length:
        raise IndexError
    return primitives.within(position + length if position < 0 else position, 0, length)


def _picked(array: Any, parts: Any) -> tuple[Any, Shape]:
    """Return the places that some arrays of indices pick, on the leading axes; and a shape."""
    count = len(parts)
    if count > len(array.shape):
        raise IndexError
    shape = _shape_of_indices(parts)
    starts = [array._start] * layout.size(shape)
    _add_offsets(starts, shape, parts, array.shape, array._strides)
    rest, strides = array.shape[count:], array._strides[count:]
    places = [place for start in starts for place in layout.places(start, rest, strides)]
    return places, shape + rest


def _shape_of_indices(parts: Any) -> Shape:
    if not parts:
        return ()
    if parts[0] is None or parts[0] is Ellipsis or isinstance(parts[0], slice):
        primitives.refuse("an index with both slices and arrays")
    return layout.common_shape(layout.as_array(parts[0]).shape, _shape_of_indices(parts[1:]))


def _add_offsets(starts: Any, shape: Shape, parts: Any, lengths: Shape, strides: Shape) -> None:
    if parts:
        for number, index in enumerate(layout.stretched_values(layout.as_array(parts[0]), shape)):
            starts[number] += _position(index, lengths[0]) * strides[0]
        _add_offsets(starts, shape, parts[1:], lengths[1:], strides[1:])


@implements(numpy.flatnonzero)
def flatnonzero(a: Any) -> Any:
    """Return the numbers of the items that are not zero, counted row by row."""
    found = [number for number, item in enumerate(layout.values(layout.as_array(a))) if item]
    return layout.new(found, (len(found),), numpy.int64)


@implements(numpy.nonzero)
def nonzero(a: Any) -> Any:
    """Return an array for each axis, with the indices of the items that are not zero."""
    array = layout.as_array(a)
    return _coordinates(flatnonzero(array)._items, array.shape)


def _coordinates(found: Any, shape: Shape) -> Any:
    if not shape:
        return ()
    step = layout.size(shape[1:])
    indices = [number // step % shape[0] for number in found]
    return (layout.new(indices, (len(found),), numpy.int64),) + _coordinates(found, shape[1:])


@implements(numpy.argwhere)
def argwhere(a: Any) -> Any:
    """Return a row of indices for each item that is not zero."""
    axes = nonzero(a)
    count = len(axes[0])
    items = [axis._items[number] for number in range(count) for axis in axes]
    return layout.new(items, (count, len(axes)), numpy.int64, lies_as_in_numpy=False)


def rows(array: Any) -> Any:
    """Yield what a loop over an array gives: its rows, or with one axis its numbers."""
    for index in primitives.rolled(array.shape[0]):
        start = array._start + index * array._strides[0]
        yield layout.view(array, start, array.shape[1:], array._strides[1:])


@methods_for(type(numpy.s_))
class IndexExpression:
    """The class of `numpy.s_`, which gives back the index that it is given."""

    def __getitem__(self: Any, index: Any) -> Any:
        return (index,) if self.maketuple and not isinstance(index, tuple) else index
