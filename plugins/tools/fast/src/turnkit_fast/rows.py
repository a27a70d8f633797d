"""How kernels see a position: as a row of 64-bit words, whatever the game.

    turn | probability | a payoff per seat | the state's ints | the key's ints

The probability, of the move that led here, and the payoffs are floats. Moves never appear: a
kernel knows a move only by its place in the game's own list.
"""

from typing import Any, NamedTuple

import numpy as np

from turnkit import CHANCE, Game, Unsupported
from turnkit_fast.machine import call, inlined, mix, word

Array = np.ndarray[Any, Any]

TURN, PROBABILITY, PAYOFFS = 0, 1, 2
OVER = -2
"""The turn of a finished position."""
MAX_MOVES = 4096
"""Kernels keep this many rows free for a position's children."""


class Layout(NamedTuple):
    options: int
    """The address of the game's fields."""
    seats: int
    state_at: int
    key_at: int
    width: int


def as_ints(value: Any) -> tuple[int, ...] | None:
    items = value if type(value) is tuple else (value,)
    fits = items and all(type(item) in (int, bool) and -(2**63) <= item < 2**63 for item in items)
    return items if fits else None


def uses_key(game: Game[Any, Any], state: Any) -> bool:
    """Search may always do without a key, so one that isn't made of ints is just ignored."""
    return game.seats == 2 and as_ints(game.key(state)) is not None


def make_row(game: Game[Any, Any], layout: Layout, state: Any, *, keyed: bool) -> Array:
    """The row for a state, by the plain rules."""
    row = np.zeros(layout.width, np.int64)
    payoffs = game.outcome(state)
    row[TURN] = game.turn(state) if payoffs is None else OVER
    if payoffs is not None:
        row.view(np.float64)[PAYOFFS : layout.state_at] = payoffs
    parts = [(state, layout.state_at, layout.key_at)]
    if row[TURN] > CHANCE:
        parts.append((game.key(state) if keyed else state, layout.key_at, layout.width))
    for value, begin, end in parts:
        items = as_ints(value)
        if items is None or len(items) != end - begin:
            raise Unsupported(f"{value!r} is not {end - begin} int(s) of 64 bits, as at the start.")
        row[begin:end] = items
    return row


def grown(array: Array, length: int) -> Array:
    """A longer copy, filled up with zeros."""
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


@inlined
def address(rows: Array, index: int) -> int:
    return word(rows.ctypes.data) + index * word(rows.strides[0])


@inlined
def expand(rule: int, layout: Layout, rows: Array, index: int, target: Array, at: int) -> int:
    """Write the children of `rows[index]` from `target[at]` on, and return how many there are."""
    count: int = call(rule, layout.options, address(rows, index), address(target, at), MAX_MOVES)
    if count > MAX_MOVES:
        raise OverflowError("a position has more moves than compiled search allows")
    return count


@inlined
def hash_of(rows: Array, index: int, begin: int, end: int) -> int:
    hashed = 0
    for column in range(begin, end):
        hashed = mix(hashed, rows[index, column])
    return hashed


@inlined
def same(rows: Array, index: int, begin: int, end: int, other: Array, slot: int, at: int) -> bool:
    """Do these columns of a row equal those from `at` of another? Tables compare whole keys."""
    for column in range(end - begin):
        if rows[index, begin + column] != other[slot, at + column]:
            return False
    return True


@inlined
def copy(rows: Array, index: int, begin: int, end: int, other: Array, slot: int, at: int) -> None:
    for column in range(end - begin):
        other[slot, at + column] = rows[index, begin + column]
