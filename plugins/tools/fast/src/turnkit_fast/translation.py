"""Gives numba an ordinary class's methods, and a fingerprint of everything that they depend on.

`self` becomes a small struct of the game's numeric fields, read at run time, so that one
compilation serves all values of the options. Everything else that a method names is a constant.
"""

import enum
import functools
import inspect
import os
import sys
import sysconfig
import types as python
from collections.abc import Iterator
from typing import Any

import attrs
import numba
import numpy as np
from numba import extending, types

from turnkit import Game
from turnkit_fast.cache import digest

MAX_FIELD_WORDS = 64
"""A larger field is compiled in as a constant, and not copied on every call."""

_STANDARD = sysconfig.get_path("stdlib")
_ENTRIES = (
    *("turn", "moves", "apply", "outcome", "chances", "key", "evaluate"),
    *("promising_moves", "is_solved", "previous_states"),
)


class Translation:
    def __init__(self, game: Game[Any, Any]) -> None:
        self.fields: dict[str, Any] = {}
        self.members: dict[str, Any] = {}  # functions, properties and constants
        self._described: dict[Any, int] = {}
        self._jitted: dict[Any, Any] = {}
        cls = type(game)
        declared = attrs.fields_dict(cls) if attrs.has(cls) else getattr(game, "__dict__", {})
        facts: list[object] = []
        names = list(_ENTRIES)
        for name in names:
            if name in self.fields or name in self.members or name.startswith("__"):
                continue
            member = inspect.getattr_static(game, name, attrs.NOTHING)
            if member is attrs.NOTHING:
                continue
            function = getattr(member, "fget", None) or getattr(member, "__func__", member)
            if isinstance(function, python.FunctionType):
                self.members[name] = member
                facts.append((name, type(member).__name__, self._describe(function)))
                # Helpers count too, since one may be passed `self`.
                names += {
                    n: None for f in self._described for n in _names(f.__code__) if n not in names
                }
            elif name in declared and _is_field(value := getattr(game, name)):
                self.fields[name] = value
                facts.append((name, str(numba.typeof(value))))
            else:
                self.members[name] = getattr(game, name)
                facts.append((name, self._describe(self.members[name])))
        self.fingerprint = digest(facts)

    def words(self) -> np.ndarray[Any, Any]:
        """The fields' values, in the order in which the struct is read."""
        numbers = list(_flattened(tuple(self.fields.values())))
        packed = np.zeros(len(numbers) + 1, np.int64)
        for index, number in enumerate(numbers):
            (packed.view(np.float64) if isinstance(number, float) else packed)[index] = number
        return packed

    def numba_type(self) -> Any:
        """The type of `self`, with the game's fields and methods attached."""
        if self.fingerprint not in _TYPES:
            _TYPES[self.fingerprint] = self._register()
        return _TYPES[self.fingerprint]

    def _register(self) -> Any:
        layout = [(f"field_{name}", numba.typeof(value)) for name, value in self.fields.items()]
        cls = type("Rules", (types.Type,), {"types": [kind for _, kind in layout]})
        extending.register_model(cls)(
            lambda manager, kind: extending.models.StructModel(manager, kind, layout)
        )
        for name in self.fields:
            extending.make_attribute_wrapper(cls, f"field_{name}", name)
        for name, member in self.members.items():
            self._attach(cls, name, member)
        return cls(f"Rules_{self.fingerprint}")

    def _attach(self, cls: type, name: str, member: Any) -> None:
        if isinstance(member, python.FunctionType):
            method = self._clone(member)
            typer = functools.wraps(method)(lambda *arguments, **keywords: method)
            extending.overload_method(cls, name, strict=False)(typer)
        elif isinstance(member, staticmethod):
            static = self._convert(member.__func__, [])
            extending.overload_method(cls, name, strict=False)(
                lambda self, *arguments: lambda self, *arguments: static(*arguments)
            )
        elif isinstance(member, property) and isinstance(member.fget, python.FunctionType):
            getter = numba.njit(self._clone(member.fget))
            extending.overload_attribute(cls, name)(lambda self: lambda self: getter(self))
        else:
            constant = self._convert(member, [])
            extending.overload_attribute(cls, name)(lambda self: lambda self: constant)

    def _clone(self, function: python.FunctionType) -> python.FunctionType:
        """The same code, in which the helpers that it names are compiled ones."""
        names = _names(function.__code__)
        scope = {"__name__": __name__, "__builtins__": __builtins__}
        cells = tuple(python.CellType() for _ in function.__closure__ or ())
        clone = python.FunctionType(function.__code__, scope, None, function.__defaults__, cells)
        # Machine code is linked by name, so no two versions of a function may share one.
        clone.__qualname__ = f"{function.__name__}_{self._described[function]}_{self.fingerprint}"
        self._jitted.setdefault(function, numba.njit(clone))
        for name in names:
            if name in function.__globals__ and not name.startswith("__"):
                scope[name] = self._convert(function.__globals__[name], names)
        for cell, value in zip(cells, _enclosed(function), strict=True):
            cell.cell_contents = self._convert(value, names)
        return clone

    def _convert(self, value: Any, names: list[str], within: tuple[Any, ...] = ()) -> Any:
        value = getattr(value, "py_func", value)
        if _is_helper(value):
            if value not in self._jitted:
                self._clone(value)
            return self._jitted[value]
        if _is_own_module(value) and value not in within:
            module = python.ModuleType(value.__name__)
            for name in (name for name in names if name in vars(value)):
                setattr(module, name, self._convert(vars(value)[name], names, (*within, value)))
            return module
        if type(value) in (list, tuple):
            return tuple(self._convert(item, names) for item in value)
        return value

    def _describe(self, value: Any, names: list[str] | None = None, within: Any = ()) -> object:
        """Data that changes whenever compiled code that uses `value` would."""
        value = getattr(value, "py_func", value)
        if _is_helper(value):
            if value in self._described:
                return ("function", self._described[value])
            self._described[value] = len(self._described)
            names = _names(value.__code__)
            used = [(name, value.__globals__[name]) for name in names if name in value.__globals__]
            inputs = (used, _enclosed(value), value.__defaults__)
            return (self._describe(value.__code__), self._describe(inputs, names))
        if isinstance(value, python.CodeType):
            shape = (value.co_argcount, value.co_varnames, value.co_freevars, value.co_names)
            return (value.co_code, value.co_exceptiontable, shape, self._describe(value.co_consts))
        if _is_own_module(value) and value not in within:
            used = [(name, vars(value)[name]) for name in names or () if name in vars(value)]
            return self._describe(used, names, (*within, value))
        if isinstance(value, tuple | list):
            items = [self._describe(item, names, within) for item in value]
            return (getattr(value, "_fields", None), items)
        if isinstance(value, np.ndarray):
            return (value.shape, str(value.dtype), value.tobytes())
        if isinstance(value, enum.EnumMeta):
            return repr(list(value))
        if isinstance(value, frozenset):
            return sorted(map(repr, value))
        if isinstance(value, int | float | str | bytes | range | slice | enum.Enum | np.generic):
            return repr(value)
        fields = (getattr(value, "_fields", None), getattr(value, "_field_defaults", None))
        return (type(value).__name__, getattr(value, "__name__", None), repr(fields))


_TYPES: dict[str, Any] = {}


def _names(code: python.CodeType) -> list[str]:
    inner = (const for const in code.co_consts if isinstance(const, python.CodeType))
    return list(dict.fromkeys([*code.co_names, *(name for each in inner for name in _names(each))]))


def _enclosed(function: python.FunctionType) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or ()]


def _is_library(name: str | None) -> bool:
    """numba knows these itself. A user's own `queue.py` is told apart by where it lies."""
    package = (name or "").partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or _STANDARD
    standard = package in sys.stdlib_module_names and file.startswith(
        (_STANDARD, os.path.join(sys.base_prefix, "DLLs"))
    )
    return standard or package in ("numpy", "numba")


def _is_helper(value: Any) -> bool:
    return isinstance(value, python.FunctionType) and not _is_library(value.__module__)


def _is_own_module(value: Any) -> bool:
    return isinstance(value, python.ModuleType) and not _is_library(value.__name__)


def _flattened(value: Any) -> Iterator[Any]:
    if type(value) is tuple:
        for item in value:
            yield from _flattened(item)
    else:
        yield value


def _is_field(value: Any) -> bool:
    numbers = list(_flattened(value))
    return len(numbers) <= MAX_FIELD_WORDS and all(
        type(number) in (bool, float) or (type(number) is int and -(2**63) <= number < 2**63)
        for number in numbers
    )
