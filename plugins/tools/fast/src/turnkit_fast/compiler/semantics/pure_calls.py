"""Calls a pure function that the library lacks, such as `statistics.mean`, while compiling.

That is possible if its arguments are constants, or have so few values that a table holds all its
results. A function counts as pure by the module that it is from.
"""

import math
from collections.abc import Iterator
from types import BuiltinMethodType, MethodType, ModuleType
from typing import Any

from turnkit_fast.compiler.codegen import folding, records
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.frontend import foreign_values, record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import copies

PURE_MODULES = {
    *("base64", "binascii", "cmath", "colorsys", "fractions", "itertools", "json", "math"),
    *("re", "statistics", "string", "struct", "textwrap", "unicodedata", "zlib"),
}
_PURE_IN_NUMPY = {
    *("block", "cumsum", "dtype", "eye", "hstack", "identity", "indices", "kron", "linspace"),
    *("ndindex", "outer", "pad", "prod", "repeat", "tile", "tri", "tril", "triu", "vstack"),
}
_IMPURE = {"dump", "load", "pack_into", "purge", "samples", "kde_random"}
_MAX_ITEMS = 10_000
"""An iterator that gives more than this is not run to its end."""


class _TooLong(BaseException):
    """An iterator has too many items. It is no `Exception`, which would be taken for Python's."""


def try_call(
    b: Builder, function: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value | None:
    """Return the result of a call, or None if it can't be had while compiling."""
    given = [_as_constant(b, value) for value in (*arguments, *keywords.values())]
    if not _is_pure(function) or not all(map(_is_data, given)):
        return None
    gives_iterator = False

    def ask(*values: Any) -> Any:
        nonlocal gives_iterator
        named = dict(zip(keywords, values[len(arguments) :], strict=True))
        result = function(*values[: len(arguments)], **named)
        gives_iterator = isinstance(result, Iterator)
        return _all_items(result) if gives_iterator else result

    try:
        result = folding.tabulated(b, ask, given, only_reads=True)
    except _TooLong:
        return None
    if result is None:
        return None
    result = b.call_library(copies.deepcopy, result)  # Python makes a new list at each call.
    return b.call(const(iter), [result]) if gives_iterator else result


def _is_pure(function: Any) -> bool:
    name = getattr(function, "__name__", "")
    owner = getattr(function, "__self__", None)
    if isinstance(function, BuiltinMethodType | MethodType) and not isinstance(
        owner, ModuleType | type | None
    ):
        return False  # It is a method of an object, which it may change.
    if record_classes.is_numpys(function):
        return name in _PURE_IN_NUMPY
    package = str(getattr(function, "__module__", "")).lstrip("_").partition(".")[0]
    return package in PURE_MODULES and name not in _IMPURE


def _is_data(value: Value) -> bool:
    """Is it sure that the function can't run an author's code through this argument?"""
    if not value.is_const:
        return class_of(value) in (int, bool, str, tuple)
    return _is_plain(value.constant)


def _is_plain(constant: Any) -> bool:
    if type(constant) in (tuple, list):
        return all(map(_is_plain, constant))
    if type(constant) is dict:
        return _is_plain(list(constant.items()))
    if isinstance(constant, set | frozenset):
        return False  # The result could show its order.
    cls = constant if isinstance(constant, type) else type(constant)
    is_foreign = record_classes.is_standard(cls.__module__) or record_classes.is_numpys(cls)
    return is_foreign and (isinstance(constant, type) or not callable(constant))


def _as_constant(b: Builder, value: Value) -> Value:
    """Return a constant array, which is held as a record of constants, as numpy's own again."""
    cls = class_of(value)
    if value.registers or not foreign_values.is_array_class(cls):
        return value
    parts = records.fields(b, value)
    if not all(part.is_const for part in parts):
        return value
    items, start, shape, strides, *rest = [part.constant for part in parts]
    if strides != foreign_values.strides_of(shape):
        return value
    constants = [items[start : start + math.prod(shape)], 0, shape, strides, *rest]
    return const(record_classes.assemble(cls, value.type.names, constants))


def _all_items(iterator: Iterator[Any]) -> tuple[Any, ...]:
    items = []
    for item in iterator:
        items.append(item)
        if len(items) > _MAX_ITEMS or isinstance(item, Iterator):
            raise _TooLong
    return tuple(items)
