"""The intrinsics for Python's own functions on numbers, sequences and records.

An intrinsic that returns None leaves the call to the library's version of the function.
"""

import dataclasses
import operator
import typing
from collections.abc import Sequence

import attrs

from turnkit_fast.compiler.codegen import (
    conditions,
    folding,
    int_arithmetic,
    integers,
    methods,
    records,
    sequences,
    symbols,
)
from turnkit_fast.compiler.codegen.value_classes import class_of, sequence_class
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.frontend.record_classes import RANGE_FIELDS
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, boolean, const, simplified
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.semantics import classes, formatting, indexing, iteration, operators
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic
from turnkit_fast.compiler.typesystem.types import Array, Int

_LENGTH_OF_ANY_ARRAY = Int(0, 2**40)

intrinsic(attrs.evolve, dataclasses.replace, primitives.replace)(classes.replace)
intrinsic(format)(formatting.formatted)
intrinsic(primitives.format_method)(formatting.format_method)


@intrinsic(abs, operator.abs)
def _abs(b: Builder, value: Value, /) -> Value:
    return operators.unary(b, "abs", value)


@intrinsic(bool)
def _bool(b: Builder, value: Value = NONE, /) -> Value:
    return boolean(conditions.truth(b, value))


@intrinsic(typing.cast)
def _cast(b: Builder, cls: Value, value: Value) -> Value:
    return value


@intrinsic(len, by_class=True)
def _len(b: Builder, value: Value, /) -> Value | None:
    if isinstance(value.type, Array):
        if value.type.length:
            return const(value.type.length)
        return Value(_LENGTH_OF_ANY_ARRAY, value.length_register)
    if value.is_const and not record_classes.written(type(value.constant), "__len__"):
        return folding.folded(b, len, [value])
    if method := methods.special(value, "__len__"):
        return b.call(method, [])
    if not sequence_class(value):
        folding.fail_for_classes(b, len, class_of(value))
    return sequences.length(b, symbols.unwrap_enum(b, value))


@intrinsic(min)
def _min(b: Builder, *values: Value) -> Value | None:
    return _extreme_of_ints(b, "min", values)


@intrinsic(max)
def _max(b: Builder, *values: Value) -> Value | None:
    return _extreme_of_ints(b, "max", values)


def _extreme_of_ints(b: Builder, name: str, values: Sequence[Value]) -> Value | None:
    """Emit `min` or `max` of two or more ints. Returns None for any other arguments."""
    if len(values) < 2 or not all(class_of(value) is int for value in values):
        return None
    result = values[0]
    for value in values[1:]:
        result = int_arithmetic.extreme(b, name, result, value)
    return result


@intrinsic(list, by_class=True)
def _list(b: Builder, items: Value, /) -> Value | None:
    if not _is_plain_sequence(items):
        return None
    return sequences.joined(b, list, [symbols.unwrap_enum(b, items)])


@intrinsic(tuple, by_class=True)
def _tuple(b: Builder, items: Value, /) -> Value:
    if not _is_plain_sequence(items):
        return iteration.collected(b, items)
    return sequences.joined(b, tuple, [symbols.unwrap_enum(b, items)])


def _is_plain_sequence(items: Value) -> bool:
    """Is it a tuple, a string or a list, with no `__iter__` of the author's?"""
    has_own_iter = record_classes.written(class_of(items), "__iter__")
    return sequence_class(items) is not None and not has_own_iter


@intrinsic(slice)
def _slice(b: Builder, first: Value, second: Value | None = None, step: Value = NONE, /) -> Value:
    fields = [NONE, first, NONE] if second is None else [first, second, step]
    return records.make(fields, slice, RANGE_FIELDS)


@intrinsic(range, by_class=True)
def _range(
    b: Builder, first: Value, second: Value | None = None, third: Value | None = None, /
) -> Value:
    given = [const(0), first, const(1)] if second is None else [first, second, third or const(1)]
    start, stop, step = [simplified(integers.as_int(b, indexing.as_index(b, v))) for v in given]
    b.guard(integers.compare(b, "ne", step, const(0)), ValueError)
    return records.make([start, stop, step], range, RANGE_FIELDS)
