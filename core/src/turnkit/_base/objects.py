"""Looks into any object, without running its own code."""

import contextlib
import enum
import types
from typing import Any

ATOMS = frozenset({int, str, float, bool, bytes, complex, range, type(None)})
"""The types that hold nothing else, and can't change."""


def can_change(value: Any, depth: int = 20) -> bool:
    """Is there anything but numbers, strings, tuples and frozen objects in this value?"""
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
    """Is this value a frozenset, or is there one among its items or fields?"""
    if type(value) in ATOMS or isinstance(value, enum.Enum) or not depth:
        return False
    if isinstance(value, frozenset):
        return True
    parts = value if isinstance(value, tuple) else fields_of(value).values()
    return any(holds_a_set(part, depth - 1) for part in parts)


def overrides(thing: object, method: str) -> bool:
    """Whether its class replaces this method of `object`."""
    return getattr(type(thing), method) is not getattr(object, method)


def fields_of(thing: object) -> dict[str, Any]:
    """An object's attributes, from its `__dict__` and its slots."""
    found = dict(dict_of(thing) or {})
    for slot in slots_of(type(thing)):
        with contextlib.suppress(AttributeError):
            found[slot] = object.__getattribute__(thing, slot)
    return found


def dict_of(thing: object) -> dict[str, Any] | None:
    try:
        attributes: dict[str, Any] = object.__getattribute__(thing, "__dict__")
    except AttributeError:
        return None
    return attributes


def slots_of(cls: type) -> list[str]:
    return [
        name
        for base in cls.__mro__
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if type(member) is types.MemberDescriptorType
    ]
