"""Makes instances: enum members, NamedTuples, attrs classes, dataclasses and ordinary classes.

The constructor that attrs or `dataclasses` generates has no source to compile. So this module does
what that constructor would do.
"""

import dataclasses
import enum
import functools
import inspect
from typing import Any, NamedTuple

import attrs

from turnkit_fast.compiler.codegen import dispatch, folding, objects, records
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.frontend.record_classes import ABSENT
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import builtins as library_builtins
from turnkit_fast.compiler.semantics import attributes

_UNSUPPORTED_METHODS = ("__new__", "__getattribute__", "__attrs_pre_init__", "__del__")
_signature = functools.lru_cache(maxsize=200)(inspect.signature)


class _Field(NamedTuple):
    """How a generated constructor finds the value of one field."""

    name: str
    parameter: str | None
    """The constructor's parameter for the field, if it has one."""
    default: Any = ABSENT
    factory: Any = None
    takes_self: bool = False
    """Is the factory given the half-made instance?"""
    converter: Any = None


def construct(b: Builder, cls: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    """Emit a call of a class, and return the instance."""
    if issubclass(cls, enum.Enum) and len(arguments) == 1:
        return _enum_member(b, cls, arguments[0])
    if inspect.isabstract(cls):
        b.fail(TypeError)
    has_fields = record_classes.declared_fields(cls) is not None
    has_unsupported_method = record_classes.has_written(cls, *_UNSUPPORTED_METHODS)
    if has_unsupported_method or not (has_fields or _is_ordinary(cls)):
        raise unsupported(b, cls)
    if has_fields and not record_classes.written(cls, "__init__"):
        return _run_generated_constructor(b, cls, arguments, keywords)
    instance = objects.new(b, cls)
    b.call(const(record_classes.find(cls, "__init__")), [instance, *arguments], keywords)
    return _as_record_if_frozen(b, instance)


def _enum_member(b: Builder, cls: Any, value: Value) -> Value:
    """Emit a call such as `Colour(1)`."""
    members = b.program.intern({member.value: member for member in cls}, cls)
    member = folding.tabulated(b, cls, [value])
    return member or b.call_library(library_builtins.member, members, value)


def _is_ordinary(cls: Any) -> bool:
    """Is it an author's class, whose call just makes an empty object and runs `__init__`?"""
    if cls.__new__ is not object.__new__ or record_classes.is_standard(cls.__module__):
        return False
    return not record_classes.written(type(cls), "__call__")


def _run_generated_constructor(
    b: Builder, cls: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """Do what the generated constructor would: bind the arguments, and fill each field."""
    try:
        given = dict(_signature(cls).bind(*arguments, **keywords).arguments)
    except TypeError:
        b.fail(TypeError)
    fields = _fields(b, cls)
    if given.keys() - {field.parameter for field in fields}:  # As with an `InitVar`.
        raise unsupported(b, cls)
    post_init_name = "__attrs_post_init__" if attrs.has(cls) else "__post_init__"
    post_init = record_classes.written(cls, post_init_name)
    is_seen_half_made = post_init or any(field.takes_self for field in fields)
    if record_classes.is_record(cls) and not is_seen_half_made:
        return _new_record(b, cls, fields, given)

    instance = objects.new(b, cls)
    for field in fields:
        if value := _initial_value(b, field, given, instance):
            objects.set_field(b, instance, field.name, value)
    if post_init:
        b.call(const(post_init), [instance])
    return _as_record_if_frozen(b, instance)


def _new_record(b: Builder, cls: type, fields: list[_Field], given: dict[str, Value]) -> Value:
    """Make a frozen instance directly in registers."""
    values = {}
    for field in fields:
        if value := _initial_value(b, field, given, instance=None):
            values[field.name] = value
    if len(values) < len(fields):
        raise unsupported(b, cls)
    return records.make(list(values.values()), cls, tuple(values))


def _initial_value(
    b: Builder, field: _Field, given: dict[str, Value], instance: Value | None
) -> Value | None:
    """Return the value that the constructor gives to a field, or None if it gives none."""
    if field.parameter in given:
        value = given[field.parameter]
    elif field.factory:
        value = b.call(const(field.factory), [instance] if instance and field.takes_self else [])
    elif field.default is not ABSENT:
        value = const(field.default)
    else:
        return None
    return b.call(const(field.converter), [value]) if field.converter else value


def _as_record_if_frozen(b: Builder, instance: Value) -> Value:
    """Return a finished object. If its class is frozen, it becomes a record."""
    cls = instance.type.cls
    names = record_classes.declared_fields(cls)
    if names is None or not record_classes.is_record(cls):
        return instance
    return records.make(objects.as_fields(b, instance, names), cls, names)


def _fields(b: Builder, cls: Any) -> list[_Field]:
    """Return the fields of a NamedTuple, an attrs class or a dataclass."""
    if issubclass(cls, tuple):
        return [_Field(name, name, cls._field_defaults.get(name, ABSENT)) for name in cls._fields]
    if not attrs.has(cls):
        return [_dataclass_field(field) for field in dataclasses.fields(cls)]
    for field in attrs.fields(cls):
        if field.validator:
            raise b.refusal(f"the validator of {cls.__name__}.{field.name} can't be compiled")
    return [_attrs_field(field) for field in attrs.fields(cls)]


def _dataclass_field(field: dataclasses.Field[Any]) -> _Field:
    return _Field(
        field.name,
        parameter=field.name if field.init else None,
        default=ABSENT if field.default is dataclasses.MISSING else field.default,
        factory=None if field.default_factory is dataclasses.MISSING else field.default_factory,
    )


def _attrs_field(field: Any) -> _Field:
    found = _Field(field.name, field.alias if field.init else None, converter=field.converter)
    if isinstance(field.default, attrs.Factory):  # type: ignore[arg-type]
        return found._replace(factory=field.default.factory, takes_self=field.default.takes_self)
    if field.default is not attrs.NOTHING:
        return found._replace(default=field.default)
    return found


def replace(b: Builder, instance: Value, /, **changes: Value) -> Value:
    """Emit `attrs.evolve`, `dataclasses.replace` or a NamedTuple's `_replace`."""

    def rebuild(one: Value) -> Value:
        cls = class_of(one)
        if record_classes.declared_fields(cls) is None:
            b.fail(TypeError)
        kept = {
            field.parameter: attributes.get(b, one, field.name)
            for field in _fields(b, cls)
            if field.parameter and field.parameter not in changes
        }
        return construct(b, cls, [], kept | changes)

    return dispatch.by_class(b, instance, rebuild)


def unsupported(b: Builder, callee: Any) -> Refusal:
    """Return the refusal for a function or a class that the compiler doesn't know."""
    name = getattr(callee, "__name__", type(callee).__name__)
    module = getattr(callee, "__module__", None)
    if not module:  # A builtin method has none. So use the module of its receiver's class.
        module = type(getattr(callee, "__self__", None)).__module__
    if (name in ("input", "open") or module == "random") and not b.program.surroundings:
        return b.refusal(f"{name}() has a side effect, and rules with side effects run plain")
    if record_classes.is_numpys(callee):
        advice = "write a loop over single items, or call it at the top of the file"
        return b.refusal(f"numpy.{name}() can't be compiled; {advice}")
    prefix = "" if module == "builtins" else f"{module.lstrip('_')}."
    return b.refusal(f"{prefix}{name}() can't be compiled; write what it does yourself")
