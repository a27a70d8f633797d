from dataclasses import dataclass, replace

import attrs
from turnkit import Game, option

KNIGHT = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]


@dataclass(frozen=True)
class Board:
    visited: frozenset = frozenset()
    active: tuple[int, int] | None = None  # None until the knight has been placed
    waiting: tuple[int, int] | None = None


@attrs.frozen
class Isolation(Game):
    """Two knights, and no square may be used twice. The first to be stuck loses."""

    width: int = option(5, min=3, help="Columns.")
    height: int = option(5, min=3, help="Rows.")

    def start(self):
        return Board()

    def turn(self, state):
        return len(state.visited) % 2

    def _reachable(self, state, location):
        blank = {(x, y) for x in range(self.width) for y in range(self.height)} - state.visited
        if location is None:
            return blank
        x, y = location
        return blank & {(x + dx, y + dy) for dx, dy in KNIGHT}

    def moves(self, state):
        return sorted(self._reachable(state, state.active))

    def apply(self, state, move):
        return replace(state, visited=state.visited | {move}, active=state.waiting, waiting=move)

    def outcome(self, state):
        if self._reachable(state, state.active):
            return None
        loser = self.turn(state)
        return tuple(-1 if seat == loser else 1 for seat in range(2))

    def evaluate(self, state, seat):
        """The mobility heuristic from the lecture: my moves minus yours."""
        lead = len(self._reachable(state, state.active))
        lead -= len(self._reachable(state, state.waiting))
        return (lead if seat == self.turn(state) else -lead) / (self.width * self.height)
