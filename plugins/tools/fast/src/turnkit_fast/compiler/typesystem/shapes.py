"""Finds the *shape* of a game's positions: one type that holds a sample, with room to spare."""

from __future__ import annotations

import enum
import math
import string
from typing import Any

from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.library.containers import bitsets
from turnkit_fast.compiler.typesystem import bit_members
from turnkit_fast.compiler.typesystem.inference import MAX_SYMBOLS, TypeLearner, distinct_objects
from turnkit_fast.compiler.typesystem.layout import Layout, magnitude_bits
from turnkit_fast.compiler.typesystem.type_operations import symbol_of, text_of
from turnkit_fast.compiler.typesystem.types import (
    MAX_WORD,
    Collection,
    Int,
    Record,
    Seq,
    Symbol,
    Type,
)

# Each pair says: if no int in the sample is larger than the first number, allow for the second.
_LARGE_BOUNDS = ((2**28, 2**31 - 1), (2**54, 2**56 - 1))
_ITEM_BOUNDS = ((15, 2**5 - 1), (63, 2**7 - 1), (2**13, 2**15 - 1), *_LARGE_BOUNDS)
_LONE_BOUNDS = ((3, 2**5 - 1), (63, 2**8 - 1), *_LARGE_BOUNDS)

_MAX_VOCABULARY = 40
_BITS_PER_MISS = 3
# After so many misses, the learner takes a more costly guess.
_MISSES_FOR_WORDS_AS_TEXT = 2
_MISSES_FOR_ALL_CHARACTERS = 3
_MISSES_BEFORE_DOUBLING_BITBOARDS = 2


class ShapeLearner(TypeLearner):
    """Guesses at all positions from a sample. `misses` says how often the guess was too tight."""

    def __init__(self, misses: int) -> None:
        self.misses = misses
        self._is_in_sequence = False

    def is_symbol(self, cls: type, values: list[Any]) -> bool:
        if cls is not str:
            return super().is_symbol(cls, values)
        distinct = set(values)
        if all(len(text) == 1 for text in distinct):
            return True
        # Words such as "white" all show up early in the sample. Rows of a board keep changing.
        first_half = set(values[: len(values) // 2 + 1])
        is_complete = len(distinct) <= _MAX_VOCABULARY and distinct == first_half
        return is_complete and self.misses < _MISSES_FOR_WORDS_AS_TEXT

    def symbols(self, values: list[Any]) -> Type:
        choices = distinct_objects(values)
        for cls in set(map(type, choices)):
            if issubclass(cls, enum.Enum):
                choices.extend(cls)  # All its members, not only those that were seen.
            elif cls is str and self.misses >= _MISSES_FOR_ALL_CHARACTERS:
                choices.extend(string.printable)
        kind = symbol_of(choices)
        if isinstance(kind, Symbol) and len(kind.choices) > MAX_SYMBOLS:
            raise Refusal("a position holds objects that are equal only to themselves")
        return kind

    def sequence(self, values: list[Any], depth: int) -> Seq:
        was_in_sequence = self._is_in_sequence
        self._is_in_sequence = True
        try:
            return super().sequence(values, depth)
        finally:
            self._is_in_sequence = was_in_sequence

    def ints(self, low: int, high: int) -> Int:
        bound = self._bound_for(low, high)
        return Int(-bound - 1 if low < 0 else 0, bound)

    def _bound_for(self, low: int, high: int) -> int:
        """Return the largest int to allow for.

        A sequence's items are kept small. An int on its own may be a counter, and gets more room.
        """
        largest = max(high, -low) << (_BITS_PER_MISS * self.misses)
        for seen, bound in _ITEM_BOUNDS if self._is_in_sequence else _LONE_BOUNDS:
            if largest <= seen:
                return bound
        # An int this large is probably a bitboard, which fills whole words.
        bits = magnitude_bits(Int(low, high))
        if bits < 64:
            return MAX_WORD
        doublings = max(0, self.misses - _MISSES_BEFORE_DOUBLING_BITBOARDS)
        words = math.ceil(bits / 64) << doublings
        return (1 << (64 * words)) - 1

    def lengths(self, low: int, high: int) -> Int:
        return Int(low, high) if low == high else self._varying_length(high)

    def _varying_length(self, longest: int) -> Int:
        """Return an interval with about half as much again to spare, and more after each miss."""
        spare = (longest + 4) * (1 + self.misses) // 2
        return Int(0, longest + spare)

    def text(self, values: list[str]) -> Seq:
        seen = text_of(values).length
        letters = set("".join(values))
        if self.misses > 0:
            letters.update(string.printable)
        return Seq(str, symbol_of(letters), self.lengths(seen.low, seen.high))

    def containers(self, cls: type, values: list[Any], depth: int) -> Type:
        if cls is list:
            return Collection(list, self.sequence(values, depth))
        if cls is dict:
            return Collection(dict, self.sequence([tuple(each.items()) for each in values], depth))
        if cls not in (frozenset, set):
            raise Refusal(f"a position that holds a {cls.__name__} can't be compiled")
        members = self.sequence(values, depth)
        packed_member = _packed_member_type(members.item, values)
        if packed_member:
            return Collection(cls, Seq(tuple, packed_member, Int(0, bitsets.BITS)), is_packed=True)
        # A set's size is never taken to be fixed.
        return Collection(cls, Seq(tuple, members.item, self._varying_length(members.length.high)))


def _packed_member_type(member: Type, sample: list[Any]) -> Type | None:
    """Return the type of all the members that have a bit, if these sets can be stored as bits."""
    encoding = bit_members.packing_of(member, Layout())
    if not encoding:
        return None
    if any(bitsets.bit_of(encoding, each) < 0 for each in frozenset().union(*sample)):
        return None
    if isinstance(member, Record):
        coordinate = Int(0, bitsets.SIDE - 1)
        return Record(member.cls, (coordinate, coordinate), member.names)
    if isinstance(member, Int):
        return Int(0, bitsets.BITS - 1)
    if isinstance(member, Symbol) and len(member.choices) > bitsets.BITS // 2:
        return None
    return member
