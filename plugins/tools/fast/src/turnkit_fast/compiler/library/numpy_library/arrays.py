"""The functions that make an array, and the methods of `numpy.ndarray`."""

from typing import Any

import numpy

from turnkit_fast.compiler.library import byte_strings, primitives, registry
from turnkit_fast.compiler.library.numpy_library import (
    indexing,
    layout,
    numbers,
    operators,
    reductions,
    views,
)
from turnkit_fast.compiler.library.primitives import is_array, precomputed, stop
from turnkit_fast.compiler.library.registry import implements, methods_for


def _bytes_each(cls: Any) -> int:
    """Return the size of an item. Python itself runs this while compiling."""
    return int(numpy.dtype(cls).itemsize)


@implements(numpy.array, numpy.copy)
def array(object: Any, dtype: Any = None) -> Any:
    """Return a new array, with the items of another or of some nested sequences."""
    if not layout.is_nested(object):
        primitives.refuse("a numpy array of anything but numbers in lists or tuples")
    if not is_array(object):
        return layout.as_array(object, dtype)
    cls = object._item_class if dtype is None else numbers.class_for(dtype)
    items = [numbers.cast(cls, item) for item in layout.values(object)]
    return layout.new(items, object.shape, cls, layout.is_row_by_row(object))


@implements(numpy.asarray)
def asarray(a: Any, dtype: Any = None) -> Any:
    is_ready = is_array(a) and (dtype is None or numbers.class_for(dtype) is a._item_class)
    return a if is_ready else array(a, dtype)


@implements(numpy.full)
def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    lengths = layout.as_shape(shape)
    if min(lengths) < 0:
        raise ValueError
    cls = numbers.class_for(numbers.class_of(fill_value) if dtype is None else dtype)
    item = numbers.cast(cls, numbers.bare(fill_value))
    return layout.new([item] * layout.size(lengths), lengths, cls)


@implements(numpy.zeros)
def zeros(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 0.0, dtype)


@implements(numpy.ones)
def ones(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 1.0, dtype)


@implements(numpy.zeros_like)
def zeros_like(a: Any, dtype: Any = None) -> Any:
    result = array(a, dtype)
    result.fill(0)
    return result


@implements(numpy.arange)
def arange(*bounds: Any) -> Any:
    items = list(range(*bounds))
    return layout.new(items, (len(items),), numpy.int64)


@implements(numpy.frombuffer)
def frombuffer(buffer: Any, dtype: Any = None) -> Any:
    """Return the array that some bytes stand for. Like numpy's, it can't be changed."""
    cls = numbers.class_for(dtype)
    if type(buffer) is not bytes or cls is numpy.float64:
        primitives.refuse("numpy.frombuffer() of anything but bytes, or for floats,")
    size = precomputed(_bytes_each, cls)
    if len(buffer) % size:
        raise ValueError
    data: Any = buffer
    count = len(data) // size
    items = [_item_at(data._items, size * place, size, cls) for place in primitives.rolled(count)]
    return layout.new(tuple(items), (count,), cls)


def _item_at(data: Any, start: int, size: int, cls: Any) -> Any:
    """Return the number in some bytes, of which the lowest comes first."""
    top = data[start + size - 1]
    if cls is numpy.bool and top > 1:
        stop("a numpy bool that is neither 0 nor 1 can't be compiled")
    number = top - 256 if issubclass(cls, numpy.signedinteger) and top > 127 else top
    for place in range(size - 2, -1, -1):
        number = number * 256 + data[start + place]
    return numbers.cast(cls, number)


def _nested_lists(value: Any) -> Any:
    if not is_array(value):
        return value.item()
    return [_nested_lists(row) for row in indexing.rows(value)]


def _dtype(array: Any) -> Any:
    if not primitives.is_constant(array._item_class):
        primitives.refuse("the dtype of an array that is not always of the same type")
    return precomputed(numpy.dtype, array._item_class)


def _only_item(value: Any) -> Any:
    if layout.size(value.shape) != 1:
        stop("a numpy array with many items, or none, is taken for one number")
    return value._items[value._start]


@methods_for(numpy.ndarray)
class Array(operators.InPlaceOperators):
    """The properties and methods of an array."""

    T = property(views.transpose)
    size = property(lambda self: layout.size(self.shape))
    ndim = property(lambda self: len(self.shape))
    dtype = property(_dtype)
    flat = property(lambda self: iter(self.flatten()))

    __iter__ = indexing.rows
    __matmul__, dot, mean = reductions.matmul, reductions.dot, reductions.mean
    nonzero = indexing.nonzero
    ravel, transpose, diagonal = views.ravel, views.transpose, views.diagonal
    sum, trace, any, all = reductions.sum_, reductions.trace, reductions.any_, reductions.all_
    max, min = reductions.max_, reductions.min_
    argmax, argmin = reductions.argmax, reductions.argmin
    __copy__ = array
    tolist = _nested_lists

    def __len__(self: Any) -> int:
        return int(self.shape[0])

    def __bool__(self: Any) -> bool:
        return bool(_only_item(self))

    def __contains__(self: Any, item: Any) -> bool:
        return bool((self == item).any())

    def __getitem__(self: Any, index: Any) -> Any:
        return primitives.for_each_class(indexing.get_item, self, index)

    def __setitem__(self: Any, index: Any, value: Any) -> None:
        primitives.for_each_class(indexing.set_item, self, index, value)

    def item(self: Any) -> Any:
        return _only_item(self)

    def fill(self: Any, value: Any, /) -> None:
        self[()] = numbers.bare(value)

    def copy(self: Any) -> Any:
        return layout.new(layout.values(self), self.shape, self._item_class)

    def flatten(self: Any) -> Any:
        return layout.new(layout.values(self), (self.size,), self._item_class)

    def astype(self: Any, dtype: Any) -> Any:
        return array(self, dtype)

    def reshape(self: Any, *shape: Any) -> Any:
        return views.reshape(self, shape[0] if len(shape) == 1 else shape)

    def tobytes(self: Any) -> Any:
        """Return the items as bytes, the lowest byte of each first."""
        if self._item_class is numpy.float64:
            primitives.refuse("tobytes() of an array of floats")
        size = precomputed(_bytes_each, self._item_class)
        data = [item >> (8 * place) & 255 for item in layout.values(self) for place in range(size)]
        return byte_strings.made(bytes, data)


registry.STORED_FORMS[numpy.ndarray] = layout.as_stored
