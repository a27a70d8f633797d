"""Bound methods, and the special methods behind operators."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

from turnkit_fast.compiler.codegen import memory, symbols
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.typesystem.types import Method


class BuiltinMethod:
    """A method of one of Python's own classes, by name."""

    def __init__(self, name: str) -> None:
        self.name = name


class Super(NamedTuple):
    after: type
    receiver: Any


builtin_method = functools.cache(BuiltinMethod)


def bound(function: Any, receiver: Value) -> Value:
    return memory.record([const(function), receiver], Method, Method._fields)


def special(b: Builder, value: Value, name: str) -> Value | None:
    """The method behind an operator, if an author or the library has written one."""
    cls = symbols.class_of(value)
    method = record_classes.written(cls, name) or registry.method(cls, name)
    return bound(method, value) if method else None
