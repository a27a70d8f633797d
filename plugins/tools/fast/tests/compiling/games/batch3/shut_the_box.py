from collections import Counter
from itertools import chain, combinations

import attrs
from turnkit import CHANCE, Game, option

TOTALS = Counter(a + b for a in range(1, 7) for b in range(1, 7))


def ways(tiles, total):
    subsets = chain.from_iterable(combinations(tiles, k) for k in range(1, 5))
    return list(filter(lambda subset: sum(subset) == total, subsets))


@attrs.frozen
class ShutTheBox(Game):
    """Roll two dice and shut tiles that add up to the roll. The lower sum left open wins."""

    tiles: int = option(9, min=2, max=12, help="The highest tile.")

    def full_box(self):
        return tuple(range(1, self.tiles + 1))

    def start(self):
        # open tiles, the roll (None before rolling), scores of those who have finished
        return self.full_box(), None, ()

    def turn(self, state):
        _, roll, scores = state
        return CHANCE if roll is None else len(scores)

    def chances(self, state):
        return [(total, count / 36) for total, count in TOTALS.items()]

    def moves(self, state):
        return ways(*state[:2])

    def apply(self, state, move):
        up, roll, scores = state
        if roll is not None:
            return tuple(t for t in up if t not in move), None, scores
        if ways(up, move):
            return up, move, scores
        return self.full_box(), None, scores + (sum(up),)

    def outcome(self, state):
        if len(scores := state[2]) == 2:
            first, second = scores
            sign = (first < second) - (first > second)
            return sign, -sign
