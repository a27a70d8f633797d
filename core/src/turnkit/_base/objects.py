"""Looks into any object, without running its own code."""

import contextlib
import enum
import types
from typing import Any

ATOMS = frozenset({int, str, float, bool, bytes, complex, range, type(None)})
"""The types that hold nothing else, and can't change."""


def can_change(value: Any, depth: int = 20) -> bool:
    """Return whether a value holds anything but numbers, strings, tuples and frozen objects.

    A value that is nested deeper than `depth` is supposed to be mutable.
    """
    if type(value) in ATOMS or isinstance(value, enum.Enum):
        return False
    if isinstance(value, tuple | frozenset):
        parts = list(value)
    elif overrides(value, "__setattr__"):  # That is how a class is frozen.
        parts = list(fields_of(value).values())
    else:
        return True
    return depth == 0 or any(can_change(part, depth - 1) for part in parts)


def holds_a_set(value: Any, depth: int = 4) -> bool:
    """Return whether a value is a frozenset, or has one in its first `depth` levels."""
    if type(value) in ATOMS or isinstance(value, enum.Enum) or depth == 0:
        return False
    if isinstance(value, frozenset):
        return True
    parts = value if isinstance(value, tuple) else fields_of(value).values()
    return any(holds_a_set(part, depth - 1) for part in parts)


def overrides(thing: object, method: str) -> bool:
    """Return whether the class of `thing` replaces this method of `object`."""
    return getattr(type(thing), method) is not getattr(object, method)


def fields_of(thing: object) -> dict[str, Any]:
    """Return an object's attributes, from its `__dict__` and its slots."""
    found = dict(dict_of(thing) or {})
    for slot in slots_of(type(thing)):
        with contextlib.suppress(AttributeError):  # A slot may be empty.
            found[slot] = object.__getattribute__(thing, slot)
    return found


def dict_of(thing: object) -> dict[str, Any] | None:
    """Return an object's `__dict__`, or None if it has none."""
    try:
        attributes: dict[str, Any] = object.__getattribute__(thing, "__dict__")
    except AttributeError:
        return None
    return attributes


def slots_of(cls: type) -> list[str]:
    """Return the names of the slots of a class and of its base classes."""
    names = []
    for base in cls.__mro__:
        if "__slots__" not in vars(base):
            continue
        for name, member in vars(base).items():
            if type(member) is types.MemberDescriptorType:
                names.append(name)
    return names
