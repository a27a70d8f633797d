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

# Sums wrap around, as ints of 16 and 32 bits do in C. Each starts in the middle of its range, and
# no real one gets near the ends. The compiler then knows that it need not check for an overflow.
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
            self.sums[unit] = (_MIDDLE_16 + weights.bias[unit]) & _MASK_16
        self.active = [0] * FIRST_UNITS

    def values(self, state: Any) -> Values:
        """Return the estimate for an unfinished position."""
        game, weights = self.game, self.weights
        codes = self.encode(game, state)
        for slot in range(len(weights.starts)):
            old, new = self.codes[slot], codes[slot]
            if old != new:
                start = weights.starts[slot]
                _exchange(self.sums, weights.rows[start + old], weights.rows[start + new])
                self.codes[slot] = new
        _activate(self.sums, self.active)

        head = weights.heads[game.turn(state) + 1]
        outputs = list(head.last_bias)
        for unit in range(SECOND_UNITS):
            total = _dot(self.active, head.second[unit]) / (FIRST_SCALE * SECOND_SCALE)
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


def _exchange(sums: list[int], old: tuple[int, ...], new: tuple[int, ...]) -> None:
    for unit in range(FIRST_UNITS):
        sums[unit] = (sums[unit] - old[unit] + new[unit]) & _MASK_16


def _activate(sums: list[int], active: list[int]) -> None:
    for unit in range(FIRST_UNITS):
        active[unit] = min(max(sums[unit] - _MIDDLE_16, 0), MOST_ACTIVE)


def _dot(active: list[int], row: tuple[int, ...]) -> int:
    """Return the dot product. With the mask before the addition, LLVM uses vector instructions."""
    total = _MIDDLE_32
    for unit in range(FIRST_UNITS):
        total = (total & _MASK_32) + active[unit] * row[unit]
    return (total & _MASK_32) - _MIDDLE_32
