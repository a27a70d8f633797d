"""The position as the kernels see it: a C structure with the same fields for every game.

A kernel never sees a move. It knows a move only by the position that the move leads to.
"""

import ctypes
import functools
from typing import Any

from turnkit_fast.compiler.library.primitives import wrapping_product

OVER = -2
"""The turn of a finished position."""

Array = Any
"""A ctypes array."""
Row = Any
"""A state or a key, packed into an array of 64-bit words. Equal values have equal words."""

_LOW_32_BITS = 0xFFFFFFFF
# Odd multipliers that mix a word's bits well, written as signed words.
_GOLDEN_RATIO = -0x61C8864680B583EB
_FINAL_MIXER = -0x40A7B892E31B1A47
_LEHMER_MULTIPLIER = -0x0ECA8515D19D563B


class Position(ctypes.Structure):
    """A packed state, and what the rules say about it. `position_class` gives the fields sizes."""

    turn: int
    """The seat to move, `CHANCE` or `OVER`."""
    probability: float
    """The probability of the chance move that led here."""
    payoffs: Array
    """One payoff for each seat, if the game is over."""
    state: Row
    orders: Array
    """The order of the state's sets. It is empty unless the rules can see that order."""
    key: Row
    cost: float
    """The cost of the move that led here. Only an informed puzzle has this field."""
    heuristic: float
    """The estimated cost from here to a goal. Only an informed puzzle has this field."""


@functools.lru_cache(maxsize=100)
def position_class(
    *, seats: int, state_words: int, order_codes: int, key_words: int, is_informed: bool
) -> type[Position]:
    """Return the subclass of `Position` for one game. With no key words, the state is the key."""
    fields: list[tuple[str, Any]] = [
        ("turn", ctypes.c_int64),
        ("probability", ctypes.c_double),
        ("payoffs", ctypes.c_double * seats),
        ("state", ctypes.c_int64 * state_words),
        ("orders", ctypes.c_uint16 * order_codes),
    ]
    members: dict[str, Any] = {"_fields_": fields}
    if key_words:
        fields.append(("key", ctypes.c_int64 * key_words))
    else:
        members["key"] = property(_state_as_key)
    if is_informed:
        fields.append(("cost", ctypes.c_double))
        fields.append(("heuristic", ctypes.c_double))
    return type("Position", (Position,), members)


def _state_as_key(position: Position) -> Row:
    return position.state


def extended(base: Any, **fields: Any) -> Any:
    """Return a subclass of a structure with further fields, whose sizes depend on the game."""
    return _extended(base, tuple(fields.items()))


@functools.lru_cache(maxsize=100)
def _extended(base: Any, fields: tuple[tuple[str, Any], ...]) -> Any:
    """Return one class for equal fields, so that a kernel is compiled only once for them."""
    return type(base.__name__, (base,), {"_fields_": fields})


def same(one: Row, other: Row) -> bool:
    """Return whether two rows are equal. It looks at every word, which needs no branch."""
    difference = 0
    for index in range(len(one)):
        difference |= one[index] ^ other[index]
    return not difference


def slot_of(row: Row, size: int) -> int:
    """Return a row's slot in a hash table of `size` slots. The size is at most 2**31."""
    hashed = 0
    for index in range(len(row)):
        hashed = wrapping_product(hashed ^ row[index], _GOLDEN_RATIO)
        hashed ^= _high_half(hashed)
    # Read the 32 bits as a fraction of 1. Scaling that is quicker than taking a remainder.
    fraction = _high_half(wrapping_product(hashed, _FINAL_MIXER))
    return (fraction * size) >> 32


def _high_half(word: int) -> int:
    """Return the upper 32 bits of a word, which a multiplication mixes best."""
    return (word >> 32) & _LOW_32_BITS


class RandomGenerator(ctypes.Structure):
    """A Lehmer generator of random numbers. Its state must be odd."""

    _fields_ = (("state", ctypes.c_int64),)

    def bits(self) -> int:
        """Return 32 random bits."""
        self.state: int = wrapping_product(self.state, _LEHMER_MULTIPLIER)
        return (self.state >> 32) & _LOW_32_BITS
