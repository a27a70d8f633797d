"""Gomoku, by the freestyle rules: no move is forbidden, and six in a row wins too."""

from collections import Counter
from typing import NamedTuple

import attrs

from turnkit import Enumerable, Game, Narrated, Planar, option
from turnkit.drawing import Drawable, Part
from turnkit_boards import grid, scoring
from turnkit_boards.grid import EMPTY, Cells, Squares

FIVE = 5
AXES = grid.DIRECTIONS[:4]
"""The ways in which a line can lie: across, down, and the two diagonals."""
WINDOW_WORTH = (0, 1, 6, 36, 216, 1296)
"""What a *window*, five squares in a row, is worth by its stones, if they are all one seat's."""
HALF_A_WIN = 200


class State(NamedTuple):
    cells: Cells
    seat: int
    won: bool
    """Whether the last move won."""


@attrs.frozen
class Gomoku(Game[State, int], Drawable, Narrated, Enumerable, Planar):
    """Get five or more stones in a row: across, down or diagonally.

    A move is an empty square, such as h8. A full board is a draw.
    """

    size: int = option(15, min=FIVE, max=grid.MAX_SIDE, help="The length of a side.")

    _windows: tuple[tuple[int, ...], ...] = attrs.field(init=False, repr=False, eq=False)
    """For each square, the numbers of the windows that contain it."""
    _centre_first: Squares = attrs.field(init=False, repr=False, eq=False)

    payoff_range = (-1.0, 1.0)

    def __attrs_post_init__(self) -> None:
        # The class is frozen, so this is the only way to set a field.
        object.__setattr__(self, "_windows", _windows_by_square(self.size))
        object.__setattr__(self, "_centre_first", grid.centre_first(self.size))

    # The rules. A move is a square.

    def start(self) -> State:
        return State((EMPTY,) * (self.size * self.size), seat=0, won=False)

    def turn(self, state: State) -> int:
        return state.seat

    def moves(self, state: State) -> list[int]:
        cells = state.cells
        return [square for square in self._centre_first if cells[square] == EMPTY]

    def all_moves(self) -> range:
        return range(self.size * self.size)

    def planes(self, state: State, seat: int) -> grid.Planes:
        return grid.planes(state.cells, self.size, seat)

    def apply(self, state: State, move: int) -> State:
        cells = grid.place(state.cells, move, state.seat)
        return State(cells, 1 - state.seat, self._makes_five(cells, move))

    def outcome(self, state: State) -> tuple[float, float] | None:
        if state.won:
            return scoring.win_for(1 - state.seat)
        if EMPTY in state.cells:
            return None
        return scoring.DRAW

    def _makes_five(self, cells: Cells, stone: int) -> bool:
        """Return whether the stone on this square is part of five in a row.

        A new five must pass through the new stone, so the rest of the board needs no look.
        """
        for down, across in AXES:
            ahead = self._run_length(cells, stone, down, across)
            behind = self._run_length(cells, stone, -down, -across)
            if behind + 1 + ahead >= FIVE:
                return True
        return False

    def _run_length(self, cells: Cells, stone: int, down: int, across: int) -> int:
        """Return how many stones of the same seat follow this one in one direction."""
        size = self.size
        owner = cells[stone]
        row = stone // size + down
        column = stone % size + across
        count = 0
        while 0 <= row < size and 0 <= column < size and cells[row * size + column] == owner:
            row += down
            column += across
            count += 1
        return count

    # Help for search.

    def evaluate(self, state: State, seat: int) -> float:
        """Return an estimate from the windows that each seat could still fill.

        The fuller a window is, the more it is worth. One with stones of both seats is dead.
        """
        mine = self._stones_by_window(state.cells, seat)
        theirs = self._stones_by_window(state.cells, 1 - seat)
        lead = 0
        for window, stones in mine.items():
            if window not in theirs:
                lead += WINDOW_WORTH[stones]
        for window, stones in theirs.items():
            if window not in mine:
                lead -= WINDOW_WORTH[stones]
        return scoring.estimate(lead, scale=HALF_A_WIN)

    def _stones_by_window(self, cells: Cells, seat: int) -> Counter[int]:
        """Return how many of the seat's stones each window holds, by the window's number."""
        stones = [square for square, cell in enumerate(cells) if cell == seat]
        return Counter([window for stone in stones for window in self._windows[stone]])

    # What people and bots see.

    def format_move(self, state: State, move: int) -> str:
        return grid.square_name(move, self.size)

    def view(self, state: State) -> grid.View:
        return grid.view(self, state, self.size)

    def render(self, state: State) -> str:
        return grid.render(grid.marks_of(state.cells), self.size) + "\nX is black, O is white"

    def colors(self) -> dict[str, str]:
        return dict(grid.COLORS)

    def side_name(self, seat: int) -> str:
        return grid.STONE_COLORS[seat]

    def describe_move(self, state: State, move: int) -> str:
        return f"play[s] {grid.square_name(move, self.size)}"

    def describe_outcome(self, state: State) -> str:
        line = self._winning_line(state)
        if not line:
            return "The board is full, and nobody has five in a row"
        first, last = grid.square_name(line[0], self.size), grid.square_name(line[-1], self.size)
        return f"[p{2 - state.seat}] [has|have] five in a row, from {first} to {last}"

    def _winning_line(self, state: State) -> Squares:
        """Return the squares of the five in a row that have won, if any have."""
        if not state.won:
            return ()
        for first, owner in enumerate(state.cells):
            for step in AXES:
                if owner != EMPTY and 1 + self._run_length(state.cells, first, *step) >= FIVE:
                    return (first, *grid.ray(first, step, self.size))[:FIVE]
        return ()

    def drawing(self, state: State) -> Part:
        from turnkit.drawing import Grid  # Imported late, to keep start-up quick.

        def click(square: int) -> tuple[int, int]:
            return divmod(square, self.size)

        rows = grid.rows_of(grid.marks_of(state.cells), self.size)
        winning = [click(square) for square in self._winning_line(state)]
        return Grid(rows, grid.STONES, click, style="lines", labels="down", winning=winning)


def _windows_by_square(size: int) -> tuple[tuple[int, ...], ...]:
    """Number the windows of a board, and return for each square the windows that contain it."""
    containing: list[list[int]] = [[] for _ in range(size * size)]
    number = 0
    for first in range(size * size):
        for step in AXES:
            line = (first, *grid.ray(first, step, size))
            if len(line) >= FIVE:
                for square in line[:FIVE]:
                    containing[square].append(number)
                number += 1
    return tuple(tuple(numbers) for numbers in containing)
