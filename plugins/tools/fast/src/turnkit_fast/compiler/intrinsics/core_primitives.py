"""The primitives that end compiled code, and those that ask the compiler about a value's type.

The answer to such a question is a constant, so the library's `if` on it costs nothing at run time.
"""

from typing import Any

from turnkit_fast.compiler.codegen import dispatch, folding, lists, sequences
from turnkit_fast.compiler.codegen.value_classes import class_of, is_mixed, may_have_own
from turnkit_fast.compiler.errors import SHAPE_MISMATCH
from turnkit_fast.compiler.frontend import foreign_values, record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.containers import sets
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic
from turnkit_fast.compiler.typesystem.type_operations import constants_in, objects_in
from turnkit_fast.compiler.typesystem.types import Object, Record, walk


@intrinsic(primitives.refuse)
def _refuse(b: Builder, what: Value) -> Value:
    raise b.refusal(f"{what.constant} can't be compiled")


@intrinsic(primitives.stop)
def _stop(b: Builder, reason: Value) -> Value:
    b.fail(b.guard_failure(reason.constant))


@intrinsic(primitives.misfit)
def _misfit(b: Builder) -> Value:
    b.fail(SHAPE_MISMATCH)


@intrinsic(primitives.for_each_class)
def _for_each_class(b: Builder, function: Value, *values: Value) -> Value:
    return dispatch.by_classes(b, list(values), lambda *each: b.call(function, list(each)))


@intrinsic(primitives.precomputed)
def _precomputed(b: Builder, function: Value, *values: Value) -> Value:
    return folding.tabulated(b, function.constant, values, only_reads=True) or NONE


@intrinsic(primitives.is_constant)
def _is_constant(b: Builder, value: Value) -> Value:
    return const(value.is_const)


@intrinsic(primitives.is_unmixed)
def _is_unmixed(b: Builder, value: Value) -> Value:
    return const(not is_mixed(value))


@intrinsic(primitives.is_short)
def _is_short(b: Builder, value: Value) -> Value:
    return const(sequences.is_short_tuple(value))


@intrinsic(primitives.is_indexable)
def _is_indexable(b: Builder, value: Value) -> Value:
    cls = class_of(value)
    if is_mixed(value) or record_classes.has_written(cls, "__iter__", "__getitem__", "__len__"):
        return const(False)
    if isinstance(value.type, Object):
        return const(value.type.cls is list and not lists.is_resized(b, value.type))
    return const(issubclass(cls, tuple | str | list | range))


@intrinsic(primitives.is_array, by_class=True)
def _is_array(b: Builder, value: Value) -> Value:
    return const(foreign_values.is_array_class(class_of(value)))


@intrinsic(primitives.is_numpys_number, by_class=True)
def _is_numpys_number(b: Builder, value: Value) -> Value:
    return const(foreign_values.is_numpys_number(class_of(value)))


@intrinsic(primitives.is_mutable)
def _is_mutable(b: Builder, value: Value) -> Value:
    has_mutable_constant = not all(map(_is_hashable, constants_in(value.type)))
    has_array = any(
        isinstance(part, Record) and foreign_values.is_array_class(part.cls)
        for part in walk(value.type)
    )
    return const(has_mutable_constant or has_array or _holds_mutable_object(value))


def _is_hashable(constant: Any) -> bool:
    if isinstance(constant, tuple):
        return all(map(_is_hashable, constant))
    return type(constant).__hash__ is not None


def _holds_mutable_object(value: Value) -> bool:
    return any(held.cls is not sets.FrozenSet for held in objects_in(value.type))


@intrinsic(primitives.has_own, by_class=True)
def _has_own(b: Builder, value: Value, method: Value) -> Value:
    cls = class_of(value)
    is_written = record_classes.has_written(cls, method.constant)
    return const(is_written and not record_classes.is_ours(cls))


@intrinsic(primitives.may_have_own)
def _may_have_own(b: Builder, value: Value, *names: Value) -> Value:
    return const(may_have_own(b, value, *[name.constant for name in names]))


@intrinsic(primitives.hash_may_change)
def _hash_may_change(b: Builder, key: Value) -> Value:
    if not _holds_mutable_object(key):
        return const(False)
    for held in objects_in(key.type):
        if record_classes.has_equality(held.cls) and not record_classes.is_ours(held.cls):
            return const(True)
    return const(may_have_own(b, key, "__hash__"))
