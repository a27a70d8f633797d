from itertools import product

import attrs
from turnkit import Game, option


@attrs.frozen
class Domineering(Game):
    """One player lays dominoes down, the other across. Whoever can't, loses."""

    rows: int = option(4, min=2)
    cols: int = option(4, min=2)

    def start(self):
        return frozenset(product(range(self.rows), range(self.cols))), 0

    def turn(self, s):
        return s[1]

    def moves(self, s):
        free, p = s
        return sorted((r, c) for r, c in free if (r + 1 - p, c + p) in free)

    def apply(self, s, m):
        (free, p), (r, c) = s, m
        return free - {m, (r + 1 - p, c + p)}, p ^ 1

    def outcome(self, s):
        return None if self.moves(s) else [(-1, 1), (1, -1)][s[1]]
