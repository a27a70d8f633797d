"""Freestyle gomoku: a flat tuple of cells, the last move, and itertools."""

from itertools import count, takewhile

import attrs
from turnkit import Game, option


@attrs.frozen
class Gomoku(Game):
    """Five or more in a row wins."""

    size: int = option(9, min=3, help="The length of a side.")
    connect: int = option(5, min=3, help="How many in a row win.")

    def start(self):
        return (None,) * self.size**2, 0, None  # cells, seat to move, last move

    def turn(self, state):
        return state[1]

    def moves(self, state):
        return [i for i, cell in enumerate(state[0]) if cell is None]

    def apply(self, state, move):
        cells, seat, _ = state
        return cells[:move] + (seat,) + cells[move + 1 :], 1 - seat, move

    def outcome(self, state):
        cells, seat, last = state
        if last is None:
            return None
        n, who = self.size, cells[last]
        row, col = divmod(last, n)

        def same(r, c):
            return 0 <= r < n and 0 <= c < n and cells[r * n + c] == who

        def run(dr, dc):
            return sum(1 for _ in takewhile(lambda k: same(row + k * dr, col + k * dc), count(1)))

        if any(
            1 + run(dr, dc) + run(-dr, -dc) >= self.connect
            for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]
        ):
            return (1, -1) if who == 0 else (-1, 1)
        return None if None in cells else (0, 0)
