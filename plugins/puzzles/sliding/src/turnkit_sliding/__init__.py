"""The eight puzzle, the fifteen puzzle, and their kin of any size."""

import math
from typing import Any

import attrs

from turnkit import Answer, Formula, Game, InformedPuzzle, hookimpl, option

State = tuple[int, ...]
"""The tiles row by row, with 0 for the blank."""

MAX_SIDE = 100


@attrs.frozen
class Sliding(InformedPuzzle[State, str]):
    """Slide the tiles into order. A move says where the blank goes: up, down, left or right."""

    tiles: tuple[int, ...] = option(
        (8, 6, 7, 2, 5, 4, 3, 0, 1), help="The tiles row by row, with 0 for the blank."
    )
    goal: tuple[int, ...] | None = option(None, help="The same; else in order, the blank last.")

    _side: int = attrs.field(init=False, repr=False)
    _goal: State = attrs.field(init=False, repr=False)
    _homes: tuple[tuple[int, int], ...] = attrs.field(init=False, repr=False)
    """Each tile's row and column in the goal."""

    def __attrs_post_init__(self) -> None:
        count = len(self.tiles)
        side, goal = math.isqrt(count), self.goal or (*range(1, count), 0)
        if side * side != count or not 2 <= side <= MAX_SIDE:
            raise ValueError(f"give 4, 9, 16, ... tiles, up to {MAX_SIDE**2:,}, not {count}")
        for name, tiles in [("tiles", self.tiles), ("goal", goal)]:
            if sorted(tiles) != list(range(count)):
                raise ValueError(f"{name} must hold each number from 0 to {count - 1} once")
        places = sorted(range(count), key=goal.__getitem__)
        object.__setattr__(self, "_side", side)
        object.__setattr__(self, "_goal", goal)
        object.__setattr__(self, "_homes", tuple(divmod(place, side) for place in places))

    @property
    def preferred_search(self) -> str | None:
        """Beyond the eight puzzle, A* fills any memory, while IDA* repeats little work."""
        return "idastar" if self._side > 3 else None

    def start(self) -> State:
        return self.tiles

    def moves(self, state: State) -> list[str]:
        row, column = divmod(state.index(0), self._side)
        last = self._side - 1
        ways = ("up", row > 0), ("left", column > 0), ("right", column < last), ("down", row < last)
        return [move for move, is_open in ways if is_open]

    def apply(self, state: State, move: str) -> State:
        blank = state.index(0)
        other = blank + {"up": -self._side, "down": self._side, "left": -1, "right": 1}[move]
        tiles = list(state)
        tiles[blank], tiles[other] = tiles[other], 0
        return tuple(tiles)

    def is_solved(self, state: State) -> bool:
        return state == self._goal

    def heuristic(self, state: State) -> int:
        """Manhattan distance: each move brings one tile at most one step nearer to its home."""
        return sum(self._distance(tile, place) for place, tile in enumerate(state) if tile)

    def _distance(self, tile: int, place: int) -> int:
        row, column = self._homes[tile]
        return abs(place // self._side - row) + abs(place % self._side - column)

    def is_solvable(self, state: State) -> bool:
        """A move swaps two places, and takes the blank one step. So those two counts must have the
        same parity; and Johnson and Story (1879) showed that this is enough."""
        homes = [row * self._side + column for row, column in (self._homes[tile] for tile in state)]
        swaps = 0
        for place in range(len(homes)):
            while (home := homes[place]) != place:
                homes[place], homes[home] = homes[home], home
                swaps += 1
        return swaps % 2 == self._distance(0, state.index(0)) % 2

    def render(self, state: State) -> str:
        width = len(str(len(state) - 1))
        cells = [str(tile or ".").rjust(width) for tile in state]
        starts = range(0, len(state), self._side)
        return "\n".join(" ".join(cells[start : start + self._side]) for start in starts)


@hookimpl
def turnkit_puzzles() -> dict[str, type]:
    return {"sliding": Sliding}


@hookimpl
def turnkit_formula(game: Game[Any, Any]) -> Formula | None:
    if type(game) is not Sliding:
        return None
    return lambda state: None if game.is_solvable(state) else Answer(-1.0)


@hookimpl(trylast=True)
def turnkit_drawing(game: object) -> Any:
    if not isinstance(game, Sliding):
        return None
    from turnkit_sliding import drawing

    return drawing.of(game)
