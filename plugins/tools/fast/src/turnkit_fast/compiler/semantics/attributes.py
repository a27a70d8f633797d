"""Looks up attributes as Python does: properties, then fields, then the class and its bases."""

import functools
from types import ModuleType
from typing import Any

from turnkit_fast.compiler.cache_analysis.cache_keys import CACHED
from turnkit_fast.compiler.codegen import conversion, folding, memory, objects, symbols
from turnkit_fast.compiler.codegen.methods import Super, bound, builtin_method
from turnkit_fast.compiler.errors import SIDE_EFFECT
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.frontend.record_classes import ABSENT
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.library.containers import stand_ins
from turnkit_fast.compiler.semantics import memoization, structs
from turnkit_fast.compiler.typesystem.types import Keywords, Object, Record, Struct, Symbol


def get(b: Builder, value: Value, name: str) -> Value:
    if isinstance(value.type, Symbol) and all(_is_data(c.value, name) for c in value.type.choices):
        if result := folding.tabulated(b, getattr, [value, const(name)], picks=True):
            return result
        return symbols.by_constant(b, value, lambda one: get(b, one, name))
    return symbols.by_class(b, value, lambda one: _get(b, one, name))


def _is_data(instance: Any, name: str) -> bool:
    """Does reading it run none of the author's code, or only code whose result is kept?"""
    if isinstance(instance, type):
        return not isinstance(record_classes.find(instance, name), classmethod)
    found = record_classes.find(type(instance), name)
    if isinstance(found, property) and record_classes.is_written(found.fget):
        return False
    if isinstance(instance, ModuleType) or name in getattr(instance, "__dict__", ()):
        return True
    if found is ABSENT:
        return not record_classes.written(type(instance), "__getattr__")
    is_method = hasattr(type(found), "__get__") and (callable(found) or type(found) is classmethod)
    return not (is_method or record_classes.written(type(found), "__get__"))


def _get(b: Builder, value: Value, name: str) -> Value:
    kind, cls = value.type, symbols.class_of(value)
    if isinstance(kind, Struct) and structs.has_field(kind, name):
        return structs.get_field(b, value, name)
    if isinstance(kind, Record) and kind.cls is Super:
        after, receiver = memory.fields(b, value)
        return symbols.by_class(b, receiver, lambda one: _inherited(b, one, name, after.constant))
    is_private = name.startswith("_") and not name.startswith("__")
    if cls in stand_ins.CLASSES and is_private and b.activation.frame.code.is_ours:
        value = conversion.lifted(b, value)  # The library reads a constant through its stand-in.
        kind, cls = value.type, stand_ins.CLASSES[cls]
    if value.is_const and isinstance(value.constant, type):
        return _of_class(b, value.constant, name)
    if isinstance(kind, Symbol) and (issubclass(cls, type) or _has_own(kind, name)):
        return symbols.by_constant(b, value, lambda one: get(b, one, name))
    if isinstance(kind, Symbol) and all(_is_data(c.value, name) for c in kind.choices):
        return get(b, value, name)
    if value.is_const and _is_data(value.constant, name):
        result = folding.folded(b, getattr, [value, const(name)], picks=True)
        if result is None:
            raise b.refusal(f"the attribute {name} of a {cls.__name__} can't be compiled")
        return result
    found = record_classes.find(cls, name)
    if not (isinstance(found, property) and record_classes.is_written(found.fget)):
        if isinstance(kind, Record) and name in kind.names and kind.cls is not Keywords:
            return memory.fields(b, value)[kind.names.index(name)]
        if isinstance(kind, Object) and objects.has_field(b, value, name):
            return objects.get_field(b, value, name)
    return _from_class(b, value, name, found)


def _inherited(b: Builder, receiver: Value, name: str, after: type) -> Value:
    cls = symbols.class_of(receiver)
    owner = receiver.constant if issubclass(cls, type) else cls
    if after not in owner.__mro__:
        b.fail(TypeError)
    return _from_class(b, receiver, name, record_classes.find(owner, name, after))


def _has_own(kind: Symbol, name: str) -> bool:
    return len({name in getattr(choice.value, "__dict__", ()) for choice in kind.choices}) > 1


def _of_class(b: Builder, cls: type, name: str) -> Value:
    found = record_classes.find(cls, name)
    if isinstance(found, classmethod) and record_classes.is_written(found.__func__):
        return bound(found.__func__, const(cls))
    if method := registry.CLASS_METHODS.get(name) if found is not ABSENT else None:
        if not record_classes.is_written(getattr(found, "__func__", found)):
            return bound(method, const(cls))
    if not hasattr(cls, name):
        b.fail(AttributeError)
    return const(getattr(cls, name))


def _from_class(b: Builder, value: Value, name: str, found: Any) -> Value:
    cls = symbols.class_of(value)
    if isinstance(registry.method(cls, name), property):
        found = registry.method(cls, name)
    if isinstance(found, property) and found.fget:
        return b.call(const(found.fget), [value])
    if isinstance(found, functools.cached_property):
        return memoization.call_property(b, found.func, value)
    if isinstance(found, staticmethod):
        return const(found.__func__)
    if isinstance(found, classmethod):
        return bound(found.__func__, value if issubclass(cls, type) else const(cls))
    if record_classes.is_written(found) or isinstance(found, CACHED):
        return bound(found, value)
    if name == "__class__":
        return const(cls)
    if found is vars(object).get(name) and name in ("__init__", "__setattr__"):
        return bound(found, value)
    if found is ABSENT:
        if method := record_classes.written(cls, "__getattr__"):
            return b.call(const(method), [value, const(name)])
        b.fail(b.guard_failure(f"a {cls.__name__} has no attribute {name}"))
    if not hasattr(type(found), "__get__"):
        return const(found)
    if callable(found):
        return bound(builtin_method(name), value)
    raise b.refusal(f"the attribute {name} of a {cls.__name__} can't be compiled")


def assign(b: Builder, target: Value, name: str, value: Value) -> None:
    symbols.by_class(b, target, lambda one: _assign(b, one, name, value))


def _has_own_setattr(cls: type) -> bool:
    return record_classes.find(cls, "__setattr__") is not object.__setattr__


def _assign(b: Builder, target: Value, name: str, value: Value) -> None:
    cls = symbols.class_of(target)
    found = record_classes.find(cls, name)
    if isinstance(target.type, Struct):
        structs.set_field(b, target, name, value)
    elif isinstance(found, property) and found.fset:
        b.call(const(found.fset), [target, value])
    elif not isinstance(target.type, Object) or cls is list:
        raise b.refusal(SIDE_EFFECT)
    elif _has_own_setattr(target.type.cls) or isinstance(found, property):
        raise b.refusal(f"assigning to {name} of a {cls.__name__} can't be compiled")
    else:
        objects.set_field(b, target, name, value)
