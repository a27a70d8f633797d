"""Holds a set's small ints, pairs of small ints or symbols as one bit each, in words of 32 bits.

Bit number n is `words[n >> 5] >> (n & 31) & 1`, since 2**5 is 32.
"""

import numbers
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.hashing import hash_of
from turnkit_fast.compiler.library.primitives import rolled

BITS = 256
"""An int below this has a bit."""
SIDE = 16
"""A pair of ints below this has a bit."""
WORDS = BITS // 32
FULL = 2**32 - 1
"""A word with all its bits set."""
LAST_BIT = BITS - 1
NO_BIT = -1


def bit_of(packing: Any, member: Any) -> int:
    """Return the bit that stands for a member, or `NO_BIT`.

    `packing` is None, `int`, the class of a pair, or a dict that gives each symbol's bit.
    """
    if packing is None:
        return NO_BIT
    if isinstance(packing, dict):
        return packing.get(as_key(member), NO_BIT)  # type: ignore[no-any-return]
    bit = primitives.bit_of_ints(packing, member)
    if bit is not None:
        return bit
    if primitives.may_have_own(member, "__eq__", "__hash__"):
        primitives.stop("looking among ints for a value with its own == or hash can't be compiled")
    if packing is int:
        return primitives.for_each_class(_as_small_int, member, BITS)  # type: ignore[no-any-return]
    return primitives.for_each_class(_bit_of_pair, packing, member)  # type: ignore[no-any-return]


def _bit_of_pair(cls: type, member: Any) -> int:
    """Return the bit for a member that equals a pair of small ints of this class, or `NO_BIT`."""
    is_of_class = isinstance(member, tuple) if cls is tuple else type(member) is cls
    if is_of_class:
        pair = member if cls is tuple else primitives.compared(member)
        if len(pair) == 2:
            row = primitives.for_each_class(_as_small_int, pair[0], SIDE)
            column = primitives.for_each_class(_as_small_int, pair[1], SIDE)
            if row >= 0 and column >= 0:
                return row * SIDE + column  # type: ignore[no-any-return]
    return NO_BIT


def _as_small_int(number: Any, limit: int) -> int:
    """Return the int below `limit` that a value equals, as 2.0 equals 2, or else `NO_BIT`."""
    if primitives.is_numpys_number(number):
        return _as_small_int(number.item(), limit)
    if isinstance(number, numbers.Number) and not isinstance(number, int | float):
        primitives.stop("looking for such a number among ints can't be compiled")
    is_whole = isinstance(number, int | float) and 0 <= number < limit and number == int(number)
    return primitives.within(int(number), 0, limit - 1) if is_whole else NO_BIT


def as_key(member: Any) -> Any:
    """Return a value in the form in which a set looks for it. A set becomes a frozenset."""
    return primitives.for_each_class(_hashable, member)


def _hashable(member: Any) -> Any:
    """Return `as_key` of a value of one known class."""
    if isinstance(member, set):
        return frozenset(member)
    if primitives.is_mutable(member):
        hash_of(member)  # It raises a TypeError if the member is or holds a list, for one.
    return member


def only_words(self: Any, allowed: tuple[int, ...]) -> Any:
    """Return a set's words, for storing in a position. Stops if a member has no `allowed` bit."""
    if self._table:
        primitives.misfit()
    if min(allowed) < FULL:
        for index in rolled(WORDS):
            if self._words[index] & ~allowed[index]:
                primitives.misfit()
    return self._words


def as_words(members: Any, packing: Any) -> Any:
    """Return the words for these members, which must all have a bit."""
    words = primitives.new_words()
    for member in members:
        bit = primitives.within(bit_of(packing, member), 0, LAST_BIT)
        words[bit >> 5] |= 1 << (bit & 31)
    return words
