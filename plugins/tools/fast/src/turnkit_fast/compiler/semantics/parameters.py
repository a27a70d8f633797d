"""Treats the arguments of a library function as CPython treats those of the original.

A function that is written in C checks its arguments' classes, and calls `iter` on an iterable at
once, even if it goes through the items later. The library says what it wants in its annotations.
"""

import typing
from collections.abc import Iterable
from typing import Any

from turnkit_fast.compiler.codegen import conversion, symbols
from turnkit_fast.compiler.frontend.source import Code
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.library.containers.sets import FrozenSet
from turnkit_fast.compiler.library.primitives import NOTHING
from turnkit_fast.compiler.library.registry import AnySet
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


def prepared(b: Builder, code: Code, arguments: dict[str, Value]) -> dict[str, Value]:
    """The arguments for a call of one of the library's public functions or methods."""
    annotations = code.function.__annotations__
    spread = code.arguments.vararg.arg if code.arguments.vararg else None
    result = dict(arguments)
    for name, value in arguments.items():
        annotation = annotations.get(name)
        if name == spread or value.holds(NOTHING):
            continue
        if typing.get_origin(annotation) is Iterable:
            result[name] = iteration.started(b, value)
        elif annotation in _ACCEPTED:
            result[name] = _checked(b, value, _ACCEPTED[annotation])
    return result


def _checked(b: Builder, value: Value, classes: Any) -> Value:
    def check(one: Value) -> Value:
        if not issubclass(symbols.class_of(one), classes):
            b.fail(TypeError)
        return symbols.demoted(b, one)

    return symbols.by_class(b, value, check)


def generalized(b: Builder, code: Code, arguments: dict[str, Value]) -> dict[str, Value]:
    """The arguments for a call of one of the library's functions that are not inlined."""
    result = dict(arguments)
    for name, value in arguments.items():
        is_set = symbols.class_of(value) in (set, frozenset)
        if is_set and code.function.__annotations__.get(name) is AnySet:
            held = conversion.lifted(b, value)
            result[name] = Value(Object(FrozenSet, held.type.site_types), held.register)
    return result
