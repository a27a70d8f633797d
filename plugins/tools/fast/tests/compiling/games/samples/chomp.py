"""Chomp: the state is the length of each row, and a move is (row, column)."""

import attrs
from turnkit import Game, option


@attrs.frozen
class Chomp(Game):
    """Bite off a square and all below and right of it. Whoever eats the corner loses."""

    rows: int = option(4, min=1, help="Rows.")
    columns: int = option(7, min=1, help="Columns.")

    def start(self):
        return (self.columns,) * self.rows, 0

    def turn(self, state):
        return state[1]

    def moves(self, state):
        return [(r, c) for r, length in enumerate(state[0]) for c in range(length)]

    def apply(self, state, move):
        lengths, seat = state
        row, col = move
        return tuple(min(n, col) if r >= row else n for r, n in enumerate(lengths)), 1 - seat

    def outcome(self, state):
        lengths, seat = state
        if not any(lengths):  # the other seat ate the poison
            return (1, -1) if seat == 0 else (-1, 1)

    def format_move(self, state, move):
        return f"r{move[0] + 1}c{move[1] + 1}"
