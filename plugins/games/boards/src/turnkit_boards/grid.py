"""What the games on a grid share.

A square is a number, counted row by row. On a board of three columns:

       a b c
    1  0 1 2        row    = square // columns
    2  3 4 5        column = square % columns

A board is a flat tuple with a cell for each square. A cell holds the seat that has a piece there,
or `EMPTY`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from turnkit import Game

Cells = tuple[int, ...]
Squares = tuple[int, ...]
Planes = list[list[tuple[bool, bool, bool]]]

EMPTY = 2
MARKS = "XO."
"""How a cell is drawn: p1's piece, p2's piece, or empty."""
COLORS = {"X": "cyan", "O": "magenta"}
"""The marks' colours in a terminal."""
STONE_COLORS = ("black", "white")
STONES = dict(zip("XO", STONE_COLORS, strict=True))
"""The marks' colours in a drawing."""

LETTERS = "abcdefghijklmnopqrstuvwxyz"
MAX_SIDE = len(LETTERS)

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1))
"""Steps, in rows and columns. The last four are the opposites of the first four."""


class View(NamedTuple):
    """What a bot of one argument is given."""

    rows: tuple[str, ...]
    """Row 1 first, so that c2 is `rows[1][2]`. X is p1, O is p2 and a dot is an empty square."""
    mark: str
    """The mover's own mark: X or O."""
    moves: tuple[str, ...]
    """The names of the legal moves."""


def square_name(square: int, columns: int) -> str:
    """Return a square's name, such as `c2`."""
    row, column = divmod(square, columns)
    return f"{LETTERS[column]}{row + 1}"


def planes(cells: Cells, columns: int, seat: int) -> Planes:
    """Return the rows for a learner. A cell tells: is it mine, is it theirs, and am I p2?"""
    return [
        [(cell == seat, cell == 1 - seat, seat == 1) for cell in cells[start : start + columns]]
        for start in range(0, len(cells), columns)
    ]


def place(cells: Cells, square: int, seat: int) -> Cells:
    """Return a new board, with the seat's piece on that square."""
    changed = list(cells)
    changed[square] = seat
    return tuple(changed)


def ray(square: int, step: tuple[int, int], size: int) -> Squares:
    """Return the squares beyond this one, in one direction, up to the edge of a square board."""
    down, across = step
    row, column = divmod(square, size)
    squares = []
    while 0 <= row + down < size and 0 <= column + across < size:
        row += down
        column += across
        squares.append(row * size + column)
    return tuple(squares)


def centre_first(size: int) -> Squares:
    """Return all the squares of a square board, from the centre outwards."""
    middle = (size - 1) / 2

    def squared_distance(square: int) -> float:
        row, column = divmod(square, size)
        return (row - middle) ** 2 + (column - middle) ** 2

    return tuple(sorted(range(size * size), key=squared_distance))


def marks_of(cells: Cells) -> list[str]:
    """Return a character for each cell: X, O or a dot."""
    return [MARKS[cell] for cell in cells]


def rows_of(marks: Sequence[str], columns: int) -> tuple[str, ...]:
    """Return the marks of a board, joined into one string for each row."""
    return tuple("".join(marks[start : start + columns]) for start in range(0, len(marks), columns))


def view(game: Game[Any, Any], state: Any, columns: int) -> View:
    """Return the view of a state that has `cells` and a `seat`."""
    moves = game.moves(state) if game.outcome(state) is None else ()
    names = tuple(game.format_move(state, move) for move in moves)
    return View(rows_of(marks_of(state.cells), columns), MARKS[state.seat], names)


def render(marks: Sequence[str], columns: int, *, upwards: bool = False) -> str:
    """Return a board as text, with coordinates all round it.

    Row 1 is at the top, unless the rows count `upwards`.
    """
    rows = rows_of(marks, columns)
    number_width = len(str(len(rows)))
    letters = " " * (number_width + 2) + " ".join(LETTERS[:columns])
    lines = []
    for number, row in enumerate(rows, start=1):
        lines.append(f"{number:{number_width}}  {' '.join(row)}  {number}")
    if upwards:
        lines.reverse()
    return "\n".join([letters, *lines, letters])
