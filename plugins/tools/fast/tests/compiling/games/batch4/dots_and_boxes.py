"""Dots and Boxes."""

from collections import namedtuple

import attrs
from turnkit import Game, option

State = namedtuple("State", "drawn scores player")


def sides(row, col):
    return {("h", row, col), ("h", row + 1, col), ("v", row, col), ("v", row, col + 1)}


@attrs.frozen
class DotsAndBoxes(Game):
    rows: int = option(3, min=1, help="Rows of boxes.")
    cols: int = option(3, min=1, help="Columns of boxes.")

    def boxes(self):
        return [sides(r, c) for r in range(self.rows) for c in range(self.cols)]

    def start(self):
        return State(frozenset(), (0, 0), 0)

    def turn(self, state):
        return state.player

    def moves(self, state):
        every_line = set().union(*self.boxes())
        return sorted(every_line - state.drawn)

    def apply(self, state, move):
        drawn = state.drawn | {move}
        closed = sum(1 for box in self.boxes() if move in box and box <= drawn)
        if not closed:
            return state._replace(drawn=drawn, player=1 - state.player)
        # finishing a box gives you another go
        scores = list(state.scores)
        scores[state.player] += closed
        return state._replace(drawn=drawn, scores=tuple(scores))

    def outcome(self, state):
        if sum(state.scores) < self.rows * self.cols:
            return None
        a, b = state.scores
        return (a - b, b - a)

    def format_move(self, state, move):
        return "%s%d_%d" % move
