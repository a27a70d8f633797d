"""The tables that say which of the library's functions and methods stands for which of Python's."""

import functools
import importlib
import math
import operator
import os
import pkgutil
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from turnkit_fast.compiler.frontend import foreign_values

T = TypeVar("T")
General = Annotated[Any, "its ints have no bounds"]
"""Annotates a parameter of a `noinline` function, so that callers with any ints share one copy."""
AnySet = Annotated[Any, "a set is taken for a frozenset"]
"""Annotates such a parameter so that sets, frozensets and constant ones share one copy."""

FUNCTIONS: dict[Any, Any] = {}
"""For each of Python's functions and classes, the library's function that is called instead."""
CLASS_METHODS: dict[str, Any] = {}
"""The library's class methods, such as `fromkeys`, by their names."""
NOINLINE: set[Any] = set()
SINGLE_COPY: set[Any] = set()
UNCATCHABLE: set[Any] = set()
_PUBLIC: set[Any] = set()
CLASSES: dict[type, type] = {}
"""For each of Python's classes, the class that holds the library's methods for it."""

STORED_FORMS: dict[type, Any] = {}
"""For some classes, a function that gives a value in the one form in which a position stores it."""

TABULATED = {chr, str, repr, format, bin, math.comb, math.factorial, math.perm}
"""The functions that are worth a table of all answers whenever the arguments have few values."""
PURE = {
    *TABULATED,
    *(abs, all, any, bool, callable, divmod, float, frozenset, hex, int, issubclass, len, max, min),
    *(bytes.maketrans, bytes.fromhex),
    *(ord, pow, range, round, slice, sum, tuple, str.maketrans, operator.index),
    *(function for function in vars(math).values() if callable(function)),
}
"""The functions that may be called while compiling, if their arguments are constants."""
READERS = {"get", "count", "index", "total"}
"""The methods of constant lists and dicts that may be called while compiling."""
MUTATORS = {
    *("add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop", "popitem"),
    *("popleft", "remove", "reverse", "rotate", "setdefault", "sort", "subtract", "update"),
}
"""The methods that change a container, which a constant one must refuse."""


def implements(*originals: Any) -> Callable[[T], T]:
    """Return a decorator that makes a function the stand-in for these functions of Python's."""

    def register(function: T) -> T:
        FUNCTIONS.update(dict.fromkeys(originals, function))
        _PUBLIC.add(function)
        return function

    return register


def class_method(function: T) -> T:
    """Make a function the stand-in for Python's class method of the same name."""
    CLASS_METHODS[function.__name__] = function  # type: ignore[attr-defined]
    _PUBLIC.add(function)
    return function


def methods_for(*classes: type) -> Callable[[type[T]], type[T]]:
    """Return a decorator that makes a class's methods the stand-ins for those of these classes."""

    def register(methods: type[T]) -> type[T]:
        CLASSES.update(dict.fromkeys(classes, methods))
        for name, function in vars(methods).items():
            if callable(function) and any(hasattr(cls, name) for cls in classes):
                _PUBLIC.add(function)
        return methods

    return register


def noinline(function: T) -> T:
    """Mark a long function that is better called than inlined. It is `uncatchable` too."""
    NOINLINE.add(function)
    return uncatchable(function)


def single_copy(function: T) -> T:
    """Mark a `noinline` function that LLVM must not inline either, since that gains no speed."""
    SINGLE_COPY.add(function)
    return noinline(function)


def uncatchable(function: T) -> T:
    """Mark a function whose steps are not CPython's, so that an exception in it stops the code.

    An `except` could otherwise see another exception, or other half-done work, than in Python.
    """
    UNCATCHABLE.add(function)
    return function


def is_public(function: Any) -> bool:
    """Return whether a function of the library stands for one of Python's."""
    return function in _PUBLIC


def methods_of(cls: type) -> type | None:
    """Return the library's class with the methods for one of Python's classes, or None."""
    return next((CLASSES[base] for base in cls.__mro__ if base in CLASSES), None)


@functools.lru_cache(maxsize=5000)
def method(cls: type, name: str) -> Any:
    """Return the library's version of a method, or None if it or Python's class lacks that."""
    methods = methods_of(cls)
    if methods is None or not hasattr(cls, name):
        return None
    for base in methods.__mro__:
        if base is not object and name in vars(base):
            return vars(base)[name]
    return None


def load_all() -> None:
    """Import every module of the library, which fills the tables."""
    for module in pkgutil.walk_packages([os.path.dirname(__file__)], f"{__package__}."):
        if "numpy" not in module.name or foreign_values.numpys_classes():
            importlib.import_module(module.name)
