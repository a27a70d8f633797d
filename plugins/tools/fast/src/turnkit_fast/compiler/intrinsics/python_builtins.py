"""The functions that the compiler itself knows. All others are written in Python, in `library`."""

import collections.abc
import dataclasses
import functools
import operator
import typing
from typing import Any

import attrs

from turnkit_fast.compiler.codegen import (
    conditions,
    folding,
    integers,
    memory,
    methods,
    objects,
    sequences,
    symbols,
    variables,
)
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, boolean, const
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.semantics import attributes, classes, formatting, iteration, operators
from turnkit_fast.compiler.semantics.calls import Intrinsic, intrinsic
from turnkit_fast.compiler.typesystem.types import Array, Int, Object, Record, Symbol

intrinsic(attrs.evolve, dataclasses.replace, primitives.replace)(classes.replace)
intrinsic(format)(formatting.formatted)
intrinsic(primitives.format_method)(formatting.format_method)
intrinsic(abs, operator.abs)(lambda b, value, /: operators.unary(b, "abs", value))
intrinsic(bool)(lambda b, value=NONE, /: boolean(conditions.truth(b, value)))
intrinsic(typing.cast)(lambda b, cls, value: value)
intrinsic(object.__init__)(lambda b, instance, /: NONE)


def _is_stand_in(b: Builder, value: Value) -> bool:
    """Is the author's code asking about an iterator or a dict's view, whose class is ours?"""
    cls = symbols.class_of(value)
    is_ours = cls is collections.abc.Iterator or record_classes.is_ours(cls)
    return is_ours and not b.activation.frame.code.is_ours


@intrinsic(type, by_class=True)
def _type(b: Builder, value: Value, /) -> Value:
    if _is_stand_in(b, value):
        raise b.refusal("type() of an iterator or of a dict's view can't be compiled")
    return const(symbols.class_of(value))


@intrinsic(len, by_class=True)
def _len(b: Builder, value: Value, /) -> Value | None:
    if isinstance(value.type, Array):
        return (
            const(value.type.length)
            if value.type.length
            else Value(Int(0, 2**40), value.registers[1])
        )
    if value.is_const and not record_classes.written(type(value.constant), "__len__"):
        return folding.folded(b, len, [value])
    if method := methods.special(b, value, "__len__"):
        return b.call(method, [])
    if not symbols.base_class(value):
        folding.fail_for_class(b, len, symbols.class_of(value))
    return sequences.length(b, symbols.demoted(b, value))


@intrinsic(isinstance, by_class=True)
def _isinstance(b: Builder, value: Value, classes: Value, /) -> Value:
    def accepted(each: Value) -> Any:
        if isinstance(each.type, Record):
            return tuple(map(accepted, memory.fields(b, each)))
        if not each.is_const:
            raise b.refusal("isinstance() with a class that varies can't be compiled")
        return each.constant

    wanted = accepted(classes)
    is_instance = issubclass(symbols.class_of(value), wanted)
    if not is_instance and _is_stand_in(b, value) and not _are_everyday(wanted):
        raise b.refusal("this isinstance() of an iterator or of a dict's view can't be compiled")
    return const(is_instance)


def _are_everyday(classes: Any) -> bool:
    """Are these all classes that no iterator and no view of a dict belongs to?"""
    parts = classes if isinstance(classes, tuple) else typing.get_args(classes)
    if parts:
        return all(map(_are_everyday, parts))
    everyday = (int, float, str, tuple, list, dict, set, frozenset, range, type(None))
    return issubclass(classes, everyday) or not record_classes.is_standard(classes.__module__)


@intrinsic(getattr)
def _getattr(
    b: Builder, value: Value, name: Value, default: Value | None = None, /
) -> Value | None:
    if isinstance(name.type, Symbol):
        return symbols.by_constant(b, name, lambda one: _getattr(b, value, one, default))
    if not name.is_const:
        return None

    def get(one: Value) -> Value:
        is_missing = default and not _has(b, one, name.constant)
        return default if default and is_missing else attributes.get(b, one, name.constant)

    return symbols.by_class(b, value, get)


@intrinsic(hasattr, by_class=True)
def _hasattr(b: Builder, value: Value, name: Value, /) -> Value | None:
    return const(_has(b, value, name.constant)) if name.is_const else None


def _has(b: Builder, value: Value, name: str) -> bool:
    cls = symbols.class_of(value)
    found = record_classes.find(cls, name)
    is_computed = found is record_classes.ABSENT and record_classes.written(cls, "__getattr__")
    if is_computed or (_is_stand_in(b, value) and name not in ("__iter__", "__len__")):
        raise b.refusal(f"asking whether a {cls.__name__} has an attribute can't be compiled")
    if isinstance(found, property) and record_classes.is_written(found.fget):
        attributes.get(b, value, name)  # If it raises an AttributeError, the code stops.
    if found is not record_classes.ABSENT and not isinstance(value.type, Object):
        return True
    if value.is_const:
        return hasattr(value.constant, name)
    if isinstance(value.type, Symbol) or (
        isinstance(value.type, Object) and cls.__module__ != "builtins"
    ):
        raise b.refusal(f"asking whether a {cls.__name__} has an attribute can't be compiled")
    return hasattr(cls, name) or name in getattr(value.type, "names", ())


@intrinsic(setattr)
def _setattr(b: Builder, target: Value, name: Value, value: Value, /) -> Value | None:
    if isinstance(name.type, Symbol):
        return symbols.by_constant(b, name, lambda one: _setattr(b, target, one, value))
    if not name.is_const:
        return None
    attributes.assign(b, target, name.constant, value)
    return NONE


@intrinsic(object.__setattr__)
def _set_field(b: Builder, target: Value, name: Value, value: Value, /) -> Value | None:
    if not name.is_const:
        return None
    objects.set_field(b, target, name.constant, value)
    return NONE


@intrinsic(super)
def _super(b: Builder, *arguments: Value) -> Value:
    if not arguments:
        first = b.activation.frame.code.parameters[0]
        arguments = (const(variables.outside(b, "__class__")), variables.read(b, first))
    return memory.record(arguments, methods.Super, methods.Super._fields)


def _extreme(name: str) -> Intrinsic:
    def emit(b: Builder, *values: Value) -> Value | None:
        is_int = [
            isinstance(v.type, Int) or (v.is_const and type(v.constant) is int) for v in values
        ]
        if len(values) < 2 or not all(is_int):
            return None
        return functools.reduce(lambda x, y: integers.extreme(b, name, x, y), values)

    return emit


intrinsic(min)(_extreme("min"))
intrinsic(max)(_extreme("max"))


def _is_sequence(items: Value) -> bool:
    is_own = record_classes.written(symbols.class_of(items), "__iter__")
    return not is_own and symbols.base_class(items) is not None


@intrinsic(list, by_class=True)
def _list(b: Builder, items: Value, /) -> Value | None:
    return sequences.joined(b, list, [symbols.demoted(b, items)]) if _is_sequence(items) else None


@intrinsic(tuple, by_class=True)
def _tuple(b: Builder, items: Value, /) -> Value:
    if _is_sequence(items):
        return sequences.joined(b, tuple, [symbols.demoted(b, items)])
    return iteration.collected(b, items)


@intrinsic(slice)
def _slice(b: Builder, first: Value, second: Value | None = None, step: Value = NONE, /) -> Value:
    parts = [NONE, first, NONE] if second is None else [first, second, step]
    return memory.record(parts, slice, ("start", "stop", "step"))


@intrinsic(range, by_class=True)
def _range(
    b: Builder, first: Value, second: Value | None = None, step: Value | None = None, /
) -> Value:
    parts = [const(0), first, const(1)] if second is None else [first, second, step or const(1)]
    parts = [memory.simplified(integers.as_int(b, operators.as_index(b, part))) for part in parts]
    b.guard(integers.compare(b, "ne", parts[2], const(0)), ValueError)
    return memory.record(parts, range, ("start", "stop", "step"))
