"""How large ints may get. Importing this doesn't import the compiler itself."""

from typing import NamedTuple

from turnkit_fast.compiler.errors import LARGE_MEMBER, LONG_ORDER, GuardFailure, Refusal
from turnkit_fast.compiler.typesystem.types import Int, Type, walk

MAX_BITS = 4096
MAX_GUESSED_BITS = 1024
"""Where no stored int is that wide. LLVM takes long over products of wider ones."""
MAX_ORDER_ROOM = 64


class Widths(NamedTuple):
    """A guess at how large ints get. If it is wrong, the code stops and is compiled `wider`."""

    bits: int = 128
    """The most that any int has."""
    wide_shifts: bool = False
    """May a word, shifted by a count of unknown size, outgrow a word?"""
    wide_sums: bool = False
    """May the sum or product of two words outgrow a word?"""
    large_members: bool = False
    """May a set of ints, or of pairs of ints, have a member for which it has no bit?"""
    order_room: int = 0
    """How many times the room that the sample needs is given to the order of a position's sets.

    It is 0 as long as the rules are not known to see that order.
    """

    def holding(self, shapes: tuple[Type, ...]) -> "Widths":
        """Wide enough to work with the ints in these positions."""
        ints = [kind for shape in shapes for kind in walk(shape) if isinstance(kind, Int)]
        most = max((kind.high.bit_length() for kind in ints), default=0)
        if most > MAX_BITS:
            raise Refusal(f"an int of more than {MAX_BITS:,} bits can't be compiled")
        bits = max(self.bits, (most + 127) // 64 * 64)
        return self._replace(bits=bits, wide_shifts=self.wide_shifts or most >= 63)

    def wider(self, stop: GuardFailure) -> "Widths | None":
        if stop == LARGE_MEMBER:
            return self._replace(large_members=True)
        if stop == LONG_ORDER:
            is_allowed = self.order_room < MAX_ORDER_ROOM
            return self._replace(order_room=max(1, 2 * self.order_room)) if is_allowed else None
        if not (self.wide_shifts and self.wide_sums):
            return self._replace(wide_shifts=True, wide_sums=self.wide_shifts)
        return self._replace(bits=2 * self.bits) if 2 * self.bits <= MAX_GUESSED_BITS else None
