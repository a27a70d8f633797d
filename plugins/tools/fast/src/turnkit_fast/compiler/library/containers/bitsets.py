"""In a set, small ints, pairs of them and symbols are one bit each, in words of 32 bits."""

import numbers
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.hashing import hash_of
from turnkit_fast.compiler.library.primitives import rolled

SIDE, BITS, WORDS, FULL = 16, 256, 8, 2**32 - 1


def bit_of(packing: Any, member: Any) -> int:
    """The bit that stands for this member, or -1.

    `packing` is None, `int`, the class of a pair, or a dict that gives each symbol's bit.
    """
    if packing is None or isinstance(packing, dict):
        return -1 if packing is None else packing.get(as_key(member), -1)
    if (bit := primitives.bit_of_ints(packing, member)) is not None:
        return bit
    if primitives.may_have_own(member, "__eq__", "__hash__"):
        primitives.stop("looking among ints for a value with its own == or hash can't be compiled")
    if packing is int:
        return primitives.for_each_class(_small, member, BITS)  # type: ignore[no-any-return]
    return primitives.for_each_class(_square, packing, member)  # type: ignore[no-any-return]


def _square(cls: type, member: Any) -> int:
    if isinstance(member, tuple) if cls is tuple else type(member) is cls:
        pair = member if cls is tuple else primitives.compared(member)
        if len(pair) == 2:
            row = primitives.for_each_class(_small, pair[0], SIDE)
            column = primitives.for_each_class(_small, pair[1], SIDE)
            if row >= 0 and column >= 0:
                return row * SIDE + column  # type: ignore[no-any-return]
    return -1


def _small(number: Any, limit: int) -> int:
    if isinstance(number, numbers.Number) and not isinstance(number, int | float):
        primitives.stop("looking for such a number among ints can't be compiled")
    is_whole = isinstance(number, int | float) and 0 <= number < limit and number == int(number)
    return primitives.within(int(number), 0, limit - 1) if is_whole else -1


def as_key(member: Any) -> Any:
    return primitives.for_each_class(_hashable, member)


def _hashable(member: Any) -> Any:
    if isinstance(member, set):
        return frozenset(member)
    if primitives.is_mutable(member):
        hash_of(member)  # It raises a TypeError if the member is or holds a list, for one.
    return member


def only_words(self: Any, allowed: tuple[int, ...]) -> Any:
    if self._table:
        primitives.misfit()
    for index in rolled(WORDS if min(allowed) < FULL else 0):
        if self._words[index] & ~allowed[index]:
            primitives.misfit()
    return self._words


def as_words(members: Any, packing: Any) -> Any:
    words = primitives.new_words()
    for member in members:
        bit = primitives.within(bit_of(packing, member), 0, BITS - 1)
        words[bit >> 5] |= 1 << (bit & 31)
    return words
