from itertools import combinations

import attrs
from turnkit import Game, option


@attrs.frozen
class Sim(Game):
    """Colour the edges of a complete graph. Make a triangle of your own colour and you lose."""

    n: int = option(6, min=3, max=9, help="Vertices.")

    def start(self):
        return frozenset(), frozenset()

    def turn(self, s):
        return len(s[0]) - len(s[1])

    def moves(self, s):
        return [e for e in combinations(range(self.n), 2) if e not in s[0] | s[1]]

    def apply(self, s, e):
        red, blue = s
        return (red, blue | {e}) if self.turn(s) else (red | {e}, blue)

    def outcome(self, s):
        for edges, payoffs in zip(s, [(-1, 1), (1, -1)]):
            if any(set(combinations(t, 2)) <= edges for t in combinations(range(self.n), 3)):
                return payoffs
        return None if self.moves(s) else (0, 0)
