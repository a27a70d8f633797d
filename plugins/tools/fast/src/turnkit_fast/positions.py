"""How the searches see a position, whatever the game. They know a move only by where it leads."""

import ctypes
import functools
from typing import Any

from turnkit_fast.compiler.library.primitives import wrapping_product

OVER = -2
"""The turn of a finished position."""

Array = Any
"""A ctypes array."""
Row = Any
"""A state or a key, packed into an array of words. Equal values have equal words."""


class Position(ctypes.Structure):
    turn: int
    probability: float
    """Of the chance move that led here. In an informed puzzle, the move's cost."""
    payoffs: Array
    state: Row
    orders: Array
    """The order of the state's sets. It is empty unless the rules can see that order."""
    key: Row


@functools.lru_cache(maxsize=100)
def position_class(
    seats: int, state_words: int, order_codes: int, key_words: int
) -> type[Position]:
    """With no words for a key, the state is the key."""
    fields = [
        ("turn", ctypes.c_int64),
        ("probability", ctypes.c_double),
        ("payoffs", ctypes.c_double * seats),
        ("state", ctypes.c_int64 * state_words),
        ("orders", ctypes.c_uint16 * order_codes),
    ]
    if key_words:
        return type(
            "Position", (Position,), {"_fields_": [*fields, ("key", ctypes.c_int64 * key_words)]}
        )
    return type("Position", (Position,), {"_fields_": fields, "key": property(_state)})


def _state(position: Position) -> Row:
    return position.state


def extended(base: Any, **fields: Any) -> Any:
    """A structure with further fields, whose sizes depend on the game."""
    return _extended(base, tuple(fields.items()))


@functools.lru_cache(maxsize=100)
def _extended(base: Any, fields: tuple[tuple[str, Any], ...]) -> Any:
    return type(base.__name__, (base,), {"_fields_": fields})


def same(one: Row, other: Row) -> bool:
    difference = 0
    for index in range(len(one)):
        difference |= one[index] ^ other[index]
    return not difference


def slot_of(row: Row, size: int) -> int:
    """A hash below `size`, which is at most 2**31."""
    hashed = 0
    for index in range(len(row)):
        hashed = wrapping_product(hashed ^ row[index], -0x61C8864680B583EB)
        hashed ^= hashed >> 32 & 0xFFFFFFFF
    return (wrapping_product(hashed, -0x40A7B892E31B1A47) >> 32 & 0xFFFFFFFF) * size >> 32


class RandomGenerator(ctypes.Structure):
    """A Lehmer generator of random numbers. Its state is odd."""

    _fields_ = (("state", ctypes.c_int64),)

    def bits(self) -> int:
        """32 random bits."""
        self.state: int = wrapping_product(self.state, -0x0ECA8515D19D563B)
        return self.state >> 32 & 0xFFFFFFFF
