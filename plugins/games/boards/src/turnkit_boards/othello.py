"""Othello."""

from typing import NamedTuple

import attrs

from turnkit import Game, option
from turnkit_boards import grid, scoring
from turnkit_boards.grid import EMPTY, Cells, Squares

PASS = -1
"""Every other move is a square."""


class State(NamedTuple):
    cells: Cells
    seat: int


@attrs.frozen
class Othello(Game[State, int]):
    """Trap lines of discs between two of yours to flip them. Most discs wins.

    A move such as d3 must flip a disc. With no such move you pass, and the game ends when neither
    seat has one.
    """

    size: int = option(8, min=4, max=grid.MAX_SIDE, help="The length of a side; an even number.")

    _rays: tuple[tuple[Squares, ...], ...] = attrs.field(init=False, repr=False, eq=False)
    """For each square, the lines that lead away from it and are long enough to trap a disc."""
    _weights: tuple[int, ...] = attrs.field(init=False, repr=False, eq=False)
    _best_first: Squares = attrs.field(init=False, repr=False, eq=False)

    payoff_range = (-1.0, 1.0)

    def __attrs_post_init__(self) -> None:
        if self.size % 2:
            raise ValueError(f"size must be even, not {self.size}")
        squares = range(self.size * self.size)
        weights = tuple(_weight(square, self.size) for square in squares)
        object.__setattr__(self, "_rays", tuple(_rays(square, self.size) for square in squares))
        object.__setattr__(self, "_weights", weights)
        object.__setattr__(self, "_best_first", tuple(sorted(squares, key=lambda s: -weights[s])))

    def start(self) -> State:
        cells = [EMPTY] * (self.size * self.size)
        upper = (self.size // 2 - 1) * (self.size + 1)  # d4, on the usual board
        lower = upper + self.size
        cells[upper] = cells[lower + 1] = 1
        cells[upper + 1] = cells[lower] = 0
        return State(tuple(cells), 0)

    def turn(self, state: State) -> int:
        return state.seat

    def moves(self, state: State) -> list[int]:
        return self._placements(state.cells, state.seat) or [PASS]

    def apply(self, state: State, move: int) -> State:
        if move == PASS:
            return State(state.cells, 1 - state.seat)
        cells = list(state.cells)
        cells[move] = state.seat
        for ray in self._rays[move]:
            for square in ray[: _trapped(state.cells, ray, state.seat)]:
                cells[square] = state.seat
        return State(tuple(cells), 1 - state.seat)

    def outcome(self, state: State) -> tuple[float, float] | None:
        cells = state.cells
        for square, cell in enumerate(cells):
            if cell == EMPTY and (self._flips(cells, square, 0) or self._flips(cells, square, 1)):
                return None
        return scoring.by_lead(cells.count(0) - cells.count(1))

    def evaluate(self, state: State, seat: int) -> float:
        """Good squares, and a wide choice of moves. The number of discs says little till late."""
        cells = state.cells
        lead = 2 * (len(self._placements(cells, seat)) - len(self._placements(cells, 1 - seat)))
        for square, cell in enumerate(cells):
            if cell != EMPTY:
                lead += self._weights[square] if cell == seat else -self._weights[square]
        return scoring.estimate(lead, scale=50)

    def format_move(self, state: State, move: int) -> str:
        return "pass" if move == PASS else grid.square_name(move, self.size)

    def view(self, state: State) -> grid.View:
        return grid.view(self, state, self.size)

    def render(self, state: State) -> str:
        marks = grid.marks_of(state.cells)
        score = f"X {state.cells.count(0)}, O {state.cells.count(1)}"
        if placements := self._placements(state.cells, state.seat):
            score += f"; {grid.MARKS[state.seat]} may play at +"
        for square in placements:
            marks[square] = "+"
        return f"{grid.draw(marks, self.size)}\n{score}"

    def colors(self) -> dict[str, str]:
        return grid.COLORS | {"+": "green"}

    def _placements(self, cells: Cells, seat: int) -> list[int]:
        return [s for s in self._best_first if cells[s] == EMPTY and self._flips(cells, s, seat)]

    def _flips(self, cells: Cells, square: int, seat: int) -> bool:
        """Would the seat's disc on this square flip any?"""
        other = 1 - seat
        for ray in self._rays[square]:
            if cells[ray[0]] == other and _trapped(cells, ray, seat):
                return True
        return False


def _trapped(cells: Cells, ray: Squares, seat: int) -> int:
    """How many of the other seat's discs begin this ray, if one of the seat's own follows them."""
    for count, square in enumerate(ray):
        if cells[square] == seat:
            return count
        if cells[square] == EMPTY:
            break
    return 0


def _rays(square: int, size: int) -> tuple[Squares, ...]:
    rays = [grid.ray(square, step, size) for step in grid.DIRECTIONS]
    return tuple(ray for ray in rays if len(ray) >= 2)


def _weight(square: int, size: int) -> int:
    """What a disc here is worth."""
    row, column = divmod(square, size)
    nearer, further = sorted([min(row, size - 1 - row), min(column, size - 1 - column)])
    if further == 0:  # A corner can never be flipped.
        return 25
    if further == 1:  # A disc next to a corner tends to give it away.
        return -8 if nearer == 1 else -3
    return 3 if nearer == 0 else 0  # An edge can be flipped only along the edge.
