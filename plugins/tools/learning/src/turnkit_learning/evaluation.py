"""Estimates what a position is worth to each seat, with a small neural network. This is compiled.

The network has three layers. The first adds up one row of weights for each slot's code. Two
positions of a search differ in only a few slots, so only those rows are exchanged. Chess programs
call this an *efficiently updatable* network. The other two layers are a *head*, of which there is
one for each seat that may be to move, and one for chance.

The first two layers compute with ints. So their sums are exact in whatever order they are added,
and the compiler can add many at once.
"""

import math
from typing import Any, NamedTuple

from turnkit import Game
from turnkit_learning.features.schema import Encode

FIRST_UNITS = 128
SECOND_UNITS = 16
LEAK = 0.05
"""A unit of the second layer passes on this share of a negative sum."""

FIRST_SCALE = 256
SECOND_SCALE = 512
"""A weight of that layer is held as an int that is so many times as large."""
MOST_ACTIVE = 8 * FIRST_SCALE - 1
"""A unit of the first layer passes on its sum, but no less than 0 and no more than this."""

# Sums wrap around, as ints of 16 and 32 bits do in C, though no real one gets near the ends. The
# compiler then knows that it need not check for an overflow.
_MASK_16, _MIDDLE_16 = 2**16 - 1, 2**15
_MASK_32, _MIDDLE_32 = 2**32 - 1, 2**31

Values = tuple[float, ...]
"""What a position is worth to each seat, from -1 to 1."""


class Head(NamedTuple):
    """The last two layers. Each has a row of weights, and a bias, for each of its units."""

    second: tuple[tuple[int, ...], ...]
    second_bias: tuple[float, ...]
    last: tuple[tuple[float, ...], ...]
    last_bias: tuple[float, ...]


class Weights(NamedTuple):
    """A network, in the form in which searches use it."""

    rows: tuple[tuple[int, ...], ...]
    """The first layer has a row for each code of each slot. That of the code 0 is all zeros."""
    starts: tuple[int, ...]
    """For each slot, the index of its first row."""
    bias: tuple[int, ...]
    heads: tuple[Head, ...]
    """The head for chance, and then one for each seat."""
    payoff_scale: float
    """The payoff that the value 1 stands for."""
    best_payoff: float
    """A seat that is sure of this payoff needs to look no further."""


class Evaluator:
    """The network, with the first layer's sums for the position that it saw last."""

    def __init__(self, game: Game[Any, Any], encode: Encode, weights: Weights) -> None:
        self.game = game
        self.encode = encode
        self.weights = weights
        self.codes = [0 for _ in weights.starts]
        self.sums = [0] * FIRST_UNITS
        for unit in range(FIRST_UNITS):
            self.sums[unit] = _wrapped(weights.bias[unit])
        self.active = [0] * FIRST_UNITS
        self.second_sums = [0] * SECOND_UNITS

    def values(self, state: Any) -> Values:
        """Return the estimate for an unfinished position."""
        game, weights = self.game, self.weights
        old_codes, new_codes = self.codes, self.encode(game, state)
        for slot in range(len(new_codes)):
            old, new = old_codes[slot], new_codes[slot]
            if old != new:
                start = weights.starts[slot]
                _exchange(self.sums, weights.rows[start + old], weights.rows[start + new])
                old_codes[slot] = new
        _activate(self.sums, self.active)

        head = weights.heads[game.turn(state) + 1]
        _multiply(head.second, self.active, self.second_sums)
        outputs = list(head.last_bias)
        for unit in range(SECOND_UNITS):
            total = (self.second_sums[unit] - _MIDDLE_32) / (FIRST_SCALE * SECOND_SCALE)
            total += head.second_bias[unit]
            for index in range(len(outputs)):
                outputs[index] += max(total, LEAK * total) * head.last[index][unit]
        # With two seats whose payoffs add up to 0, there is only one output.
        return tuple(
            squashed(outputs[seat] if seat < len(outputs) else -outputs[0])
            for seat in range(game.seats)
        )


def squashed(output: float) -> float:
    """Return any number as one between -1 and 1."""
    return output / math.sqrt(1 + output * output)


def _wrapped(total: int) -> int:
    """Return a sum as an int of 16 bits holds it."""
    return ((total + _MIDDLE_16) & _MASK_16) - _MIDDLE_16


def _exchange(sums: list[int], old: tuple[int, ...], new: tuple[int, ...]) -> None:
    for unit in range(FIRST_UNITS):
        sums[unit] = _wrapped(sums[unit] - old[unit] + new[unit])


def _activate(sums: list[int], active: list[int]) -> None:
    for unit in range(FIRST_UNITS):
        active[unit] = min(max(sums[unit], 0), MOST_ACTIVE)


def _multiply(rows: tuple[tuple[int, ...], ...], active: list[int], sums: list[int]) -> None:
    """Set each sum to `_MIDDLE_32` plus the dot product of its row and the active units.

    The masks change no number. They show LLVM how small the numbers are, and it then multiplies
    eight pairs with one instruction.
    """
    for index in range(SECOND_UNITS):
        row, total = rows[index], _MIDDLE_32
        for unit in range(FIRST_UNITS):
            total = (total & _MASK_32) + (active[unit] & MOST_ACTIVE) * row[unit]
        sums[index] = total & _MASK_32
