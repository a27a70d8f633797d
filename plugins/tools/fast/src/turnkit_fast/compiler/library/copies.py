"""The module `copy`."""

import collections
import copy
import enum
import numbers
import re
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.registry import implements

ATOMS = (numbers.Number, str, bytes, frozenset, range, re.Pattern, enum.Enum, type(None))
"""The classes of the values that a copy may share with its original."""


@implements(copy.copy)
def copy_(value: Any) -> Any:
    """Return a shallow copy, which shares its parts with the original."""
    return primitives.for_each_class(_shallow, value)


def _shallow(value: Any) -> Any:
    """Return a shallow copy of a value of one known class."""
    if isinstance(value, list | dict | set | collections.deque | bytearray):
        return value.copy()
    if primitives.is_array(value):
        return value.__copy__()
    is_kept = isinstance(value, (tuple, *ATOMS)) or primitives.is_numpys_number(value)
    return value if is_kept else primitives.copied(value, lambda field: field)


@implements(copy.deepcopy)
def deepcopy(value: Any) -> Any:
    """Return a copy that shares nothing changeable with the original."""
    return primitives.for_each_class(_deep, value, {})


def _deep(value: Any, seen: dict[int, None]) -> Any:
    """Return a deep copy of a value of one known class. `seen` has the addresses copied so far."""

    def inner(part: Any) -> Any:
        return primitives.for_each_class(_deep, part, seen)

    if type(value) is frozenset:  # A new one, which may have another order.
        return frozenset([inner(member) for member in value])
    has_parts = primitives.is_mutable(value) or primitives.holds_sets(value)
    if isinstance(value, ATOMS) or (isinstance(value, tuple) and not has_parts):
        return value
    if primitives.is_numpys_number(value):
        return value
    is_flat = primitives.is_array(value) or isinstance(value, bytearray)
    address = primitives.address(value._items if is_flat else value)
    if address is not None:
        if address in seen:
            primitives.stop(
                "a deep copy of something that holds one object twice can't be compiled"
            )
        seen[address] = None
    if is_flat:
        return _shallow(value)
    if type(value) is set:
        return {inner(member) for member in value}
    if type(value) is dict:
        return {inner(key): inner(item) for key, item in value.items()}
    if type(value) is not list and type(value) is not tuple:
        return primitives.copied(value, inner)
    return type(value)([inner(item) for item in value])
