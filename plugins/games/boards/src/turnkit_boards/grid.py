"""What the games on a grid share.

A square is a number: a1 is 0, b1 is 1, and so on row by row. A board is a flat tuple with a cell
for each square, which holds the seat that has a piece there, or `EMPTY`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from turnkit import Game

Cells = tuple[int, ...]
Squares = tuple[int, ...]

EMPTY = 2
MARKS = "XO."
"""How a cell is drawn: p1's piece, p2's piece, or empty."""
COLORS = {"X": "cyan", "O": "magenta"}

LETTERS = "abcdefghijklmnopqrstuvwxyz"
MAX_SIDE = len(LETTERS)

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1))
"""Steps, in rows and columns. The last four are the opposites of the first four."""


class View(NamedTuple):
    """What a bot of one argument is given."""

    rows: tuple[str, ...]
    """Row 1 first, so that c2 is `rows[1][2]`. X is p1, O is p2 and a dot is an empty square."""
    mark: str
    """The mover's own: X or O."""
    moves: tuple[str, ...]
    """The names of the legal moves."""


def square_name(square: int, columns: int) -> str:
    row, column = divmod(square, columns)
    return f"{LETTERS[column]}{row + 1}"


def place(cells: Cells, square: int, seat: int) -> Cells:
    """A new board, with the seat's piece on that square."""
    changed = list(cells)
    changed[square] = seat
    return tuple(changed)


def ray(square: int, step: tuple[int, int], size: int) -> Squares:
    """The squares met by stepping from this one to the edge of a square board."""
    row, column = divmod(square, size)
    squares = []
    while 0 <= row < size and 0 <= column < size:
        squares.append(row * size + column)
        row, column = row + step[0], column + step[1]
    return tuple(squares[1:])


def centre_first(size: int) -> Squares:
    """All the squares of a square board, from the centre outwards."""
    middle = (size - 1) / 2

    def distance(square: int) -> float:
        row, column = divmod(square, size)
        return (row - middle) ** 2 + (column - middle) ** 2

    return tuple(sorted(range(size * size), key=distance))


def rows_of(marks: Sequence[str], columns: int) -> tuple[str, ...]:
    """One character for each square, cut into rows."""
    return tuple("".join(marks[start : start + columns]) for start in range(0, len(marks), columns))


def marks_of(cells: Cells) -> list[str]:
    return [MARKS[cell] for cell in cells]


def view(game: Game[Any, Any], state: Any, columns: int) -> View:
    """The view of a state that has `cells` and a `seat`."""
    moves = game.moves(state) if game.outcome(state) is None else ()
    names = tuple(game.format_move(state, move) for move in moves)
    return View(rows_of(marks_of(state.cells), columns), MARKS[state.seat], names)


def draw(marks: Sequence[str], columns: int, *, upwards: bool = False) -> str:
    """The board with coordinates all round it. Row 1 is at the top, unless rows count upwards."""
    rows = rows_of(marks, columns)
    width = len(str(len(rows)))
    letters = " " * (width + 2) + " ".join(LETTERS[:columns])
    lines = [f"{number:{width}}  {' '.join(row)}  {number}" for number, row in enumerate(rows, 1)]
    if upwards:
        lines.reverse()
    return "\n".join([letters, *lines, letters])
