"""A hash that is the same in Python and in compiled code, and in every process."""

import enum
import math
import numbers
from typing import Any

from turnkit_fast.compiler.library import primitives

MASK = 2**32 - 1
# Odd multipliers that mix bits well, and are small enough that a product fits in a word.
_MIXER = 0x2C1B3C6D
_IMAGINARY = 0x3779B1
# Any distinct numbers would do for these.
_FIRST_HASH = 1
_HASH_OF_INFINITY = 2
_SALT_OF_MEMBERS = 7


def hash_of(value: Any) -> int:
    """Return a hash of 32 bits. Values that Python calls equal have the same hash."""
    if primitives.is_numpys_number(value):
        return hash_of(value.item())
    if isinstance(value, int):
        return _mix(0, (value & MASK) ^ ((value >> 32) & MASK) ^ ((value >> 61) & MASK))
    if isinstance(value, float):
        return _of_float(value)
    hashed = _FIRST_HASH
    if isinstance(value, str):
        for letter in value:
            hashed = _mix(hashed, ord(letter))
    elif isinstance(value, frozenset):
        for member in primitives.members_of(value):  # A sum is the same in every order.
            hashed = (hashed + _mix(_SALT_OF_MEMBERS, hash_of(member))) & MASK
    elif isinstance(value, complex):  # With no imaginary part, it has its real part's hash.
        hashed = (hash_of(value.real) + _IMAGINARY * (hash_of(value.imag) - hash_of(0))) & MASK
    elif isinstance(value, numbers.Rational):
        hashed = hash_of(float(value))
    elif isinstance(value, enum.Enum):
        hashed = hash_of(value.name or "")
    else:
        parts = (
            value if type(value) is tuple or type(value) is bytes else primitives.compared(value)
        )
        for part in parts:
            hashed = _mix(hashed, hash_of(part))
    return hashed


def _of_float(value: float) -> int:
    """Return a float's hash. A whole one has its int's, and any other that of its lower digits."""
    if math.isinf(value):
        return _HASH_OF_INFINITY
    return hash_of(int(value) if value.is_integer() else int((value % 1024) * 2**40))


def _mix(hashed: int, more: int) -> int:
    """Return one hash made of two, by a multiplication and an xorshift."""
    hashed = (((hashed + more + 1) & MASK) * _MIXER) & MASK
    return hashed ^ (hashed >> 15)
