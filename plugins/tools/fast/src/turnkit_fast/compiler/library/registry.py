"""Which of the library's functions and methods stands for which of Python's."""

import functools
import importlib
import math
import operator
import os
import pkgutil
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

T = TypeVar("T")
General = Annotated[Any, "its ints have no bounds"]
"""For a parameter of a function that is `noinline`, so that all callers share one copy."""
AnySet = Annotated[Any, "a set is taken for a frozenset"]
"""Likewise, so that sets, frozensets and constant ones share one copy."""

FUNCTIONS: dict[Any, Any] = {}
CLASS_METHODS: dict[str, Any] = {}
NOINLINE: set[Any] = set()
UNCATCHABLE: set[Any] = set()
_PUBLIC: set[Any] = set()
CLASSES: dict[type, type] = {}
"""For each of Python's classes, the class that holds the library's methods for it."""

TABULATED = {chr, str, repr, format, bin, math.comb, math.factorial, math.perm}
"""Worth a table of all answers whenever the arguments have few values."""
PURE = {
    *TABULATED,
    *(abs, all, any, bool, callable, divmod, float, frozenset, hex, int, issubclass, len, max, min),
    *(ord, pow, range, round, slice, sum, tuple, str.maketrans, operator.index),
    *(function for function in vars(math).values() if callable(function)),
}
"""May be called while compiling."""
READERS = {"get", "count", "index", "total"}
"""The methods of constant lists and dicts that may be."""
MUTATORS = {
    *("add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop", "popitem"),
    *("popleft", "remove", "reverse", "rotate", "setdefault", "sort", "subtract", "update"),
}


def implements(*originals: Any) -> Callable[[T], T]:
    def register(function: T) -> T:
        FUNCTIONS.update(dict.fromkeys(originals, function))
        _PUBLIC.add(function)
        return function

    return register


def class_method(function: T) -> T:
    CLASS_METHODS[function.__name__] = function  # type: ignore[attr-defined]
    _PUBLIC.add(function)
    return function


def methods_for(*classes: type) -> Callable[[type[T]], type[T]]:
    def register(methods: type[T]) -> type[T]:
        CLASSES.update(dict.fromkeys(classes, methods))
        for name, function in vars(methods).items():
            if callable(function) and any(hasattr(cls, name) for cls in classes):
                _PUBLIC.add(function)
        return methods

    return register


def noinline(function: T) -> T:
    """Marks a long function that is better called than inlined. It is `uncatchable` too."""
    NOINLINE.add(function)
    return uncatchable(function)


def uncatchable(function: T) -> T:
    """Marks a function whose steps are not CPython's, so an exception in it stops the code.

    An `except` could otherwise see another exception, or other half-done work, than in Python.
    """
    UNCATCHABLE.add(function)
    return function


def is_public(function: Any) -> bool:
    """Does this function of the library stand for one of Python's?"""
    return function in _PUBLIC


def methods_of(cls: type) -> type | None:
    return next((CLASSES[base] for base in cls.__mro__ if base in CLASSES), None)


@functools.lru_cache(maxsize=5000)
def method(cls: type, name: str) -> Any:
    """The library's version of a method, if Python's class has one of that name."""
    methods = methods_of(cls)
    if methods is None or not hasattr(cls, name):
        return None
    return next((vars(base)[name] for base in methods.__mro__[:-1] if name in vars(base)), None)


def load_all() -> None:
    for module in pkgutil.walk_packages([os.path.dirname(__file__)], f"{__package__}."):
        importlib.import_module(module.name)
