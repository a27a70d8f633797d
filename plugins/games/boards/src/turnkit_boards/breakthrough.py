"""Breakthrough, a race of pawns."""

from typing import NamedTuple

import attrs

from turnkit import Game, option
from turnkit_boards import grid, scoring
from turnkit_boards.grid import EMPTY, Cells

Move = tuple[int, int]
"""From which square, and to which."""


class State(NamedTuple):
    cells: Cells
    seat: int
    won: bool
    """Whether the last move won."""


@attrs.frozen
class Breakthrough(Game[State, Move]):
    """Race a pawn to the far row, or capture all the other seat's pawns.

    Each seat has two rows of pawns. A pawn steps one square forwards, straight or diagonally, and
    captures only diagonally. p1 starts at the bottom, with a move such as a2a3.
    """

    rows: int = option(8, min=4, max=grid.MAX_SIDE, help="The board's height.")
    columns: int = option(8, min=2, max=grid.MAX_SIDE, help="The board's width.")

    payoff_range = (-1.0, 1.0)

    def start(self) -> State:
        pawns = 2 * self.columns
        between = self.rows * self.columns - 2 * pawns
        return State((0,) * pawns + (EMPTY,) * between + (1,) * pawns, 0, False)

    def turn(self, state: State) -> int:
        return state.seat

    def moves(self, state: State) -> list[Move]:
        """Leading pawns first. The leader can always step diagonally, so nobody is ever stuck."""
        cells, seat, columns = state.cells, state.seat, self.columns
        pawns = [square for square, cell in enumerate(cells) if cell == seat]
        if seat == 0:
            pawns.reverse()
        moves = []
        for pawn in pawns:
            ahead = pawn + columns if seat == 0 else pawn - columns
            if pawn % columns > 0 and cells[ahead - 1] != seat:
                moves.append((pawn, ahead - 1))
            if pawn % columns < columns - 1 and cells[ahead + 1] != seat:
                moves.append((pawn, ahead + 1))
            if cells[ahead] == EMPTY:
                moves.append((pawn, ahead))
        return moves

    def apply(self, state: State, move: Move) -> State:
        origin, target = move
        cells = list(state.cells)
        cells[origin], cells[target] = EMPTY, state.seat
        other = 1 - state.seat
        won = self._advance(target, state.seat) == self.rows - 1 or other not in cells
        return State(tuple(cells), other, won)

    def outcome(self, state: State) -> tuple[float, float] | None:
        return scoring.win_for(1 - state.seat) if state.won else None

    def evaluate(self, state: State, seat: int) -> float:
        """Counts pawns. One is worth more the further it has come, or if it guards the home row."""
        lead = 0
        for square, cell in enumerate(state.cells):
            if cell != EMPTY:
                advance = self._advance(square, cell)
                worth = 10 + (advance if advance > 0 else 4)
                lead += worth if cell == seat else -worth
        return scoring.estimate(lead, scale=40)

    def format_move(self, state: State, move: Move) -> str:
        origin, target = move
        return grid.square_name(origin, self.columns) + grid.square_name(target, self.columns)

    def view(self, state: State) -> grid.View:
        return grid.view(self, state, self.columns)

    def render(self, state: State) -> str:
        board = grid.draw(grid.marks_of(state.cells), self.columns, upwards=True)
        return f"{board}\nX {state.cells.count(0)} going up, O {state.cells.count(1)} going down"

    def colors(self) -> dict[str, str]:
        return dict(grid.COLORS)

    def _advance(self, square: int, seat: int) -> int:
        """How many rows the square is from the seat's home row."""
        row = square // self.columns
        return row if seat == 0 else self.rows - 1 - row
