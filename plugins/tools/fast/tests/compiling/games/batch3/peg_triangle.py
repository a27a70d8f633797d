import functools

import attrs
from turnkit import Puzzle, option


@functools.cache
def jumps(rows):
    """Map (from, to) to the hole that is jumped over."""
    holes = [(r, c) for r in range(rows) for c in range(r + 1)]
    table = {}
    for i, (r, c) in enumerate(holes):
        for dr, dc in (0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1):
            try:
                table[i, holes.index((r + 2 * dr, c + 2 * dc))] = holes.index((r + dr, c + dc))
            except ValueError:
                pass
    return table


@attrs.frozen
class PegTriangle(Puzzle):
    """Triangular peg solitaire: jump pegs until just one is left."""

    rows: int = option(5, min=4, max=7, help="Rows in the triangle.")
    hole: int = option(0, min=0, max=9, help="The hole that starts empty.")

    def start(self):
        return sum(1 << i for i in range(self.rows * (self.rows + 1) // 2) if i != self.hole)

    def moves(self, pegs):
        return [
            (a, b)
            for (a, b), over in jumps(self.rows).items()
            if pegs >> a & 1 and pegs >> over & 1 and not pegs >> b & 1
        ]

    def apply(self, pegs, move):
        for i in (*move, jumps(self.rows)[move]):
            pegs ^= 1 << i
        return pegs

    def is_solved(self, pegs):
        return bin(pegs).count("1") == 1
