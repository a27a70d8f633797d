"""Indexing, slicing and `in`, on containers of any class."""

import functools
import operator
from collections.abc import Sequence
from types import NoneType
from typing import Any

from turnkit_fast.compiler.codegen import (
    conditions,
    dispatch,
    folding,
    methods,
    records,
    sequences,
    symbols,
)
from turnkit_fast.compiler.codegen.value_classes import class_of, sequence_class
from turnkit_fast.compiler.errors import SIDE_EFFECT
from turnkit_fast.compiler.frontend import foreign_values, record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, boolean
from turnkit_fast.compiler.library import builtins as library_builtins
from turnkit_fast.compiler.library import ranges
from turnkit_fast.compiler.library import sequences as library_sequences
from turnkit_fast.compiler.semantics import structs
from turnkit_fast.compiler.typesystem.types import Array, Int

_FEW_ITEMS = 3
"""A search among so many constants is quicker than a table."""


def as_index(b: Builder, value: Value) -> Value:
    """Emit `operator.index(value)`, for a value of one class. A bool stays a bool."""
    value = symbols.unwrap_enum(b, value)
    if method := methods.special(value, "__index__"):
        return b.call(method, [])
    if class_of(value) not in (int, bool):
        b.fail(TypeError)
    return value


def get_item(b: Builder, container: Value, index: Value) -> Value:
    """Emit `container[index]`."""
    if container.is_const and type(container.constant) is dict:
        if known := folding.tabulated(b, operator.getitem, [container, index], only_reads=True):
            return known
    return dispatch.by_class(b, container, lambda one: _get_item(b, one, index))


def _get_item(b: Builder, container: Value, index: Value) -> Value:
    """Emit `container[index]`, for a container of one class."""
    if class_of(index) is slice and not foreign_values.is_sliced_by_its_method(class_of(container)):
        return get_slice(b, container, *records.fields(b, index))
    if method := methods.special(container, "__getitem__"):
        return b.call(method, [index])
    is_sequence = sequence_class(container) is not None
    # A constant sequence is a table for an int index already.
    if container.is_const_or_symbol and not (is_sequence and isinstance(index.type, Int)):
        if known := folding.tabulated(b, operator.getitem, [container, index], only_reads=True):
            return known
    if isinstance(container.type, Array):
        return structs.get_item(b, container, index)
    if is_sequence:
        items = symbols.unwrap_enum(b, container)
        return dispatch.by_class(b, index, lambda one: _sequence_item(b, items, one))
    cls = class_of(container)
    if hasattr(cls, "__getitem__"):
        raise b.refusal(f"indexing a {cls.__name__} can't be compiled")
    folding.fail_for_classes(b, operator.itemgetter(0), cls)


def _sequence_item(b: Builder, items: Value, index: Value) -> Value:
    if class_of(index) in (NoneType, float, str, tuple):
        folding.fail_for_classes(b, operator.getitem, class_of(items), class_of(index))
    return sequences.get_item(b, items, as_index(b, index))


def get_slice(b: Builder, container: Value, start: Value, stop: Value, step: Value) -> Value:
    """Emit `container[start:stop:step]`. A bound that was left out is None."""
    return dispatch.by_classes(b, [container, start, stop, step], functools.partial(_get_slice, b))


def _get_slice(b: Builder, items: Value, *bounds: Value) -> Value:
    """Emit a slice, for a container and bounds of one class each."""
    cls, base = class_of(items), sequence_class(items)
    if foreign_values.is_sliced_by_its_method(cls):
        return _get_item(b, items, make_slice(bounds))
    if record_classes.written(cls, "__getitem__") or not (base or cls is range):
        if not hasattr(cls, "__getitem__"):
            b.fail(TypeError)
        raise b.refusal(f"slicing a {cls.__name__} can't be compiled")
    if items.is_const_or_symbol and all(bound.is_const for bound in bounds):
        if known := folding.tabulated(b, _python_slice, [items, *bounds]):
            return known
    indexes = [bound if bound.holds(None) else as_index(b, bound) for bound in bounds]
    if base is None:
        return b.call_library(ranges.sliced, items, *indexes)
    items = symbols.unwrap_enum(b, items)
    span = b.call_library(ranges.span, sequences.length(b, items), *indexes)
    start, count, step = sequences.unpack(b, span, 3, TypeError)
    return sequences.sliced(b, base, items, start, count, step)


def make_slice(bounds: Sequence[Value]) -> Value:
    """Return the `slice` with this start, stop and step."""
    return records.make(bounds, slice, record_classes.RANGE_FIELDS)


def _python_slice(items: Any, start: Any, stop: Any, step: Any) -> Any:
    return items[start:stop:step]


def set_item(b: Builder, container: Value, index: Value, item: Value) -> None:
    """Emit `container[index] = item`."""
    dispatch.by_class(b, container, lambda one: _set_item(b, one, index, item))


def _set_item(b: Builder, container: Value, index: Value, item: Value) -> None:
    if isinstance(container.type, Array):
        structs.set_item(b, container, index, item)
    elif class_of(index) is slice and not foreign_values.is_sliced_by_its_method(
        class_of(container)
    ):
        b.call_library(library_sequences.set_slice, container, *records.fields(b, index), item)
    elif class_of(container) is list:
        dispatch.by_class(
            b, index, lambda one: sequences.set_list_item(b, container, as_index(b, one), item)
        )
    else:
        _call_mutator(b, container, "__setitem__", [index, item])


def delete_item(b: Builder, container: Value, index: Value) -> None:
    """Emit `del container[index]`."""
    dispatch.by_class(b, container, lambda one: _call_mutator(b, one, "__delitem__", [index]))


def _call_mutator(b: Builder, container: Value, name: str, arguments: list[Value]) -> None:
    """Call a special method that changes the container."""
    cls = class_of(container)
    if not hasattr(cls, name):
        b.fail(TypeError)
    if container.is_const:
        raise b.refusal(SIDE_EFFECT)
    method = methods.special(container, name)
    if method is None:
        raise b.refusal(f"changing a {cls.__name__} can't be compiled")
    b.call(method, arguments)


def contains(b: Builder, container: Value, item: Value) -> Value:
    """Emit `item in container`."""
    return dispatch.by_class(b, container, lambda one: _contains(b, one, item))


def _contains(b: Builder, container: Value, item: Value) -> Value:
    is_pure = not record_classes.has_written(class_of(container), "__contains__", "__iter__")
    is_worth_a_table = item.is_const or not _has_few_constant_items(container)
    if container.is_const_or_symbol and is_pure and is_worth_a_table:
        if known := folding.tabulated(b, operator.contains, [container, item]):
            return known
    container = symbols.unwrap_enum(b, container)
    if method := methods.special(container, "__contains__"):
        return boolean(conditions.truth(b, b.call(method, [item])))
    return b.call_library(library_builtins.contains, container, item)


def _has_few_constant_items(container: Value) -> bool:
    if not container.is_const or class_of(container) not in (tuple, list, range):
        return False
    return not container.constant[_FEW_ITEMS:]  # `len` of a vast range would raise an error.
