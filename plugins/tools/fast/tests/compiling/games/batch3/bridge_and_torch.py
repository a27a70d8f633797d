"""The bridge and torch problem, for the lesson on state-space search."""

import itertools

import attrs
from turnkit import Puzzle, option


@attrs.frozen
class BridgeAndTorch(Puzzle):
    """Get everyone over the bridge, two at a time, before the torch burns out."""

    times: tuple[int, ...] = option((1, 2, 5, 8), min=1, help="Minutes each person needs.")
    torch: int = option(15, min=1, help="Minutes the torch burns.")

    def minutes(self, party):
        """A party walks at the pace of its slowest member."""
        return max(self.times[ord(name) - ord("A")] for name in party)

    def start(self):
        """A state is who is still waiting, where the torch is, and the time left."""
        return (self.everyone, "near", self.torch)

    @property
    def everyone(self):
        return frozenset(chr(ord("A") + i) for i in range(len(self.times)))

    def moves(self, state):
        waiting, side, time_left = state
        available = sorted(waiting if side == "near" else self.everyone - waiting)
        parties = available + ["".join(pair) for pair in itertools.combinations(available, 2)]
        return [party for party in parties if self.minutes(party) <= time_left]

    def apply(self, state, move):
        waiting, side, time_left = state
        time_left -= self.minutes(move)
        if side == "near":
            return (waiting - set(move), "far", time_left)
        return (waiting | set(move), "near", time_left)

    def is_solved(self, state):
        waiting, _, _ = state
        return not waiting

    def render(self, state):
        waiting, side, time_left = state
        near = " ".join(sorted(waiting))
        far = " ".join(sorted(self.everyone - waiting))
        return f"{near} ===== {far}  (torch: {side} side, {time_left} min)"
