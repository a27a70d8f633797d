"""Finds the *shape* of a game's positions: one type that holds a sample, with room to spare."""

from __future__ import annotations

import enum
import string
from typing import Any

from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.library.containers import bitsets
from turnkit_fast.compiler.typesystem import bit_members
from turnkit_fast.compiler.typesystem.inference import MAX_SYMBOLS, Learner
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.types import (
    MAX_WORD,
    Collection,
    Int,
    Record,
    Seq,
    Symbol,
    Type,
    symbol_of,
    text_of,
)

_LARGE_BOUNDS = ((2**28, 2**31 - 1), (2**54, 2**56 - 1))
_ITEM_BOUNDS = ((15, 2**5 - 1), (63, 2**7 - 1), (2**13, 2**15 - 1), *_LARGE_BOUNDS)
_LONE_BOUNDS = ((3, 2**5 - 1), (63, 2**8 - 1), *_LARGE_BOUNDS)
"""For the largest int in the sample, the bound that is allowed for."""


class ShapeLearner(Learner):
    """Guesses at all positions from a sample. `misses` says how often the guess was too tight."""

    def __init__(self, misses: int) -> None:
        self.misses, self.is_item = misses, False

    def is_symbol(self, cls: type, values: list[Any]) -> bool:
        if cls is not str:
            return super().is_symbol(cls, values)
        distinct = set(values)
        # Words such as "white" all show up early in the sample. Rows of a board keep changing.
        is_complete = len(distinct) <= 40 and distinct == set(values[: len(values) // 2 + 1])
        return all(len(text) == 1 for text in distinct) or (is_complete and self.misses < 2)

    def symbols(self, values: list[Any]) -> Type:
        distinct = list({id(value): value for value in values}.values())
        for cls in set(map(type, distinct)):
            if issubclass(cls, enum.Enum):
                distinct += cls
            elif cls is str and self.misses >= 3:
                distinct += string.printable
        kind = symbol_of(distinct)
        if isinstance(kind, Symbol) and len(kind.choices) > MAX_SYMBOLS:
            raise Refusal("a position holds objects that are equal only to themselves")
        return kind

    def sequence(self, values: list[Any], depth: int) -> Seq:
        was_item, self.is_item = self.is_item, True
        try:
            return super().sequence(values, depth)
        finally:
            self.is_item = was_item

    def ints(self, low: int, high: int) -> Int:
        """A sequence's items are kept small. An int on its own may be a counter."""
        largest = max(high, -low) << 3 * self.misses
        steps = _ITEM_BOUNDS if self.is_item else _LONE_BOUNDS
        bound = next((bound for seen, bound in steps if largest <= seen), 0)
        if not bound:  # Boards of bits fill whole words.
            bits = max(high, ~low).bit_length()
            words = -(-bits // 64) << max(0, self.misses - 2)
            bound = MAX_WORD if bits < 64 else 2 ** (64 * words) - 1
        return Int(~bound if low < 0 else 0, bound)

    def lengths(self, low: int, high: int) -> Int:
        return Int(low, high) if low == high else Int(0, high + (high + 4) * (1 + self.misses) // 2)

    def text(self, values: list[str]) -> Seq:
        kind = text_of(values)
        letters = set("".join(values)) | set(string.printable if self.misses else "")
        return Seq(str, symbol_of(letters), self.lengths(kind.length.low, kind.length.high))

    def containers(self, cls: type, values: list[Any], depth: int) -> Type:
        if cls not in (frozenset, set, list, dict):
            raise Refusal(f"a position that holds a {cls.__name__} can't be compiled")
        members = self.sequence([tuple(v.items()) if cls is dict else v for v in values], depth)
        item = members.item
        if cls in (list, dict):
            return Collection(cls, members)
        packing = bit_members.packing_of(item, Layout())
        if packing and all(bitsets.bit_of(packing, m) >= 0 for m in frozenset().union(*values)):
            if isinstance(item, Record):
                item = Record(item.cls, (Int(0, bitsets.SIDE - 1),) * 2, item.names)
            elif isinstance(item, Int):
                item = Int(0, bitsets.BITS - 1)
            if not isinstance(item, Symbol) or len(item.choices) <= bitsets.BITS // 2:
                return Collection(cls, Seq(tuple, item, Int(0, bitsets.BITS)), is_packed=True)
        sizes = self.lengths(-1, members.length.high)  # With -1, a set's size never looks fixed.
        return Collection(cls, Seq(tuple, members.item, sizes))
