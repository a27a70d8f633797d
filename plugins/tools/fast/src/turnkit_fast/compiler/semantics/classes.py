"""Makes instances: enum members, NamedTuples, attrs classes, dataclasses and ordinary classes."""

import dataclasses
import enum
import functools
import inspect
from typing import Any, NamedTuple

import attrs

from turnkit_fast.compiler.codegen import folding, memory, objects, symbols
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.frontend.record_classes import ABSENT
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import builtins
from turnkit_fast.compiler.semantics import attributes

Keywords = dict[str, Value]


class _Field(NamedTuple):
    name: str
    parameter: str | None
    default: Any = ABSENT
    factory: Any = None
    takes_self: bool = False
    converter: Any = None


def _fields(b: Builder, cls: Any) -> list[_Field]:
    if issubclass(cls, tuple):
        return [_Field(n, n, cls._field_defaults.get(n, ABSENT)) for n in cls._fields]
    found = []
    if not attrs.has(cls):
        for each in dataclasses.fields(cls):
            default, factory = (
                ABSENT if part is dataclasses.MISSING else part
                for part in (each.default, each.default_factory)
            )
            parameter = each.name if each.init else None
            found.append(
                _Field(each.name, parameter, default, None if factory is ABSENT else factory)
            )
        return found
    for field in attrs.fields(cls):
        if field.validator:
            raise b.refusal(f"the validator of {cls.__name__}.{field.name} can't be compiled")
        made = _Field(field.name, field.alias if field.init else None, converter=field.converter)
        if isinstance(field.default, attrs.Factory):  # type: ignore[arg-type]
            made = made._replace(factory=field.default.factory, takes_self=field.default.takes_self)
        elif field.default is not attrs.NOTHING:
            made = made._replace(default=field.default)
        found.append(made)
    return found


_signature = functools.lru_cache(maxsize=200)(inspect.signature)


def construct(b: Builder, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if issubclass(cls, enum.Enum) and len(arguments) == 1:
        members = b.program.keep({member.value: member for member in cls}, cls)
        member = folding.tabulated(b, cls, arguments)
        return member or b.call_library(builtins.member, members, arguments[0])
    if inspect.isabstract(cls):
        b.fail(TypeError)
    is_declared = record_classes.declared_fields(cls) is not None
    special = ("__new__", "__getattribute__", "__attrs_pre_init__", "__del__")
    is_ordinary = cls.__new__ is object.__new__ and not (
        record_classes.is_standard(cls.__module__) or record_classes.written(type(cls), "__call__")
    )
    if not (is_declared or is_ordinary) or any(
        record_classes.written(cls, name) for name in special
    ):
        raise unsupported(b, cls)
    if is_declared and not record_classes.written(cls, "__init__"):
        return _from_fields(b, cls, arguments, keywords)
    instance = objects.new(b, cls)
    b.call(const(record_classes.find(cls, "__init__")), [instance, *arguments], keywords)
    return _finished(b, instance)


def _from_fields(b: Builder, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    """What the generated constructor does."""
    try:
        given = dict(_signature(cls).bind(*arguments, **keywords).arguments)
    except TypeError:
        b.fail(TypeError)
    fields = _fields(b, cls)
    if given.keys() - {field.parameter for field in fields}:
        raise unsupported(b, cls)
    after = record_classes.written(
        cls, "__attrs_post_init__" if attrs.has(cls) else "__post_init__"
    )
    is_direct = (
        record_classes.is_record(cls) and not after and not any(f.takes_self for f in fields)
    )
    instance = None if is_direct else objects.new(b, cls)
    values = {}
    for field in fields:
        if field.parameter in given:
            value = given[field.parameter]
        elif field.factory:
            value = b.call(
                const(field.factory), [instance] if instance and field.takes_self else []
            )
        elif field.default is ABSENT:
            continue
        else:
            value = const(field.default)
        values[field.name] = b.call(const(field.converter), [value]) if field.converter else value
        if instance:
            objects.set_field(b, instance, field.name, values[field.name])
    if instance is None:
        if len(values) < len(fields):
            raise unsupported(b, cls)
        return memory.record(list(values.values()), cls, tuple(values))
    if after:
        b.call(const(after), [instance])
    return _finished(b, instance)


def _finished(b: Builder, instance: Value) -> Value:
    """An instance of a frozen class becomes a record."""
    cls = instance.type.cls
    names = record_classes.declared_fields(cls)
    if names is None or not record_classes.is_record(cls):
        return instance
    return memory.record(objects.as_fields(b, instance, names), cls, names)


def replace(b: Builder, instance: Value, /, **changes: Value) -> Value:
    """`attrs.evolve`, `dataclasses.replace` and `_replace`."""

    def rebuild(one: Value) -> Value:
        cls = symbols.class_of(one)
        if record_classes.declared_fields(cls) is None:
            b.fail(TypeError)
        kept = {
            field.parameter: attributes.get(b, one, field.name)
            for field in _fields(b, cls)
            if field.parameter and field.parameter not in changes
        }
        return construct(b, cls, [], kept | changes)

    return symbols.by_class(b, instance, rebuild)


def unsupported(b: Builder, callee: Any) -> Exception:
    name = getattr(callee, "__name__", type(callee).__name__)
    module = getattr(callee, "__module__", None) or type(getattr(callee, "__self__", 0)).__module__
    if name in ("print", "input", "open") or module == "random":
        return b.refusal(f"{name}() has a side effect, and rules with side effects run plain")
    prefix = "" if module == "builtins" else f"{module.lstrip('_')}."
    return b.refusal(f"{prefix}{name}() can't be compiled")
