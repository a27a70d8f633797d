"""How much room compiled code gives to ints and sets. Importing this doesn't load the compiler."""

from __future__ import annotations

import math
from typing import NamedTuple

from turnkit_fast.compiler.errors import LARGE_MEMBER, LONG_ORDER, GuardFailure, Refusal
from turnkit_fast.compiler.typesystem.types import Int, Type, walk

MAX_BITS = 4096
MAX_GUESSED_BITS = 1024
"""The limit where no stored int is that wide. LLVM takes long over products of wider ones."""
MAX_ORDER_ROOM = 64


class Widths(NamedTuple):
    """A guess at how large ints get. If it is wrong, a guard fails, and `wider` gives the next."""

    bits: int = 128
    """The most bits that any int has."""
    wide_shifts: bool = False
    """May a word, shifted by a count of unknown size, outgrow a word?"""
    wide_sums: bool = False
    """May the sum or product of two words outgrow a word?"""
    large_members: bool = False
    """May a set of ints, or of pairs of ints, have a member for which it has no bit?"""
    order_room: int = 0
    """The room for the order of a position's sets, as a multiple of what the sample needs.

    It is 0 as long as the rules are not known to see that order.
    """

    def holding(self, shapes: tuple[Type, ...]) -> Widths:
        """Return widths that are enough to work with the ints in these positions."""
        ints = [kind for shape in shapes for kind in walk(shape) if isinstance(kind, Int)]
        most_bits = max((kind.high.bit_length() for kind in ints), default=0)
        if most_bits > MAX_BITS:
            raise Refusal(f"an int of more than {MAX_BITS:,} bits can't be compiled")
        words = math.ceil(most_bits / 64) + 1  # One word is spare, for sums and shifts.
        fills_a_word = most_bits >= 63
        return self._replace(
            bits=max(self.bits, 64 * words), wide_shifts=self.wide_shifts or fills_a_word
        )

    def wider(self, failure: GuardFailure) -> Widths | None:
        """Return the next guess after this failure, or None if there is no more room to give."""
        if failure == LARGE_MEMBER:
            return self._replace(large_members=True)
        if failure == LONG_ORDER:
            if self.order_room >= MAX_ORDER_ROOM:
                return None
            return self._replace(order_room=max(1, 2 * self.order_room))
        # An int overflowed. The cheapest remedy comes first.
        if not self.wide_shifts:
            return self._replace(wide_shifts=True, wide_sums=False)
        if not self.wide_sums:
            return self._replace(wide_sums=True)
        if 2 * self.bits <= MAX_GUESSED_BITS:
            return self._replace(bits=2 * self.bits)
        return None
