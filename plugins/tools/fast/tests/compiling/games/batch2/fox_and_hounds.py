# Fox and hounds
# The hounds start on row 0 and only go forwards. The fox starts on the far row.
# The fox wins if it gets past them, and the hounds win if they trap it.

from collections import namedtuple
from enum import Enum

import attrs
from turnkit import Game, option


class Side(Enum):
    FOX = 0
    HOUNDS = 1


Square = namedtuple("Square", "row col")
State = namedtuple("State", ["fox", "hounds", "side"])


@attrs.frozen
class FoxAndHounds(Game):
    """One fox tries to slip through a line of hounds."""

    size: int = option(6, choices=(4, 6, 8), help="Width of the board.")

    def start(self):
        hounds = []
        for col in range(1, self.size, 2):
            hounds.append(Square(0, col))
        return State(Square(self.size - 1, 2), tuple(hounds), Side.FOX)

    def turn(self, state):
        return state.side.value

    def is_empty(self, state, square):
        if square.row < 0 or square.row >= self.size:
            return False
        if square.col < 0 or square.col >= self.size:
            return False
        return square != state.fox and square not in state.hounds

    def moves(self, state):
        if state.side is Side.FOX:
            animals = [state.fox]
            row_steps = [-1, 1]
        else:
            animals = state.hounds
            row_steps = [1]
        result = []
        for animal in animals:
            for row_step in row_steps:
                for col_step in [-1, 1]:
                    target = Square(animal.row + row_step, animal.col + col_step)
                    if self.is_empty(state, target):
                        result.append((animal, target))
        return result

    def apply(self, state, move):
        source, target = move
        if state.side is Side.FOX:
            return state._replace(fox=target, side=Side.HOUNDS)
        hounds = [target if hound == source else hound for hound in state.hounds]
        hounds.sort()
        return state._replace(hounds=tuple(hounds), side=Side.FOX)

    def outcome(self, state):
        # no hound can ever catch up again
        if state.fox.row <= min(hound.row for hound in state.hounds):
            return (1, -1)
        if len(self.moves(state)) == 0:
            if state.side is Side.FOX:
                return (-1, 1)
            else:
                return (1, -1)
        return None

    def format_move(self, state, move):
        names = [chr(ord("a") + square.col) + str(square.row + 1) for square in move]
        return names[0] + names[1]
