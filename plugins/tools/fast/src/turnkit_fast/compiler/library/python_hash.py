"""The builtin `hash`, which decides the order of a set.

`hashing.hash_of` is another hash, for the library's own dicts: it is the same in every process.
"""

import enum
import math
import sys
from fractions import Fraction
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.primitives import bare, wrapping_product, wrapping_sum
from turnkit_fast.compiler.library.registry import General, implements, noinline

MODULUS, MODULUS_BITS = sys.hash_info.modulus, sys.hash_info.modulus.bit_length()
INFINITY, IMAGINARY = sys.hash_info.inf, sys.hash_info.imag
# The constants of xxHash, by which CPython hashes a tuple, as signed words.
PRIME_1 = 11400714785074694791 - 2**64
PRIME_2 = 14029467366897019727 - 2**64
PRIME_5 = 2870177450012600261


@implements(hash)
def hash_(value: Any, /) -> int:
    return primitives.for_each_class(_by_class, value)  # type: ignore[no-any-return]


def _by_class(value: Any) -> int:
    method: Any = type(value).__hash__
    if method is None:
        raise TypeError
    if method is int.__hash__:
        return _of_int(bare(value))
    if method is tuple.__hash__:
        return _of_tuple(value)
    if method is str.__hash__:
        return _of_text(bare(value))
    if method is enum.Enum.__hash__:
        return hash(value._name_)
    if method is float.__hash__:
        return _of_float(bare(value))
    if method is frozenset.__hash__:
        return _of_frozenset(value)
    if method is complex.__hash__:
        imaginary = wrapping_product(IMAGINARY, hash(value.imag))
        return _allowed(wrapping_sum(hash(value.real), imaginary))
    if method is Fraction.__hash__:
        inverse = pow(value.denominator, MODULUS - 2, MODULUS)
        return _of_int(value.numerator * inverse)
    if value is None:
        return primitives.hash_of_none()
    return _of_instance(value)


def _of_instance(value: Any) -> int:
    if not primitives.has_own(value, "__hash__"):
        return primitives.generated_hash(value)
    hashed: int = primitives.for_each_class(_checked_int, value.__hash__())
    if -(2**63) <= hashed < 2**63:
        return _allowed(primitives.within(hashed, -(2**63), 2**63 - 1))
    return _of_int(hashed)


def _checked_int(value: Any) -> Any:
    if not isinstance(value, int):
        raise TypeError
    return bare(value)


def _allowed(hashed: int) -> int:
    """No hash is -1, since that stands for an error in C."""
    return -2 if hashed == -1 else hashed


def _of_int(number: int) -> int:
    if -MODULUS < number < MODULUS:
        return _allowed(primitives.within(number, -MODULUS, MODULUS))
    return _allowed(number % MODULUS if number > 0 else number % -MODULUS)


@noinline
def _of_float(number: float) -> int:
    """The hash of the fraction that the float is. Halving it rotates the hash's bits."""
    if math.isinf(number):
        return INFINITY if number > 0 else -INFINITY
    size, halvings = abs(number), 0
    while size >= 2.0**53:
        size, halvings = size / 2, halvings - 1
    while not size.is_integer():
        size, halvings = size * 2, halvings + 1
    whole, right = int(size), halvings % MODULUS_BITS
    hashed = whole >> right | wrapping_product(whole, 1 << MODULUS_BITS - right) & MODULUS
    return _allowed(hashed if number > 0 else -hashed)


@noinline
def _of_tuple(items: General) -> int:
    hashed = PRIME_5
    for item in items:
        hashed = wrapping_sum(hashed, wrapping_product(hash(item), PRIME_2))
        rotated = wrapping_product(hashed, 2**31) | hashed >> 33 & 2**31 - 1
        hashed = wrapping_product(rotated, PRIME_1)
    hashed = wrapping_sum(hashed, len(items) ^ PRIME_5 ^ 3527539)
    return 1546275796 if hashed == -1 else hashed


def _of_frozenset(members: Any) -> int:
    hashed = 0
    for member in primitives.members_of(members):
        each = hash(member)
        hashed ^= wrapping_product(each ^ 89869747 ^ wrapping_product(each, 2**16), 3644798167)
    hashed ^= wrapping_product(len(members) + 1, 1927868237)
    hashed ^= (hashed >> 11 & 2**53 - 1) ^ (hashed >> 25 & 2**39 - 1)
    hashed = wrapping_sum(wrapping_product(hashed, 69069), 907133923)
    return 590923713 if hashed == -1 else hashed


@noinline
def _of_text(text: str) -> int:
    letters = primitives.new_counts()
    for letter in text:
        letters.append(ord(letter))
    return _of_letters(letters)


@noinline
def _of_letters(letters: list[int]) -> int:
    """CPython hashes a string's bytes: one, two or four a letter, as the widest letter needs."""
    if not letters:
        return 0
    widest = max(letters)
    width = 1 if widest < 2**8 else 2 if widest < 2**16 else 4
    data = [letter >> 8 * place & 0xFF for letter in letters for place in range(width)]
    return _allowed(primitives.hash_of_bytes(data))
