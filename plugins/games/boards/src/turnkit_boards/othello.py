"""Othello.

A *ray* is the line of squares that leads from a square to the edge of the board. If X plays at `+`,
it traps the discs at the start of a ray, provided that an X follows them:

    + O O X .    two discs are trapped
    + O O . X    none is
"""

from typing import NamedTuple

import attrs

from turnkit import Enumerable, Game, Narrated, Planar, Symmetric, option
from turnkit.drawing import Drawable, Part
from turnkit_boards import grid, scoring
from turnkit_boards.grid import EMPTY, Cells, Squares

PASS = -1
"""The move of a seat that can place no disc. Every other move is a square."""

# What `evaluate` counts.
CORNER_WORTH = 25  # A corner can never be flipped.
EDGE_WORTH = 3  # A disc on an edge can be flipped only along that edge.
BESIDE_CORNER_WORTH = -3  # A disc next to a corner tends to give the corner away,
DIAGONAL_TO_CORNER_WORTH = -8  # and most of all from the diagonal.
MOBILITY_WORTH = 2  # This is for each legal move.
HALF_A_WIN = 50


class State(NamedTuple):
    cells: Cells
    seat: int


@attrs.frozen
class Othello(Game[State, int], Drawable, Narrated, Symmetric, Enumerable, Planar):
    """Trap lines of discs between two of yours to flip them. Most discs wins.

    A move such as d3 must flip a disc. With no such move you pass, and the game ends when neither
    seat has one.
    """

    size: int = option(8, min=4, max=grid.MAX_SIDE, help="The length of a side; an even number.")

    _rays: tuple[tuple[Squares, ...], ...] = attrs.field(init=False, repr=False, eq=False)
    """For each square, the rays that are long enough to trap a disc."""
    _weights: tuple[int, ...] = attrs.field(init=False, repr=False, eq=False)
    """For each square, what a disc there is worth."""
    _best_first: Squares = attrs.field(init=False, repr=False, eq=False)
    """The squares, from the highest weight to the lowest."""

    payoff_range = (-1.0, 1.0)

    def __attrs_post_init__(self) -> None:
        if self.size % 2:
            raise ValueError(f"size must be even, not {self.size}")
        squares = range(self.size * self.size)
        weights = tuple(_weight(square, self.size) for square in squares)
        best_first = sorted(squares, key=lambda square: weights[square], reverse=True)
        # The class is frozen, so this is the only way to set a field.
        object.__setattr__(self, "_rays", tuple(_rays(square, self.size) for square in squares))
        object.__setattr__(self, "_weights", weights)
        object.__setattr__(self, "_best_first", tuple(best_first))

    # The rules.

    def start(self) -> State:
        cells = [EMPTY] * (self.size * self.size)
        before_middle = self.size // 2 - 1
        upper_left = before_middle * self.size + before_middle  # d4, on the usual board
        lower_left = upper_left + self.size
        cells[upper_left], cells[upper_left + 1] = 1, 0
        cells[lower_left], cells[lower_left + 1] = 0, 1
        return State(tuple(cells), 0)

    def turn(self, state: State) -> int:
        return state.seat

    def moves(self, state: State) -> list[int]:
        placements = self._placements(state.cells, state.seat)
        return placements or [PASS]

    def all_moves(self) -> list[int]:
        return [*range(self.size * self.size), PASS]

    def planes(self, state: State, seat: int) -> grid.Planes:
        return grid.planes(state.cells, self.size, seat)

    def apply(self, state: State, move: int) -> State:
        if move == PASS:
            return State(state.cells, 1 - state.seat)
        cells = list(state.cells)
        cells[move] = state.seat
        for ray in self._rays[move]:
            trapped = _count_trapped(state.cells, ray, state.seat)
            for square in ray[:trapped]:
                cells[square] = state.seat
        return State(tuple(cells), 1 - state.seat)

    def outcome(self, state: State) -> tuple[float, float] | None:
        cells = state.cells
        for square, cell in enumerate(cells):
            if cell == EMPTY and (self._flips(cells, square, 0) or self._flips(cells, square, 1)):
                return None  # One of the seats can still play here.
        return scoring.by_lead(cells.count(0) - cells.count(1))

    def _placements(self, cells: Cells, seat: int) -> list[int]:
        """Return the squares on which the seat may place a disc, the likeliest best first."""
        return [
            square
            for square in self._best_first
            if cells[square] == EMPTY and self._flips(cells, square, seat)
        ]

    def _flips(self, cells: Cells, square: int, seat: int) -> bool:
        """Return whether the seat's disc on this square would flip any disc."""
        other = 1 - seat
        for ray in self._rays[square]:
            # Most rays fail at their first square, and looking there is quicker than a call.
            if cells[ray[0]] == other and _count_trapped(cells, ray, seat) > 0:
                return True
        return False

    # Help for search.

    def symmetries(self, state: State) -> list[State]:
        """Return the board turned upside down, and mirrored in each of its diagonals."""
        size, cells = self.size, state.cells
        mirrored = tuple(cells[square % size * size + square // size] for square in range(size**2))
        return [State(twin, state.seat) for twin in (cells[::-1], mirrored, mirrored[::-1])]

    def evaluate(self, state: State, seat: int) -> float:
        """Return an estimate from each seat's squares, and its *mobility*: its number of moves.

        The number of discs says little until late in the game, so it doesn't count.
        """
        cells = state.cells
        extra_moves = len(self._placements(cells, seat)) - len(self._placements(cells, 1 - seat))
        lead = MOBILITY_WORTH * extra_moves
        for square, owner in enumerate(cells):
            if owner != EMPTY:
                weight = self._weights[square]
                lead += weight if owner == seat else -weight
        return scoring.estimate(lead, scale=HALF_A_WIN)

    # What people and bots see.

    def format_move(self, state: State, move: int) -> str:
        return "pass" if move == PASS else grid.square_name(move, self.size)

    def view(self, state: State) -> grid.View:
        return grid.view(self, state, self.size)

    def render(self, state: State) -> str:
        """Return the board, with a `+` wherever the mover may play, and the score."""
        marks = grid.marks_of(state.cells)
        placements = self._placements(state.cells, state.seat)
        for square in placements:
            marks[square] = "+"
        score = f"X (black) {state.cells.count(0)}, O (white) {state.cells.count(1)}"
        if placements:
            score += f"; {grid.MARKS[state.seat]} may play at +"
        return f"{grid.render(marks, self.size)}\n{score}"

    def colors(self) -> dict[str, str]:
        return grid.COLORS | {"+": "green"}

    def side_name(self, seat: int) -> str:
        return grid.STONE_COLORS[seat]

    def describe_move(self, state: State, move: int) -> str:
        if move == PASS:
            return "pass[es], with no disc to flip"
        flipped = sum(_count_trapped(state.cells, ray, state.seat) for ray in self._rays[move])
        return f"play[s] {grid.square_name(move, self.size)} and flip[s] {flipped}"

    def describe_outcome(self, state: State) -> str:
        return scoring.final_score(state.cells.count(0), state.cells.count(1), "discs")

    def drawing(self, state: State) -> Part:
        from turnkit.drawing import Column, Grid  # Imported late, to keep start-up quick.

        def click(move: int) -> tuple[int, int] | None:
            return None if move == PASS else divmod(move, self.size)

        rows = grid.rows_of(grid.marks_of(state.cells), self.size)
        board = Grid(rows, grid.STONES, click, style="green", labels="down")
        return Column(board, f"Black {state.cells.count(0)}, white {state.cells.count(1)}")


def _count_trapped(cells: Cells, ray: Squares, seat: int) -> int:
    """Return how many of the other seat's discs the seat would trap along this ray."""
    for count, square in enumerate(ray):
        if cells[square] == seat:
            return count
        if cells[square] == EMPTY:
            break
    return 0


def _rays(square: int, size: int) -> tuple[Squares, ...]:
    """Return a square's rays that have room for a trapped disc and one more behind it."""
    rays = [grid.ray(square, step, size) for step in grid.DIRECTIONS]
    return tuple(ray for ray in rays if len(ray) >= 2)


def _weight(square: int, size: int) -> int:
    """Return what a disc on this square is worth. Near the top left corner, that is:

    25  -3   3   3
    -3  -8   0   0
     3   0   0   0
    """
    row, column = divmod(square, size)
    rows_from_edge = min(row, size - 1 - row)
    columns_from_edge = min(column, size - 1 - column)
    from_edges = (rows_from_edge, columns_from_edge)
    if from_edges == (0, 0):
        return CORNER_WORTH
    if from_edges == (1, 1):
        return DIAGONAL_TO_CORNER_WORTH
    if from_edges in ((0, 1), (1, 0)):
        return BESIDE_CORNER_WORTH
    if 0 in from_edges:
        return EDGE_WORTH
    return 0
