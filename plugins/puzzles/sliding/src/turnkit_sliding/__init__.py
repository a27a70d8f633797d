"""The eight puzzle, the fifteen puzzle, and their kin of any size.

A *place* is an index into the state. Places are counted row by row, from 0 at the top left.
"""

import math
from typing import Any

import attrs

from turnkit import (
    Answer,
    Enumerable,
    Formula,
    Game,
    InformedPuzzle,
    Narrated,
    Planar,
    hookimpl,
    option,
)
from turnkit.drawing import Drawable, Part

State = tuple[int, ...]
"""The tiles row by row, with 0 for the blank."""

BLANK = 0
MAX_SIDE = 100
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
"""How far each move takes the blank, in rows and columns."""


@attrs.frozen
class Sliding(InformedPuzzle[State, str], Drawable, Narrated, Enumerable, Planar):
    """Slide the tiles into order. A move says where the blank goes: up, down, left or right."""

    tiles: tuple[int, ...] = option(
        (8, 6, 7, 2, 5, 4, 3, 0, 1), help="The tiles row by row, with 0 for the blank."
    )
    goal: tuple[int, ...] | None = option(
        None,
        help="The tiles as they should end. By default they are in order, with the blank last.",
    )

    _side: int = attrs.field(init=False, repr=False)
    _goal: State = attrs.field(init=False, repr=False)
    _homes: tuple[tuple[int, int], ...] = attrs.field(init=False, repr=False)
    """Each tile's row and column in the goal."""

    def __attrs_post_init__(self) -> None:
        count = len(self.tiles)
        side = math.isqrt(count)
        if side * side != count or not 2 <= side <= MAX_SIDE:
            raise ValueError(f"give 4, 9, 16, ... tiles, up to {MAX_SIDE**2:,}, not {count}")
        goal = self.goal or (*range(1, count), BLANK)
        for name, tiles in [("tiles", self.tiles), ("goal", goal)]:
            if sorted(tiles) != list(range(count)):
                raise ValueError(f"{name} must hold each number from 0 to {count - 1} once")
        home_of = {tile: divmod(place, side) for place, tile in enumerate(goal)}
        # The class is frozen, so this is the only way to set a field.
        object.__setattr__(self, "_side", side)
        object.__setattr__(self, "_goal", goal)
        object.__setattr__(self, "_homes", tuple(home_of[tile] for tile in range(count)))

    # The rules.

    def start(self) -> State:
        return self.tiles

    def moves(self, state: State) -> list[str]:
        row, column = divmod(state.index(BLANK), self._side)
        last = self._side - 1
        moves = []
        if row > 0:
            moves.append("up")
        if column > 0:
            moves.append("left")
        if column < last:
            moves.append("right")
        if row < last:
            moves.append("down")
        return moves

    def all_moves(self) -> list[str]:
        return list(STEPS)

    def planes(self, state: State, seat: int) -> list[list[list[bool]]]:
        """Return the rows for a learner, with a plane for the blank and one for each tile."""
        side, tiles = self._side, range(len(state))
        return [
            [[tile == each for each in tiles] for tile in state[start : start + side]]
            for start in range(0, len(state), side)
        ]

    def apply(self, state: State, move: str) -> State:
        down, across = STEPS[move]
        blank = state.index(BLANK)
        neighbour = blank + down * self._side + across
        tiles = list(state)
        tiles[blank], tiles[neighbour] = tiles[neighbour], BLANK
        return tuple(tiles)

    def is_solved(self, state: State) -> bool:
        return state == self._goal

    # Help for search.

    @property
    def preferred_search(self) -> str | None:
        """IDA* for any puzzle beyond the eight puzzle.

        There, A* fills any memory, while IDA* repeats little work.
        """
        return "idastar" if self._side > 3 else None

    def heuristic(self, state: State) -> int:
        """Return the sum of the tiles' Manhattan distances from their homes.

        This is admissible: each move brings one tile at most one step nearer to its home.
        """
        return sum(self._distance(tile, place) for place, tile in enumerate(state) if tile != BLANK)

    def is_solvable(self, state: State) -> bool:
        """Return whether the goal can be reached, by a parity argument.

        A move swaps two places, and takes the blank one step. So the swaps that sort the tiles,
        and the steps that take the blank home, must be both even or both odd. Johnson and Story
        (1879) showed that this is enough.
        """
        home_places = []
        for tile in state:
            row, column = self._homes[tile]
            home_places.append(row * self._side + column)
        blank_steps = self._distance(BLANK, state.index(BLANK))
        return _swaps_to_sort(home_places) % 2 == blank_steps % 2

    def _distance(self, tile: int, place: int) -> int:
        """Return the Manhattan distance, in rows plus columns, from a place to a tile's home."""
        home_row, home_column = self._homes[tile]
        return abs(place // self._side - home_row) + abs(place % self._side - home_column)

    # What people see.

    def render(self, state: State) -> str:
        width = len(str(len(state) - 1))
        lines = []
        for row in self._rows(state):
            labels = ["." if tile == BLANK else str(tile) for tile in row]
            lines.append(" ".join(label.rjust(width) for label in labels))
        return "\n".join(lines)

    def describe_rules(self) -> str:
        goal = " / ".join(" ".join(map(str, row)) for row in self._rows(self._goal))
        return (
            "Slide a tile into the gap, again and again, and put the tiles in order in as few "
            f"moves as you can.\n\nRow by row, with 0 for the gap, the goal is: {goal}"
        )

    def describe_move(self, state: State, move: str) -> str:
        tile = self.apply(state, move)[state.index(BLANK)]
        opposite = {"up": "down", "down": "up", "left": "right", "right": "left"}
        return f"slide[s] the {tile} {opposite[move]}"  # A move's name says where the blank goes.

    def describe_outcome(self, state: State) -> str:
        return "Every tile is in its place"

    def drawing(self, state: State) -> Part:
        from turnkit.drawing import Grid, Piece  # Imported late, to keep start-up quick.

        blank_row, blank_column = divmod(state.index(BLANK), self._side)

        def tile_that_slides(move: str) -> tuple[int, int]:
            down, across = STEPS[move]
            return (blank_row + down, blank_column + across)

        pieces: dict[int, Piece | None] = {tile: Piece("blue", "tile", str(tile)) for tile in state}
        pieces[BLANK] = None
        return Grid(self._rows(state), pieces, click=tile_that_slides)

    def _rows(self, state: State) -> list[State]:
        """Return the tiles, cut into rows."""
        return [state[start : start + self._side] for start in range(0, len(state), self._side)]


def _swaps_to_sort(permutation: list[int]) -> int:
    """Return how many swaps sort the numbers 0, 1, 2, ... Each swap puts one number in place."""
    numbers = list(permutation)
    swaps = 0
    for place in range(len(numbers)):
        while numbers[place] != place:
            home = numbers[place]
            numbers[place], numbers[home] = numbers[home], numbers[place]
            swaps += 1
    return swaps


@hookimpl
def turnkit_puzzles() -> dict[str, type]:
    return {"sliding": Sliding}


@hookimpl
def turnkit_formula(game: Game[Any, Any]) -> Formula | None:
    # Not isinstance: a subclass may change the rules, and the formula would then be wrong.
    if type(game) is not Sliding:
        return None

    def loss_if_unsolvable(state: State) -> Answer | None:
        if game.is_solvable(state):
            return None  # Only a search can tell how many moves it takes.
        return Answer(-1.0)

    return loss_if_unsolvable
