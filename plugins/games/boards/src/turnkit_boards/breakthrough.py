"""Breakthrough, a race of pawns."""

from typing import NamedTuple

import attrs

from turnkit import Enumerable, Game, Narrated, Planar, option
from turnkit.drawing import Drawable, Part
from turnkit_boards import grid, scoring
from turnkit_boards.grid import EMPTY, Cells

Move = tuple[int, int]
"""From which square, and to which."""

# What `evaluate` counts.
PAWN_WORTH = 10
HOME_ROW_BONUS = 4
HALF_A_WIN = 40


class State(NamedTuple):
    cells: Cells
    seat: int
    won: bool
    """Whether the last move won."""


@attrs.frozen
class Breakthrough(Game[State, Move], Drawable, Narrated, Enumerable, Planar):
    """Race a pawn to the far row, or capture all the other seat's pawns.

    Each seat has two rows of pawns. A pawn steps one square forwards, straight or diagonally, and
    captures only diagonally. p1 starts at the bottom, with a move such as a2a3.
    """

    rows: int = option(8, min=4, max=grid.MAX_SIDE, help="The board's height.")
    columns: int = option(8, min=2, max=grid.MAX_SIDE, help="The board's width.")

    payoff_range = (-1.0, 1.0)

    # The rules.

    def start(self) -> State:
        pawns = 2 * self.columns
        between = self.rows * self.columns - 2 * pawns
        cells = (0,) * pawns + (EMPTY,) * between + (1,) * pawns
        return State(cells, seat=0, won=False)

    def turn(self, state: State) -> int:
        return state.seat

    def moves(self, state: State) -> list[Move]:
        """Return the moves, those of the leading pawns first.

        The leading pawn can always step diagonally, so no seat is ever stuck.
        """
        cells, seat, columns = state.cells, state.seat, self.columns
        pawns = [square for square, cell in enumerate(cells) if cell == seat]
        if seat == 0:
            pawns.reverse()
        moves = []
        for pawn in pawns:
            ahead = pawn + columns if seat == 0 else pawn - columns
            column = pawn % columns
            if column > 0 and cells[ahead - 1] != seat:
                moves.append((pawn, ahead - 1))
            if column < columns - 1 and cells[ahead + 1] != seat:
                moves.append((pawn, ahead + 1))
            if cells[ahead] == EMPTY:
                moves.append((pawn, ahead))
        return moves

    def all_moves(self) -> list[Move]:
        """Return each step by one row, up or down, and by at most one column."""
        squares, columns = range(self.rows * self.columns), self.columns
        return [
            (source, target)
            for source in squares
            for target in squares
            if abs(source // columns - target // columns) == 1
            and abs(source % columns - target % columns) <= 1
        ]

    def planes(self, state: State, seat: int) -> grid.Planes:
        return grid.planes(state.cells, self.columns, seat)

    def apply(self, state: State, move: Move) -> State:
        origin, target = move
        cells = list(state.cells)
        cells[origin] = EMPTY
        cells[target] = state.seat
        other = 1 - state.seat
        has_arrived = self._advance(target, state.seat) == self.rows - 1
        won = has_arrived or other not in cells
        return State(tuple(cells), other, won)

    def outcome(self, state: State) -> tuple[float, float] | None:
        if state.won:
            return scoring.win_for(1 - state.seat)
        return None

    def _advance(self, square: int, seat: int) -> int:
        """Return how many rows a square is from the seat's home row."""
        row = square // self.columns
        return row if seat == 0 else self.rows - 1 - row

    # Help for search.

    def evaluate(self, state: State, seat: int) -> float:
        """Return an estimate from the seats' pawns.

        A pawn is worth more the further it has come, or if it guards the home row.
        """
        lead = 0
        for square, owner in enumerate(state.cells):
            if owner != EMPTY:
                advance = self._advance(square, owner)
                bonus = advance if advance > 0 else HOME_ROW_BONUS
                worth = PAWN_WORTH + bonus
                lead += worth if owner == seat else -worth
        return scoring.estimate(lead, scale=HALF_A_WIN)

    # What people and bots see.

    def format_move(self, state: State, move: Move) -> str:
        origin, target = move
        return grid.square_name(origin, self.columns) + grid.square_name(target, self.columns)

    def view(self, state: State) -> grid.View:
        return grid.view(self, state, self.columns)

    def render(self, state: State) -> str:
        board = grid.render(grid.marks_of(state.cells), self.columns, upwards=True)
        white, black = state.cells.count(0), state.cells.count(1)
        return f"{board}\nX (white) {white} going up, O (black) {black} going down"

    def colors(self) -> dict[str, str]:
        return dict(grid.COLORS)

    def side_name(self, seat: int) -> str:
        return ("white", "black")[seat]

    def describe_rules(self) -> str:
        return (
            "Race a pawn to the far row, or capture all the other side's pawns.\n\n"
            "A pawn steps one square forwards, straight or diagonally, and captures only "
            "diagonally. White starts at the bottom."
        )

    def describe_move(self, state: State, move: Move) -> str:
        origin, target = (grid.square_name(square, self.columns) for square in move)
        if state.cells[move[1]] == EMPTY:
            return f"move[s] {origin} to {target}"
        return f"move[s] {origin} to {target}, and capture[s] a pawn"

    def describe_outcome(self, state: State) -> str:
        winner = f"[p{2 - state.seat}]"
        if arrived := self._arrived(state):
            return f"{winner} reached the far row, at {grid.square_name(arrived[0], self.columns)}"
        return f"{winner} captured every pawn"

    def _arrived(self, state: State) -> list[int]:
        """Return the square of the pawn that has reached the far row, if one has."""
        return [
            square
            for square, owner in enumerate(state.cells)
            if owner != EMPTY and self._advance(square, owner) == self.rows - 1
        ]

    def drawing(self, state: State) -> Part:
        from turnkit.drawing import Grid, Piece  # Imported late, to keep start-up quick.

        def spot_of(square: int) -> tuple[int, int]:
            row, column = divmod(square, self.columns)
            return (self.rows - 1 - row, column)  # A drawing counts its rows from the top.

        def click(move: Move) -> list[tuple[int, int]]:
            origin, target = move
            return [spot_of(origin), spot_of(target)]

        rows = grid.rows_of(grid.marks_of(state.cells), self.columns)
        pawns = {"X": Piece("white", "pawn"), "O": Piece("black", "pawn")}
        winning = [spot_of(square) for square in self._arrived(state)]
        return Grid(rows[::-1], pawns, click, style="checkered", labels="up", winning=winning)
