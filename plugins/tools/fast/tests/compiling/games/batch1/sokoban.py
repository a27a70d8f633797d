from functools import cached_property

import attrs
from turnkit import Puzzle, option

LEVELS = [
    """
######
#    #
#@$ .#
# $. #
######
""",
    """
####
# .#
#  ###
#*@  #
#  $ #
#  ###
####
""",
]
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def ahead(cell, direction):
    return tuple(a + b for a, b in zip(cell, STEPS[direction]))


@attrs.frozen
class Sokoban(Puzzle):
    """Push every crate onto a goal. Crates cannot be pulled."""

    level: int = option(1, min=1, max=len(LEVELS), help="Which warehouse.")
    max_steps: int = option(50, min=1, help="Steps before the shift is over.")

    def find(self, symbols):
        rows = LEVELS[self.level - 1].strip().splitlines()
        return frozenset(
            (y, x) for y, row in enumerate(rows) for x, char in enumerate(row) if char in symbols
        )

    @cached_property
    def walls(self):
        return self.find("#")

    @cached_property
    def goals(self):
        return self.find(".*+")

    def start(self):
        (keeper,) = self.find("@+")
        return keeper, self.find("$*"), 0

    def can_go(self, keeper, crates, direction):
        cell = ahead(keeper, direction)
        if cell in crates:
            return ahead(cell, direction) not in self.walls | crates
        return cell not in self.walls

    def moves(self, state):
        keeper, crates, steps = state
        if steps >= self.max_steps:
            return []
        return [direction for direction in STEPS if self.can_go(keeper, crates, direction)]

    def apply(self, state, move):
        keeper, crates, steps = state
        keeper = ahead(keeper, move)
        if keeper in crates:
            crates = crates ^ {keeper, ahead(keeper, move)}
        return keeper, crates, steps + 1

    def is_solved(self, state):
        return state[1] == self.goals
