"""A maze on a grid, in which every search takes another way."""

import attrs

from turnkit import Enumerable, InformedPuzzle, Narrated, Planar, hookimpl, option
from turnkit.drawing import Drawable, Part

State = tuple[int, int]
"""The walker's row and column, from 0 at the top left."""

START, GOAL, FLOOR, MUD, WALL = "S", "G", ".", "~", "#"
WALKER = "@"
MUD_COST = 5
MAX_CELLS = 1_000_000
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
"""How far each move takes the walker, in rows and columns."""
USUAL_ROWS = (
    "............",
    ".###.#####..",
    "...#.....#.#",
    ".S.~~~~#.~G.",
    "...#~~.#.##.",
    ".#.#.###....",
    ".#......~.#.",
)


@attrs.frozen
class Maze(InformedPuzzle[State, str], Drawable, Narrated, Enumerable, Planar):
    """Walk from S to G: up, down, left or right. A step costs 1, or 5 into mud (~). # is a wall."""

    grid: str = option("/".join(USUAL_ROWS), help="The rows, with / or line breaks between them.")

    _rows: tuple[str, ...] = attrs.field(init=False, repr=False)
    _start: State = attrs.field(init=False, repr=False)
    _goal: State = attrs.field(init=False, repr=False)

    def __attrs_post_init__(self) -> None:
        rows = tuple(self.grid.replace("/", " ").split())
        _check_rows(rows)
        # The class is frozen, so this is the only way to set a field.
        object.__setattr__(self, "_rows", rows)
        object.__setattr__(self, "_start", _place_of(START, rows))
        object.__setattr__(self, "_goal", _place_of(GOAL, rows))

    # The rules.

    def start(self) -> State:
        return self._start

    def moves(self, state: State) -> list[str]:
        return [move for move in STEPS if self._is_open(self.apply(state, move))]

    def all_moves(self) -> list[str]:
        return list(STEPS)

    def planes(self, state: State, seat: int) -> list[list[tuple[bool, ...]]]:
        """Return the rows for a learner. A cell tells: is it the walker, a wall, mud, the goal?"""
        return [
            [
                ((row, column) == state, mark == WALL, mark == MUD, mark == GOAL)
                for column, mark in enumerate(marks)
            ]
            for row, marks in enumerate(self._rows)
        ]

    def apply(self, state: State, move: str) -> State:
        row, column = state
        down, across = STEPS[move]
        return (row + down, column + across)

    def is_solved(self, state: State) -> bool:
        return state == self._goal

    def cost(self, state: State, move: str) -> int:
        row, column = self.apply(state, move)
        return MUD_COST if self._rows[row][column] == MUD else 1

    def _is_open(self, place: State) -> bool:
        row, column = place
        is_inside = 0 <= row < len(self._rows) and 0 <= column < len(self._rows[0])
        return is_inside and self._rows[row][column] != WALL

    # Help for search.

    @property
    def goal(self) -> State:
        """The row and the column of G, for a heuristic of your own."""
        return self._goal

    def heuristic(self, state: State) -> int:
        """Return the Manhattan distance to the goal, which is the cost without walls or mud."""
        row, column = state
        goal_row, goal_column = self._goal
        return abs(row - goal_row) + abs(column - goal_column)

    # What people see.

    def render(self, state: State) -> str:
        return "\n".join(" ".join(row) for row in self._with_walker(state))

    def describe_rules(self) -> str:
        return (
            "Walk to the goal, G, as cheaply as you can.\n\n"
            f"A step costs 1, but a step into mud costs {MUD_COST}. You can't cross a wall."
        )

    def describe_move(self, state: State, move: str) -> str:
        if self.cost(state, move) == MUD_COST:
            return f"step[s] {move}, into mud"
        return f"step[s] {move}"

    def describe_outcome(self, state: State) -> str:
        return "The goal is reached" if self.is_solved(state) else "There is no way to go"

    def drawing(self, state: State) -> Part:
        from turnkit.drawing import Grid, Piece  # Imported late, to keep start-up quick.

        pieces: dict[str, Piece | None] = {
            WALL: Piece("black", "tile"),
            MUD: Piece("orange", "tile", MUD),
            GOAL: Piece("green", "tile", GOAL),
            WALKER: Piece("blue"),
        }
        return Grid(self._with_walker(state), pieces, click=lambda move: self.apply(state, move))

    def _with_walker(self, state: State) -> list[list[str]]:
        """Return the cells, row by row, with the walker in place of the one that it stands on."""
        cells = [list(row) for row in self._rows]
        row, column = state
        cells[row][column] = WALKER
        return cells


def _check_rows(rows: tuple[str, ...]) -> None:
    """Raise `ValueError` unless the rows make a rectangle of known cells."""
    cells = "".join(rows)
    if len(cells) > MAX_CELLS:
        raise ValueError(f"a maze has at most {MAX_CELLS:,} cells, not {len(cells):,}")
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"row {number} has {len(row)} cells, and row 1 has {len(rows[0])}. "
                "Write a dot, and no space, for an empty cell"
            )
    for cell in cells:
        if cell not in (START, GOAL, FLOOR, MUD, WALL):
            raise ValueError(
                f"'{cell}' is not a cell. Write S, G, # for a wall, ~ for mud, or a dot"
            )


def _place_of(letter: str, rows: tuple[str, ...]) -> State:
    """Return the row and the column of the one cell that has this letter."""
    cells = "".join(rows)
    if cells.count(letter) != 1:
        raise ValueError(f"the grid must have one {letter}, not {cells.count(letter)}")
    return divmod(cells.index(letter), len(rows[0]))


@hookimpl
def turnkit_puzzles() -> dict[str, type]:
    return {"maze": Maze}
