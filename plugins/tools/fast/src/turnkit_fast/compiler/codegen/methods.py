"""Bound methods, and the special methods behind operators."""

import functools
from typing import Any, NamedTuple

from turnkit_fast.compiler.codegen import records
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.typesystem.types import Method


class BuiltinMethod:
    """A method of one of Python's own classes, by name."""

    def __init__(self, name: str) -> None:
        self.name = name


builtin_method = functools.cache(BuiltinMethod)
"""Returns the one `BuiltinMethod` for a name, so that it is the same constant on every pass."""


class Super(NamedTuple):
    """The class of the record that `super()` gives."""

    after: type
    receiver: Any


def bound(function: Any, receiver: Value) -> Value:
    """Return a function that is bound to its first argument."""
    return records.make([const(function), receiver], Method, Method._fields)


def special(value: Value, name: str) -> Value | None:
    """Return a bound special method such as `__add__`, if an author or the library wrote one."""
    cls = class_of(value)
    method = record_classes.written(cls, name) or registry.method(cls, name)
    return bound(method, value) if method else None
