"""Looks up attributes as Python does: properties, then fields, then the class and its bases."""

import functools
from types import ModuleType
from typing import Any

from turnkit_fast.compiler.cache_analysis import cache_keys
from turnkit_fast.compiler.codegen import (
    conversion,
    dispatch,
    folding,
    methods,
    objects,
    outside,
    records,
    variables,
)
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.errors import SIDE_EFFECT
from turnkit_fast.compiler.frontend import foreign_values, record_classes
from turnkit_fast.compiler.frontend.record_classes import ABSENT
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const, simplified
from turnkit_fast.compiler.library import outsiders, registry
from turnkit_fast.compiler.library.containers import stand_ins
from turnkit_fast.compiler.semantics import memoization, structs
from turnkit_fast.compiler.typesystem.types import Keywords, Object, Record, Struct, Symbol


def get(b: Builder, value: Value, name: str) -> Value:
    """Emit `value.name`."""
    if field := _lasting_field(b, value, name):
        return variables.read_lasting(b, field, name)
    if isinstance(value.type, Symbol) and ModuleType in value.type.classes:
        return dispatch.by_constant(b, value, lambda one: get(b, one, name))
    if isinstance(value.type, Symbol) and _is_data_in_all(value.type, name):
        if result := folding.tabulated(b, getattr, [value, const(name)], only_reads=True):
            return result
        return dispatch.by_constant(b, value, lambda one: get(b, one, name))
    return dispatch.by_class(b, value, lambda one: _get(b, one, name))


def _lasting_field(b: Builder, value: Value, name: str) -> str | None:
    """Return the field of `Variables`, if this is one of a module's variables."""
    if value.is_const and isinstance(value.constant, ModuleType):
        return outside.field_for(b, vars(value.constant), name)
    return None


def _is_data_in_all(kind: Symbol, name: str) -> bool:
    return all(_is_data(choice.value, name) for choice in kind.choices)


def _is_data(instance: Any, name: str) -> bool:
    """Can Python be asked for this attribute while compiling?

    It can if reading it runs none of the author's code, or only code whose result is kept.
    """
    if isinstance(instance, type):
        return not isinstance(record_classes.find(instance, name), classmethod)
    found = record_classes.find(type(instance), name)
    if record_classes.is_written_property(found):
        return False
    if isinstance(instance, ModuleType) or name in getattr(instance, "__dict__", ()):
        return True
    if found is ABSENT:
        return not record_classes.written(type(instance), "__getattr__")
    is_method = hasattr(type(found), "__get__") and (callable(found) or type(found) is classmethod)
    return not (is_method or record_classes.written(type(found), "__get__"))


def _get(b: Builder, value: Value, name: str) -> Value:
    """Emit `value.name`, for a value of one class."""
    if isinstance(value.type, Struct) and structs.has_field(value.type, name):
        return structs.get_field(b, value, name)
    if records.is_record_of(value, methods.Super):
        after, receiver = records.fields(b, value)
        return dispatch.by_class(b, receiver, lambda one: _inherited(b, one, name, after.constant))

    cls = class_of(value)
    is_private = name.startswith("_") and not name.startswith("__")
    if cls in stand_ins.CLASSES and is_private and b.code.is_ours:
        # The library reads a dict or a set through the fields of its stand-in.
        value = conversion.lifted(b, value)
        cls = stand_ins.CLASSES[cls]

    form = foreign_values.form_of(cls)
    if form and value.is_const and is_private and b.code.is_ours:
        value = simplified(value)
        return records.fields(b, value)[form.names.index(name)]
    if value.is_const_or_symbol:
        if result := _of_constant(b, value, cls, name):
            return result
    found = record_classes.find(cls, name)
    if not record_classes.is_written_property(found):
        if result := _own_field(b, value, name):
            return result
    return _from_class(b, value, name, found)


def _of_constant(b: Builder, value: Value, cls: type, name: str) -> Value | None:
    """Return an attribute of a constant or a symbol, or None if its class must provide it."""
    kind = value.type
    if isinstance(kind, Symbol):
        if issubclass(cls, type) or _only_some_have(kind, name):
            return dispatch.by_constant(b, value, lambda one: get(b, one, name))
        return get(b, value, name) if _is_data_in_all(kind, name) else None
    if isinstance(value.constant, type):
        return _of_class_object(b, value.constant, name)
    if not _is_data(value.constant, name):
        return None
    result = folding.folded(b, getattr, [value, const(name)], only_reads=True)
    if result is None:
        raise b.refusal(f"the attribute {name} of a {cls.__name__} can't be compiled")
    return result


def _only_some_have(kind: Symbol, name: str) -> bool:
    """Is the name in the `__dict__` of some of the choices, but not of all?"""
    return len({name in getattr(choice.value, "__dict__", ()) for choice in kind.choices}) > 1


def _own_field(b: Builder, value: Value, name: str) -> Value | None:
    """Return a field of a record or an object, or None if it has no such field."""
    kind = value.type
    if isinstance(kind, Record) and name in kind.names and kind.cls is not Keywords:
        return records.fields(b, value)[kind.names.index(name)]
    if isinstance(kind, Object) and objects.has_field(b, value, name):
        return objects.get_field(b, value, name)
    return None


def _inherited(b: Builder, receiver: Value, name: str, after: type) -> Value:
    """Emit `super(after, receiver).name`."""
    cls = class_of(receiver)
    owner = receiver.constant if issubclass(cls, type) else cls
    if after not in owner.__mro__:
        b.fail(TypeError)
    return _from_class(b, receiver, name, record_classes.find(owner, name, after))


def _of_class_object(b: Builder, cls: type, name: str) -> Value:
    """Emit `cls.name`, as in `Board.empty` or `dict.fromkeys`."""
    found = record_classes.find(cls, name)
    if isinstance(found, classmethod) and record_classes.is_written(found.__func__):
        return methods.bound(found.__func__, const(cls))
    if found is not ABSENT and name in registry.CLASS_METHODS:
        if not record_classes.is_written(getattr(found, "__func__", found)):
            return methods.bound(registry.CLASS_METHODS[name], const(cls))
    if not hasattr(cls, name):
        b.fail(AttributeError)
    return const(getattr(cls, name))


def _from_class(b: Builder, value: Value, name: str, found: Any) -> Value:
    """Apply the descriptor protocol to `found`, which is what the value's class has for a name."""
    cls = class_of(value)
    library_version = registry.method(cls, name)
    if isinstance(library_version, property):
        found = library_version
    if isinstance(found, property) and found.fget:
        return b.call(const(found.fget), [value])
    if isinstance(found, functools.cached_property):
        return memoization.call_property(b, found.func, value)
    if isinstance(found, staticmethod):
        return const(found.__func__)
    if isinstance(found, classmethod):
        return methods.bound(found.__func__, value if issubclass(cls, type) else const(cls))
    if record_classes.is_written(found) or isinstance(found, cache_keys.CACHED):
        return methods.bound(found, value)
    if name == "__class__":
        return const(cls)
    if name in ("__init__", "__setattr__") and found is vars(object)[name]:
        return methods.bound(found, value)
    if found is ABSENT:
        if fallback := record_classes.written(cls, "__getattr__"):
            return b.call(const(fallback), [value, const(name)])
        b.fail(b.guard_failure(f"a {cls.__name__} has no attribute {name}"))
    if not hasattr(type(found), "__get__"):  # It is a plain class attribute.
        return const(found)
    if callable(found):
        return methods.bound(methods.builtin_method(name), value)
    raise b.refusal(f"the attribute {name} of a {cls.__name__} can't be compiled")


def assign(b: Builder, target: Value, name: str, value: Value) -> None:
    """Emit `target.name = value`."""
    dispatch.by_class(b, target, lambda one: _assign(b, one, name, value))


def _assign(b: Builder, target: Value, name: str, value: Value) -> None:
    cls = class_of(target)
    found = record_classes.find(cls, name)
    is_outsiders = cls in outsiders.CLASSES and not b.code.is_ours
    if field := _lasting_field(b, target, name):
        objects.set_field(b, outside.variables(b), field, value)
    elif isinstance(target.type, Struct):
        structs.set_field(b, target, name, value)
    elif isinstance(found, property) and found.fset:
        b.call(const(found.fset), [target, value])
    elif not isinstance(target.type, Object) or cls is list:
        raise b.refusal(SIDE_EFFECT)
    elif _has_own_setattr(target.type.cls) or isinstance(found, property) or is_outsiders:
        raise b.refusal(f"assigning to {name} of a {cls.__name__} can't be compiled")
    else:
        objects.set_field(b, target, name, value)


def _has_own_setattr(cls: type) -> bool:
    return record_classes.find(cls, "__setattr__") is not object.__setattr__
