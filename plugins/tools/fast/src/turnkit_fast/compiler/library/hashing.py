"""A hash that is the same in Python and in compiled code, and in every process."""

import enum
import math
import numbers
from typing import Any

from turnkit_fast.compiler.library import primitives

MASK = 2**32 - 1


def hash_of(value: Any) -> int:
    """32 bits. Values that Python calls equal have the same hash."""
    if isinstance(value, int):
        return _mix(0, value & MASK ^ value >> 32 & MASK ^ value >> 61 & MASK)
    if isinstance(value, float):
        return _of_float(value)
    hashed = 1
    if isinstance(value, str):
        for letter in value:
            hashed = _mix(hashed, ord(letter))
    elif isinstance(value, frozenset):
        for member in primitives.members_of(value):
            hashed = hashed + _mix(7, hash_of(member)) & MASK
    elif isinstance(value, complex):
        hashed = hash_of(value.real) + 0x3779B1 * hash_of(value.imag) - 0x3779B1 * hash_of(0) & MASK
    elif isinstance(value, numbers.Rational):
        hashed = hash_of(float(value))
    elif isinstance(value, enum.Enum):
        hashed = hash_of(value.name or "")
    else:
        for item in value if type(value) is tuple else primitives.compared(value):
            hashed = _mix(hashed, hash_of(item))
    return hashed


def _of_float(value: float) -> int:
    if math.isinf(value):
        return 2
    return hash_of(int(value) if value.is_integer() else int(value % 1024 * 2**40))


def _mix(hashed: int, more: int) -> int:
    hashed = (hashed + more + 1 & MASK) * 0x2C1B3C6D & MASK
    return hashed ^ hashed >> 15
