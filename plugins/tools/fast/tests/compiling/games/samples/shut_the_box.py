"""Shut the Box for one seat, always with two dice: a frozenset of tiles, and tuple moves."""

from collections import Counter
from itertools import combinations, product
from typing import NamedTuple

import attrs
from turnkit import CHANCE, Game, option

ROLLS = [
    (total, ways / 36)
    for total, ways in sorted(Counter(map(sum, product(range(1, 7), repeat=2))).items())
]


class Box(NamedTuple):
    up: frozenset
    roll: int = 0  # 0 until the dice are thrown


@attrs.frozen
class ShutTheBox(Game):
    """Flip down tiles that add up to the roll. The payoff is 1 for shutting them all."""

    seats = 1
    payoff_range = (0, 1)
    tiles: int = option(9, min=1, max=12, help="The highest tile.")

    def start(self):
        return Box(frozenset(range(1, self.tiles + 1)))

    def turn(self, state):
        return 0 if state.roll else CHANCE

    def chances(self, state):
        return ROLLS

    def moves(self, state):
        return [
            pick
            for n in range(1, 5)
            for pick in combinations(sorted(state.up), n)
            if sum(pick) == state.roll
        ]

    def apply(self, state, move):
        if not state.roll:
            return state._replace(roll=move)
        return Box(state.up - set(move))

    def outcome(self, state):
        if not state.up:
            return (1,)
        if state.roll and not self.moves(state):
            return (0,)

    def format_move(self, state, move):
        return "+".join(map(str, move)) if state.roll else str(move)
