"""Hex. The board is a square grid whose rows each lie half a cell further to the right.

So a cell, here `o`, touches six others:

    . * * .
     * o * .
      * * . .
"""

from collections import deque
from typing import NamedTuple

import attrs

from turnkit import Enumerable, Game, Narrated, Planar, Symmetric, option
from turnkit.drawing import Drawable, Part
from turnkit_boards import grid, scoring
from turnkit_boards.grid import EMPTY, Cells, Squares

STEPS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))
"""From a cell to its six neighbours, in rows and columns."""
HALF_A_WIN = 4
"""The lead, in stones, that `evaluate` values at 0.5."""


class State(NamedTuple):
    cells: Cells
    seat: int
    won: bool
    """Whether the last move won."""


@attrs.frozen
class Hex(Game[State, int], Drawable, Narrated, Symmetric, Enumerable, Planar):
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
        # The class is frozen, so this is the only way to set a field.
        object.__setattr__(self, "_neighbours", tuple(neighbours))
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
        return State(cells, 1 - state.seat, self._joins_sides(cells, move))

    def outcome(self, state: State) -> tuple[float, float] | None:
        if state.won:
            return scoring.win_for(1 - state.seat)
        return None

    def _joins_sides(self, cells: Cells, stone: int) -> bool:
        """Return whether this stone's chain touches both of its owner's sides.

        A flood fill finds the chain.
        """
        seat = cells[stone]
        chain = {stone}
        frontier = [stone]
        while frontier:
            square = frontier.pop()
            for neighbour in self._neighbours[square]:
                if cells[neighbour] == seat and neighbour not in chain:
                    chain.add(neighbour)
                    frontier.append(neighbour)
        if len(chain) < self.size:  # The chain is too short to cross the board.
            return False
        reached = [self._progress(square, seat) for square in chain]
        return min(reached) == 0 and max(reached) == self.size - 1

    def _progress(self, square: int, seat: int) -> int:
        """Return how far a square is from the seat's first side: p1's row, or p2's column."""
        return square // self.size if seat == 0 else square % self.size

    # Help for search.

    def symmetries(self, state: State) -> list[State]:
        """Return the board turned upside down, so that a learner learns two positions from one."""
        return [State(state.cells[::-1], state.seat, state.won)]

    def evaluate(self, state: State, seat: int) -> float:
        """Return an estimate in which the seat that needs fewer stones to finish is ahead."""
        lead = self._stones_needed(state.cells, 1 - seat) - self._stones_needed(state.cells, seat)
        return scoring.estimate(lead, scale=HALF_A_WIN)

    def _stones_needed(self, cells: Cells, seat: int) -> int:
        """Return the fewest empty cells on any path between the seat's sides.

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

        for index in range(self.size):  # p1 starts from the top row, and p2 from the left column.
            enter(index if seat == 0 else index * self.size, 0)
        while queue:
            square, cost = queue.popleft()
            if self._progress(square, seat) == self.size - 1:
                return cost
            for neighbour in self._neighbours[square]:
                if not seen[neighbour]:
                    enter(neighbour, cost)
        return len(cells)  # There is no path: the other seat has won.

    # What people and bots see.

    def format_move(self, state: State, move: int) -> str:
        return grid.square_name(move, self.size)

    def view(self, state: State) -> grid.View:
        return grid.view(self, state, self.size)

    def render(self, state: State) -> str:
        letters = " ".join(grid.LETTERS[: self.size])
        side = "-" * len(letters)
        lines = [f"   {letters}", f"    {side}"]
        rows = grid.rows_of(grid.marks_of(state.cells), self.size)
        for number, row in enumerate(rows, start=1):
            indent = " " * (number - 1)
            lines.append(f"{indent}{number:2} \\ {' '.join(row)} \\ {number}")
        indent = " " * (self.size + 5)
        lines.append(f"{indent}{side}")
        lines.append(f"{indent} {letters}")
        lines.append("X (red) joins top and bottom, O (blue) left and right")
        return "\n".join(lines)

    def colors(self) -> dict[str, str]:
        """Return the stones' colours, and the same for the sides that those stones must join."""
        return grid.COLORS | {"-": grid.COLORS["X"], "\\": grid.COLORS["O"]}

    def side_name(self, seat: int) -> str:
        return ("red", "blue")[seat]

    def describe_rules(self) -> str:
        return (
            "Place a stone on an empty cell, and join your two sides of the board with a chain.\n\n"
            "Red joins top and bottom, and blue joins left and right. There is no swap rule, and "
            "there are no draws."
        )

    def describe_move(self, state: State, move: int) -> str:
        return f"play[s] {grid.square_name(move, self.size)}"

    def describe_outcome(self, state: State) -> str:
        sides = "top and bottom" if state.seat == 1 else "left and right"
        return f"[p{2 - state.seat}] joined {sides} with a chain"

    def _winning_chain(self, state: State) -> Squares:
        """Return a shortest chain between the winner's sides, by breadth-first search."""
        winner = 1 - state.seat
        stones = [square for square, cell in enumerate(state.cells) if cell == winner]
        chains: deque[Squares] = deque(
            (square,) for square in stones if self._progress(square, winner) == 0
        )
        unvisited = set(stones) - {chain[0] for chain in chains}
        while chains:
            chain = chains.popleft()
            if self._progress(chain[-1], winner) == self.size - 1:
                return chain
            for neighbour in self._neighbours[chain[-1]]:
                if neighbour in unvisited:
                    unvisited.remove(neighbour)
                    chains.append((*chain, neighbour))
        return ()

    def drawing(self, state: State) -> Part:
        from turnkit.drawing import HexGrid  # Imported late, to keep start-up quick.

        def click(square: int) -> tuple[int, int]:
            return divmod(square, self.size)

        rows = grid.rows_of(grid.marks_of(state.cells), self.size)
        stones = {"X": "red", "O": "blue"}
        winning = [click(square) for square in self._winning_chain(state)]
        return HexGrid(rows, stones, click, edges=("red", "blue"), winning=winning)


def _neighbours(square: int, size: int) -> Squares:
    """Return the squares that touch this one."""
    rays = [grid.ray(square, step, size) for step in STEPS]
    return tuple(ray[0] for ray in rays if ray)
