"""The builtin `hash`, which decides the order of a set.

The results must be CPython's to the last bit, so the constants and shifts are those of its hash
functions. `hashing.hash_of` is another hash, for the library's own dicts: it is the same in every
process.
"""

import enum
import math
import sys
from fractions import Fraction
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.primitives import bare, wrapping_product, wrapping_sum
from turnkit_fast.compiler.library.registry import General, implements, noinline

MODULUS = sys.hash_info.modulus
"""A number's hash is its value modulo this prime, which is one less than a power of two."""
MODULUS_BITS = MODULUS.bit_length()
INFINITY = sys.hash_info.inf
IMAGINARY = sys.hash_info.imag
_LEAST_WORD = -(2**63)
_GREATEST_WORD = 2**63 - 1

# The constants of xxHash, by which CPython hashes a tuple, as signed words.
PRIME_1 = 11400714785074694791 - 2**64
PRIME_2 = 14029467366897019727 - 2**64
PRIME_5 = 2870177450012600261
_TUPLE_LENGTH_MASK = PRIME_5 ^ 3527539
_TUPLE_IN_PLACE_OF_ERROR = 1546275796

# The constants by which CPython hashes a frozenset.
_MEMBER_MASK = 89869747
_MEMBER_FACTOR = 3644798167
_SIZE_FACTOR = 1927868237
_FINAL_FACTOR = 69069
_FINAL_TERM = 907133923
_FROZENSET_IN_PLACE_OF_ERROR = 590923713


@implements(hash)
def hash_(value: Any, /) -> int:
    """Return the hash that the running Python gives a value."""
    return primitives.for_each_class(_by_class, value)  # type: ignore[no-any-return]


def _by_class(value: Any) -> int:
    """Return the hash of a value of one known class, by the `__hash__` that it inherits."""
    method: Any = type(value).__hash__
    if method is None:
        raise TypeError
    if primitives.is_numpys_number(value):
        return hash(value.item())
    if method is bytes.__hash__:
        data = [byte for byte in value]  # noqa: C416
        return _allowed(primitives.hash_of_bytes(data)) if data else 0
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
        inverse = pow(value.denominator, MODULUS - 2, MODULUS)  # By Fermat's little theorem.
        return _of_int(value.numerator * inverse)
    if value is None:
        return primitives.hash_of_none()
    return _of_instance(value)


def _of_instance(value: Any) -> int:
    """Return the hash of an instance of an author's class."""
    if not primitives.has_own(value, "__hash__"):
        return primitives.generated_hash(value)
    hashed: int = primitives.for_each_class(_checked_int, value.__hash__())
    if _LEAST_WORD <= hashed <= _GREATEST_WORD:
        return _allowed(primitives.within(hashed, _LEAST_WORD, _GREATEST_WORD))
    return _of_int(hashed)


def _checked_int(value: Any) -> Any:
    """Return what an author's `__hash__` returned, which must be an int."""
    if not isinstance(value, int):
        raise TypeError
    return bare(value)


def _allowed(hashed: int) -> int:
    """Return the hash, but -2 in place of -1, which stands for an error in C."""
    return -2 if hashed == -1 else hashed


def _of_int(number: int) -> int:
    """Return an int's hash: its remainder by the modulus, with the int's own sign."""
    if -MODULUS < number < MODULUS:
        return _allowed(primitives.within(number, -MODULUS, MODULUS))
    return _allowed(number % MODULUS if number > 0 else number % -MODULUS)


@noinline
def _of_float(number: float) -> int:
    """Return the hash of the fraction that a float is: a whole number, halved some times."""
    if math.isinf(number):
        return INFINITY if number > 0 else -INFINITY
    size = abs(number)
    halvings = 0
    while size >= 2.0**53:
        size /= 2
        halvings -= 1
    while not size.is_integer():
        size *= 2
        halvings += 1
    # Under this modulus, halving a number rotates its bits to the right.
    whole = int(size)
    turns = halvings % MODULUS_BITS
    hashed = (whole >> turns) | (wrapping_product(whole, 1 << (MODULUS_BITS - turns)) & MODULUS)
    return _allowed(hashed if number > 0 else -hashed)


@noinline
def _of_tuple(items: General) -> int:
    """Return a tuple's hash, by one round of xxHash for each item."""
    hashed = PRIME_5
    for item in items:
        hashed = wrapping_sum(hashed, wrapping_product(hash(item), PRIME_2))
        rotated_left = wrapping_product(hashed, 2**31) | ((hashed >> 33) & (2**31 - 1))
        hashed = wrapping_product(rotated_left, PRIME_1)
    hashed = wrapping_sum(hashed, len(items) ^ _TUPLE_LENGTH_MASK)
    return _TUPLE_IN_PLACE_OF_ERROR if hashed == -1 else hashed


def _of_frozenset(members: Any) -> int:
    """Return a frozenset's hash. Its members' are joined by xor, so their order is of no matter."""
    hashed = 0
    for member in primitives.members_of(members):
        own = hash(member)
        hashed ^= wrapping_product(
            own ^ _MEMBER_MASK ^ wrapping_product(own, 2**16), _MEMBER_FACTOR
        )
    hashed ^= wrapping_product(len(members) + 1, _SIZE_FACTOR)
    # The masks make these shifts unsigned ones.
    hashed ^= ((hashed >> 11) & (2**53 - 1)) ^ ((hashed >> 25) & (2**39 - 1))
    hashed = wrapping_sum(wrapping_product(hashed, _FINAL_FACTOR), _FINAL_TERM)
    return _FROZENSET_IN_PLACE_OF_ERROR if hashed == -1 else hashed


@noinline
def _of_text(text: str) -> int:
    """Return a string's hash. Strings of all types share the code that works on their letters."""
    letters = primitives.new_counts()
    for letter in text:
        letters.append(ord(letter))
    return _of_letters(letters)


@noinline
def _of_letters(letters: list[int]) -> int:
    """Return the hash of a string's bytes: one, two or four a letter, as the widest one needs."""
    if not letters:
        return 0
    widest = max(letters)
    if widest < 2**8:
        width = 1
    elif widest < 2**16:
        width = 2
    else:
        width = 4
    data = [(letter >> (8 * place)) & 0xFF for letter in letters for place in range(width)]
    return _allowed(primitives.hash_of_bytes(data))
