"""Hex. The board is a square grid whose rows each lie half a cell further to the right."""

from collections import deque
from typing import NamedTuple

import attrs

from turnkit import Game, option
from turnkit_boards import grid, scoring
from turnkit_boards.grid import EMPTY, Cells, Squares

STEPS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))
"""From a cell to its six neighbours, in rows and columns."""


class State(NamedTuple):
    cells: Cells
    seat: int
    won: bool
    """Whether the last move won."""


@attrs.frozen
class Hex(Game[State, int]):
    """Join your two sides of the board with a chain of stones.

    p1 joins top and bottom, and p2 left and right. A move is an empty cell, such as c4. There is
    no swap rule, and there are no draws.
    """

    size: int = option(11, min=2, max=grid.MAX_SIDE, help="The length of a side.")

    _neighbours: tuple[Squares, ...] = attrs.field(init=False, repr=False, eq=False)
    _centre_first: Squares = attrs.field(init=False, repr=False, eq=False)

    payoff_range = (-1.0, 1.0)

    def __attrs_post_init__(self) -> None:
        neighbours = [_neighbours(square, self.size) for square in range(self.size * self.size)]
        object.__setattr__(self, "_neighbours", tuple(neighbours))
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
        return State(cells, 1 - state.seat, self._joins_sides(cells, move))

    def outcome(self, state: State) -> tuple[float, float] | None:
        return scoring.win_for(1 - state.seat) if state.won else None

    def evaluate(self, state: State, seat: int) -> float:
        """Whoever needs fewer stones to finish a chain is ahead."""
        lead = self._stones_needed(state.cells, 1 - seat) - self._stones_needed(state.cells, seat)
        return scoring.estimate(lead, scale=4)

    def format_move(self, state: State, move: int) -> str:
        return grid.square_name(move, self.size)

    def view(self, state: State) -> grid.View:
        return grid.view(self, state, self.size)

    def render(self, state: State) -> str:
        letters = " ".join(grid.LETTERS[: self.size])
        side = "-" * len(letters)
        lines = [f"   {letters}", f"    {side}"]
        for index, row in enumerate(grid.rows_of(grid.marks_of(state.cells), self.size)):
            lines.append(f"{' ' * index}{index + 1:2} \\ {' '.join(row)} \\ {index + 1}")
        indent = " " * (self.size + 5)
        lines += [f"{indent}{side}", f"{indent} {letters}"]
        return "\n".join([*lines, "X joins top and bottom, O left and right"])

    def colors(self) -> dict[str, str]:
        return grid.COLORS | {"-": grid.COLORS["X"], "\\": grid.COLORS["O"]}

    def _progress(self, square: int, seat: int) -> int:
        """How far the square is from the seat's first side: its row for p1, its column for p2."""
        return square // self.size if seat == 0 else square % self.size

    def _joins_sides(self, cells: Cells, stone: int) -> bool:
        """Does this stone's chain touch both of its owner's sides? A flood fill finds the chain."""
        seat = cells[stone]
        chain = {stone}
        frontier = [stone]
        while frontier:
            for neighbour in self._neighbours[frontier.pop()]:
                if cells[neighbour] == seat and neighbour not in chain:
                    chain.add(neighbour)
                    frontier.append(neighbour)
        if len(chain) < self.size:
            return False
        reached = [self._progress(square, seat) for square in chain]
        return min(reached) == 0 and max(reached) == self.size - 1

    def _stones_needed(self, cells: Cells, seat: int) -> int:
        """The fewest empty cells on any path between the seat's sides.

        This is 0-1 breadth-first search. A step onto the seat's own stone is free, so it goes to
        the front of the queue, and the cheapest path is always the next to be taken.
        """
        queue: deque[tuple[int, int]] = deque()
        seen = [False] * len(cells)

        def enter(square: int, cost: int) -> None:
            seen[square] = True
            if cells[square] == seat:
                queue.appendleft((square, cost))
            elif cells[square] == EMPTY:
                queue.append((square, cost + 1))

        for index in range(self.size):
            enter(index if seat == 0 else index * self.size, 0)
        while queue:
            square, cost = queue.popleft()
            if self._progress(square, seat) == self.size - 1:
                return cost
            for neighbour in self._neighbours[square]:
                if not seen[neighbour]:
                    enter(neighbour, cost)
        return len(cells)  # There is no path: the other seat has won.


def _neighbours(square: int, size: int) -> Squares:
    rays = [grid.ray(square, step, size) for step in STEPS]
    return tuple(ray[0] for ray in rays if ray)
