"""The 8-puzzle: a tuple of tiles, and moves that name where the blank goes."""

import attrs
from turnkit import Puzzle, option

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


@attrs.frozen
class EightPuzzle(Puzzle):
    """Slide the tiles into order."""

    tiles: str = option("867254301", help="The tiles row by row, with 0 for the blank.")

    def start(self):
        return tuple(int(ch) for ch in self.tiles)

    def moves(self, state):
        row, col = divmod(state.index(0), 3)
        return [name for name, (dr, dc) in STEPS.items() if 0 <= row + dr < 3 and 0 <= col + dc < 3]

    def apply(self, state, move):
        dr, dc = STEPS[move]
        blank = state.index(0)
        other = blank + 3 * dr + dc
        tiles = list(state)
        tiles[blank], tiles[other] = tiles[other], tiles[blank]
        return tuple(tiles)

    def is_solved(self, state):
        return state == GOAL
