"""Says what makes up each kind of Python object, so that the fingerprint can describe it.

An object's *outline* is a list of the values that decide how it behaves, apart from its ordinary
attributes. Those count only if the rules may read them, so the fingerprint asks for them by name.
"""

import dataclasses
import enum
import functools
import re
import sys
from collections.abc import Iterator
from types import BuiltinMethodType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

import attrs

from turnkit.toolkit import plain_function
from turnkit_fast.compiler.cache_analysis import cache_keys, cached_results
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.frontend.bytecode import names_used

_NEVER_COMPILED = {"__attrs_init_subclass__", "__init_subclass__", "__getstate__", "__setstate__"}
_USUAL_KEY_CLASSES = {"int", "str", "tuple"}
_PICKLE_PROTOCOL = 4


class Indescribable(Exception):
    """The rules can reach something that has no reliable description."""


def outline(thing: Any, game: Any) -> list[Any]:
    """Return the values that make up an object, or raise `Indescribable`."""
    if isinstance(thing, ModuleType):
        return [thing.__name__ if record_classes.is_standard(thing.__name__) else "module"]
    if callable(thing) and record_classes.is_numpys(thing):
        return [getattr(thing, "__name__", ""), sys.modules["numpy"].__version__]
    if isinstance(thing, re.Pattern):
        return [thing.pattern, thing.flags]
    if isinstance(thing, type):
        return _of_class(thing, game)
    if plain_function(thing) is not thing:
        return [plain_function(thing)]
    if record_classes.is_written(thing):
        return _of_function(thing)
    if isinstance(thing, MethodType):
        return [thing.__func__, thing.__self__]
    if isinstance(thing, property):
        return [type(thing), thing.fget, thing.fset]
    if isinstance(thing, functools.cached_property):
        return [type(thing), thing.func]
    if _is_pythons_own_function(thing):
        name = f"{getattr(thing, '__module__', '')}.{thing.__qualname__}"
        return [name, getattr(thing, "__self__", None)]
    if isinstance(thing, cache_keys.CACHED):
        return _of_cached_function(thing)
    wrapped = _wrapped_function(thing)
    if wrapped:
        return [type(thing), wrapped]
    if isinstance(thing, enum.Enum):
        return [type(thing), thing.name, thing.value]
    if record_classes.find(type(thing), "__new__") is object.__new__:
        return _of_plain_instance(thing, game)
    return _as_pickled(thing)


def _is_pythons_own_function(thing: Any) -> bool:
    """Return whether an object that no author wrote is a function, or a method written in C."""
    if isinstance(thing, FunctionType | BuiltinMethodType):
        return True
    return hasattr(type(thing), "__objclass__")


def _wrapped_function(thing: Any) -> Any:
    """Return the function inside a decorator's object, such as a `staticmethod`, or None."""
    return getattr(thing, "__dict__", {}).get("__wrapped__", getattr(thing, "__func__", None))


def _of_function(function: FunctionType) -> list[Any]:
    """Return a function's code, its defaults, and the variables outside it that it uses."""
    enclosed = []
    for cell in function.__closure__ or ():
        try:
            enclosed.append(cell.cell_contents)
        except ValueError:  # The variable has not been assigned yet.
            enclosed.append(...)
    global_names = sorted(names_used(function.__code__) & function.__globals__.keys())
    used_globals = {name: function.__globals__[name] for name in global_names}
    defaults = (function.__defaults__, function.__kwdefaults__)
    return [function.__code__, defaults, enclosed, used_globals]


def _of_cached_function(cached: Any) -> list[Any]:
    """Return a cached function, and those facts about its contents that the compiler looks at."""
    key_classes = {part.cls.__qualname__ for part in cache_keys.parts_in_cache(cached)}
    unusual_classes = sorted(key_classes - _USUAL_KEY_CLASSES)
    contents = [unusual_classes, int(cached_results.largest_difference(cached))]
    return [type(cached), cached.__wrapped__, cached.cache_parameters(), contents]


def _of_plain_instance(instance: Any, game: Any) -> list[Any]:
    """Return an instance's class, and its fields if `==` reads them without naming them."""
    if instance is game or not record_classes.has_equality(type(instance)):
        return [type(instance)]
    names = record_classes.field_names(instance)
    return [type(instance), *(getattr(instance, name, None) for name in names)]


def _as_pickled(thing: Any) -> list[Any]:
    """Return the parts from which `pickle` would make the object again."""
    try:
        parts = thing.__reduce_ex__(_PICKLE_PROTOCOL)
        return [list(part) if isinstance(part, Iterator) else part for part in parts]
    except Exception as error:
        raise Indescribable from error


def _of_class(cls: Any, game: Any) -> list[Any]:
    """Return a class's name, bases, declared fields, special methods and enum members."""
    if record_classes.is_standard(cls.__module__):
        return [f"{cls.__module__}.{cls.__qualname__}"]
    fields: list[Any] = [getattr(cls, "_fields", ()), getattr(cls, "_field_defaults", ())]
    if dataclasses.is_dataclass(cls):
        fields += [_of_dataclass_field(field) for field in dataclasses.fields(cls)]
    if attrs.has(cls) and cls is not type(game):
        fields += [_of_attrs_field(field) for field in attrs.fields(cls)]
    members = dict(cls.__members__) if issubclass(cls, enum.Enum) else None
    is_record = record_classes.is_record(cls)
    special = _special_methods(cls)
    return [cls.__name__, type(cls), cls.__bases__, fields, special, members, is_record]


def _of_dataclass_field(field: Any) -> list[Any]:
    flags = (field.init, field.compare, field.kw_only)
    return [field.name, field.default, field.default_factory, flags]


def _of_attrs_field(field: Any) -> list[Any]:
    default = getattr(field.default, "factory", field.default)
    flags = (field.init, field.eq, field.order, field.kw_only, bool(field.validator))
    keys = (field.eq_key, field.order_key, getattr(field.default, "takes_self", None))
    return [field.name, field.alias, default, field.converter, flags, keys]


def _special_methods(cls: type) -> dict[str, Any]:
    """Return the members of a class that Python uses without the rules naming them.

    For one that no author wrote, such as a dataclass's `__eq__`, only its presence counts.
    """
    special = {}
    for name, member in sorted(vars(cls).items()):
        if not name.startswith("__") and name != "_missing_":
            continue
        if name in _NEVER_COMPILED or name.startswith(("__slotnames", "__annotat")):
            continue
        is_written = record_classes.is_written(getattr(member, "__wrapped__", member))
        special[name] = member if is_written or name == "__match_args__" else None
    return special


def attribute_names(thing: Any) -> set[str]:
    """Return the names of an object's ordinary attributes. The standard library's don't count."""
    if record_classes.is_numpys(thing):
        return set()
    if isinstance(thing, ModuleType | type):
        module = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
        if record_classes.is_standard(module):
            return set()
        names = set(vars(thing))
    else:
        if record_classes.is_standard(type(thing).__module__) and not hasattr(thing, "__dict__"):
            return set()
        names = set(getattr(thing, "__dict__", ()))
        for base in type(thing).__mro__:
            names.update(name for name, member in vars(base).items() if _is_field(member))
    return {name for name in names if not name.startswith(("__", "_abc_"))}


def attribute(thing: Any, name: str) -> Any:
    """Return the value of an attribute, or the class of the exception that reading it raises."""
    if isinstance(thing, ModuleType | type):
        member = vars(thing)[name]
        return None if _is_accessor(member) else member
    try:
        return getattr(thing, name)
    except Exception as error:
        return type(error)


def beyond_fields(record: Any) -> dict[str, Any]:
    """Return the attributes that a frozen instance was given later, as by `__post_init__`."""
    fields = record_classes.field_names(record)
    return {
        name: value
        for name, value in getattr(record, "__dict__", {}).items()
        if name not in fields and not _is_field(record_classes.find(type(record), name))
    }


def _is_field(member: Any) -> bool:
    """Return whether a class's member is a slot or a cached property of its instances."""
    return isinstance(member, functools.cached_property | MemberDescriptorType)


def _is_accessor(member: Any) -> bool:
    """Return whether a member is a slot or a NamedTuple's field, which the outline covers."""
    cls = type(member)
    if cls is property:
        return False
    return hasattr(cls, "__set__") and record_classes.is_standard(cls.__module__)
