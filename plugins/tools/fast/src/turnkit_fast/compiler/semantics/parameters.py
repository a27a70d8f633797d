"""Treats the arguments of a library function as CPython treats those of the original.

A function that is written in C checks its arguments' classes, and calls `iter` on an iterable at
once, even if it goes through the items later. The library says what it wants in its annotations.
"""

import typing
from collections.abc import Iterable
from typing import Any

from turnkit_fast.compiler.codegen import conversion, dispatch, records, symbols
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.frontend import foreign_values
from turnkit_fast.compiler.frontend.source import Code
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.library import primitives, registry
from turnkit_fast.compiler.library.containers import sets
from turnkit_fast.compiler.semantics import iteration
from turnkit_fast.compiler.typesystem.types import Object

_ACCEPTED: dict[Any, Any] = {
    int: int,
    bool: int,
    float: (int, float),
    str: str,
    list[Any]: list,
    int | None: (int, type(None)),
    str | None: (str, type(None)),
}
"""The classes that an argument may have, for each annotation that is checked."""


def checked(b: Builder, code: Code, arguments: dict[str, Value]) -> dict[str, Value]:
    """Return the arguments for a call of one of the library's public functions or methods."""
    star_parameter = code.arguments.vararg.arg if code.arguments.vararg else None
    result = dict(arguments)
    for name, value in arguments.items():
        if name == star_parameter or value.holds(primitives.NOTHING):
            continue
        annotation = code.function.__annotations__.get(name)
        if typing.get_origin(annotation) is Iterable:
            result[name] = iteration.started(b, value)
        elif annotation in _ACCEPTED:
            result[name] = _of_class(b, value, _ACCEPTED[annotation])
    return result


def _of_class(b: Builder, value: Value, classes: Any) -> Value:
    """Return the value. Where it has none of these classes, emit a `TypeError`."""

    def check(one: Value) -> Value:
        if foreign_values.is_numpys_number(class_of(one)) and class_of(one).__name__ != "bool":
            (one,) = records.fields(b, one)
        if not issubclass(class_of(one), classes):
            b.fail(TypeError)
        return symbols.unwrap_enum(b, one)

    return dispatch.by_class(b, value, check)


def generalized(b: Builder, code: Code, arguments: dict[str, Value]) -> dict[str, Value]:
    """Return the arguments for a `noinline` function. Each `AnySet` is passed as a frozenset."""
    result = dict(arguments)
    for name, value in arguments.items():
        is_set = class_of(value) in (set, frozenset)
        if is_set and code.function.__annotations__.get(name) is registry.AnySet:
            members = conversion.lifted(b, value)
            result[name] = Value(Object(sets.FrozenSet, members.type.site_types), members.register)
    return result
