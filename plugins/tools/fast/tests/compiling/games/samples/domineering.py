"""Domineering: a frozenset of free squares, and moves that are strings such as 'a1'."""

from collections import namedtuple
from itertools import product
from string import ascii_lowercase

import attrs
from turnkit import Game, option

State = namedtuple("State", "free player")
STEP = {"vertical": (1, 0), "horizontal": (0, 1)}
OTHER = {"vertical": "horizontal", "horizontal": "vertical"}


@attrs.frozen
class Domineering(Game):
    """p1 lays upright dominoes and p2 flat ones. Whoever cannot move loses."""

    rows: int = option(5, min=1, help="Rows.")
    columns: int = option(5, min=1, max=26, help="Columns.")

    def start(self):
        return State(frozenset(product(range(self.rows), range(self.columns))), "vertical")

    def turn(self, state):
        return 0 if state.player == "vertical" else 1

    def moves(self, state):
        dr, dc = STEP[state.player]
        return [
            f"{ascii_lowercase[c]}{r + 1}"
            for r, c in sorted(state.free)
            if (r + dr, c + dc) in state.free
        ]

    def apply(self, state, move):
        r, c = int(move[1:]) - 1, ascii_lowercase.index(move[0])
        dr, dc = STEP[state.player]
        return State(state.free - {(r, c), (r + dr, c + dc)}, OTHER[state.player])

    def outcome(self, state):
        if not self.moves(state):
            return (-1, 1) if state.player == "vertical" else (1, -1)
