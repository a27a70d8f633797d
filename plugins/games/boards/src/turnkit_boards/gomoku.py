"""Gomoku, by the freestyle rules: no move is forbidden, and six in a row wins too."""

from collections import Counter
from typing import NamedTuple

import attrs

from turnkit import Game, option
from turnkit_boards import grid, scoring
from turnkit_boards.grid import EMPTY, Cells, Squares

FIVE = 5
AXES = grid.DIRECTIONS[:4]
WORTH = (0, 1, 6, 36, 216, 1296)
"""Of a window, five squares in a row, by how many stones it holds if they are all one seat's."""


class State(NamedTuple):
    cells: Cells
    seat: int
    won: bool
    """Whether the last move won."""


@attrs.frozen
class Gomoku(Game[State, int]):
    """Get five or more stones in a row: across, down or diagonally.

    A move is an empty square, such as h8. A full board is a draw.
    """

    size: int = option(15, min=FIVE, max=grid.MAX_SIDE, help="The length of a side.")

    _windows: tuple[tuple[int, ...], ...] = attrs.field(init=False, repr=False, eq=False)
    """For each square, the numbers of the windows that contain it."""
    _centre_first: Squares = attrs.field(init=False, repr=False, eq=False)

    payoff_range = (-1.0, 1.0)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "_windows", _windows(self.size))
        object.__setattr__(self, "_centre_first", grid.centre_first(self.size))

    def start(self) -> State:
        return State((EMPTY,) * (self.size * self.size), 0, False)

    def turn(self, state: State) -> int:
        return state.seat

    def moves(self, state: State) -> list[int]:
        cells = state.cells
        return [square for square in self._centre_first if cells[square] == EMPTY]

    def apply(self, state: State, move: int) -> State:
        cells = grid.place(state.cells, move, state.seat)
        return State(cells, 1 - state.seat, self._makes_five(cells, move))

    def outcome(self, state: State) -> tuple[float, float] | None:
        if state.won:
            return scoring.win_for(1 - state.seat)
        return None if EMPTY in state.cells else scoring.DRAW

    def evaluate(self, state: State, seat: int) -> float:
        """Counts the windows that each seat could still fill. The fuller, the better."""
        mine = self._stones_by_window(state.cells, seat)
        theirs = self._stones_by_window(state.cells, 1 - seat)
        lead = sum(WORTH[stones] for window, stones in mine.items() if window not in theirs)
        lead -= sum(WORTH[stones] for window, stones in theirs.items() if window not in mine)
        return scoring.estimate(lead, scale=200)

    def format_move(self, state: State, move: int) -> str:
        return grid.square_name(move, self.size)

    def view(self, state: State) -> grid.View:
        return grid.view(self, state, self.size)

    def render(self, state: State) -> str:
        return grid.draw(grid.marks_of(state.cells), self.size)

    def colors(self) -> dict[str, str]:
        return dict(grid.COLORS)

    def _makes_five(self, cells: Cells, stone: int) -> bool:
        """A new five must pass through the new stone, so the rest of the board needs no look."""
        for down, across in AXES:
            ahead = self._run(cells, stone, down, across)
            behind = self._run(cells, stone, -down, -across)
            if behind + 1 + ahead >= FIVE:
                return True
        return False

    def _run(self, cells: Cells, stone: int, down: int, across: int) -> int:
        """How many stones of the same seat follow this one in that direction."""
        size = self.size
        row, column = stone // size + down, stone % size + across
        count = 0
        while 0 <= row < size and 0 <= column < size and cells[row * size + column] == cells[stone]:
            row, column = row + down, column + across
            count += 1
        return count

    def _stones_by_window(self, cells: Cells, seat: int) -> Counter[int]:
        stones = [square for square, cell in enumerate(cells) if cell == seat]
        return Counter([window for stone in stones for window in self._windows[stone]])


def _windows(size: int) -> tuple[tuple[int, ...], ...]:
    containing: list[list[int]] = [[] for _ in range(size * size)]
    number = 0
    for first in range(size * size):
        for step in AXES:
            window = (first, *grid.ray(first, step, size))[:FIVE]
            if len(window) == FIVE:
                for square in window:
                    containing[square].append(number)
                number += 1
    return tuple(tuple(numbers) for numbers in containing)
