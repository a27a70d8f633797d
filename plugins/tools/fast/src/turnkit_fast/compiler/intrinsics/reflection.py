"""The intrinsics for Python's functions that look at classes and attributes.

Types already say which class a value has, so most of these give a constant.
"""

import collections.abc
import typing
from types import NoneType
from typing import Any

from turnkit_fast.compiler.codegen import dispatch, methods, objects, records, variables
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.frontend import foreign_values, record_classes
from turnkit_fast.compiler.frontend.record_classes import ABSENT
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.semantics import attributes
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic
from turnkit_fast.compiler.typesystem.types import Object, Record, Symbol

_EVERYDAY_CLASSES = (int, float, str, tuple, list, dict, set, frozenset, range, NoneType)


def _is_stand_in(b: Builder, value: Value) -> bool:
    """Is the author's code asking about an iterator or a dict's view, whose class is ours?"""
    cls = class_of(value)
    is_ours = cls is collections.abc.Iterator or record_classes.is_ours(cls)
    return is_ours and not b.code.is_ours


@intrinsic(type, by_class=True)
def _type(b: Builder, value: Value, /) -> Value:
    if _is_stand_in(b, value):
        raise b.refusal("type() of an iterator or of a dict's view can't be compiled")
    return const(class_of(value))


@intrinsic(isinstance, by_class=True)
def _isinstance(b: Builder, value: Value, class_info: Value, /) -> Value:
    wanted = _constant_classes(b, class_info)
    if foreign_values.is_numpys_number(class_of(value)) and b.code.is_ours:
        return const(False)  # A `float64` is a `float`, but the library can't use it as one.
    is_instance = issubclass(class_of(value), wanted)
    if not is_instance and _is_stand_in(b, value) and not _are_everyday(wanted):
        raise b.refusal("this isinstance() of an iterator or of a dict's view can't be compiled")
    return const(is_instance)


def _constant_classes(b: Builder, class_info: Value) -> Any:
    """Return the second argument of `isinstance` as a Python value: a class or a tuple of them."""
    if isinstance(class_info.type, Record):
        return tuple(_constant_classes(b, each) for each in records.fields(b, class_info))
    if not class_info.is_const:
        raise b.refusal("isinstance() with a class that varies can't be compiled")
    return class_info.constant


def _are_everyday(wanted: Any) -> bool:
    """Are these all classes that no iterator and no view of a dict belongs to?"""
    parts = wanted if isinstance(wanted, tuple) else typing.get_args(wanted)
    if parts:
        return all(map(_are_everyday, parts))
    is_authors = not record_classes.is_standard(wanted.__module__)
    return issubclass(wanted, _EVERYDAY_CLASSES) or is_authors


@intrinsic(getattr)
def _getattr(
    b: Builder, value: Value, name: Value, default: Value | None = None, /
) -> Value | None:
    if isinstance(name.type, Symbol):
        return dispatch.by_constant(b, name, lambda one: _getattr(b, value, one, default))
    if not name.is_const:
        return None

    def get(one: Value) -> Value:
        if default is not None and not _has_attribute(b, one, name.constant):
            return default
        return attributes.get(b, one, name.constant)

    return dispatch.by_class(b, value, get)


@intrinsic(hasattr, by_class=True)
def _hasattr(b: Builder, value: Value, name: Value, /) -> Value | None:
    return const(_has_attribute(b, value, name.constant)) if name.is_const else None


def _has_attribute(b: Builder, value: Value, name: str) -> bool:
    """Answer `hasattr` for a value of one class. It is refused if only the run could tell."""
    kind, cls = value.type, class_of(value)
    cannot_tell = f"asking whether a {cls.__name__} has an attribute can't be compiled"
    found = record_classes.find(cls, name)
    is_computed = found is ABSENT and record_classes.written(cls, "__getattr__")
    if is_computed or (_is_stand_in(b, value) and name not in ("__iter__", "__len__")):
        raise b.refusal(cannot_tell)
    if record_classes.is_written_property(found):
        attributes.get(b, value, name)  # If it raises an AttributeError, the code stops.
    if found is not ABSENT and not isinstance(kind, Object):
        return True
    if value.is_const:
        return hasattr(value.constant, name)
    if isinstance(kind, Symbol) or (isinstance(kind, Object) and cls.__module__ != "builtins"):
        raise b.refusal(cannot_tell)
    return hasattr(cls, name) or (isinstance(kind, Record) and name in kind.names)


@intrinsic(setattr)
def _setattr(b: Builder, target: Value, name: Value, value: Value, /) -> Value | None:
    if isinstance(name.type, Symbol):
        return dispatch.by_constant(b, name, lambda one: _setattr(b, target, one, value))
    if not name.is_const:
        return None
    attributes.assign(b, target, name.constant, value)
    return NONE


@intrinsic(object.__setattr__)
def _object_setattr(b: Builder, target: Value, name: Value, value: Value, /) -> Value | None:
    if not name.is_const:
        return None
    objects.set_field(b, target, name.constant, value)
    return NONE


@intrinsic(object.__init__)
def _object_init(b: Builder, instance: Value, /) -> Value:
    return NONE


@intrinsic(super)
def _super(b: Builder, *arguments: Value) -> Value:
    if not arguments:  # Python fills in the enclosing class and the method's first parameter.
        first_parameter = b.code.parameters[0]
        cls = const(variables.read_global(b, "__class__"))
        arguments = (cls, variables.read(b, first_parameter))
    return records.make(arguments, methods.Super, methods.Super._fields)
