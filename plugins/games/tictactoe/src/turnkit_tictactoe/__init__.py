"""Tic-tac-toe on bitboards.

A *bitboard* is a set of squares kept as one int, with a bit for each square:

    squares      bits
    1 2 3       0 1 2
    4 5 6       3 4 5
    7 8 9       6 7 8

Python writes bit 0 last, so `0b100_000_011` holds squares 1 and 2, and square 9. `a | b` is the
union of two sets, and `a & b` is their intersection. `a << 1` moves every mark one square to the
right, and `a << 3` moves it one row down.
"""

import attrs

from turnkit import Enumerable, Game, Narrated, Planar, hookimpl
from turnkit.drawing import Drawable, Part

State = tuple[int, int, int]
"""X's bitboard, O's bitboard, and the seat to move."""

SQUARES = 9
CENTRE_FIRST = (5, 1, 3, 7, 9, 2, 4, 6, 8)
"""The squares in the order in which a search should try them: centre, corners, edges."""

PLACES = (
    *("top left", "top middle", "top right"),
    *("middle left", "the centre", "middle right"),
    *("bottom left", "bottom middle", "bottom right"),
)

TOP_ROW = 0b000_000_111
MIDDLE_ROW = 0b000_111_000
BOTTOM_ROW = 0b111_000_000
LEFT_COLUMN = 0b001_001_001
MIDDLE_COLUMN = 0b010_010_010
RIGHT_COLUMN = 0b100_100_100
MAIN_DIAGONAL = 0b100_010_001
OTHER_DIAGONAL = 0b001_010_100
FULL_BOARD = 0b111_111_111

ROWS = (TOP_ROW, MIDDLE_ROW, BOTTOM_ROW)
COLUMNS = (LEFT_COLUMN, MIDDLE_COLUMN, RIGHT_COLUMN)
LINES = (*ROWS, *COLUMNS, MAIN_DIAGONAL, OTHER_DIAGONAL)


@attrs.frozen
class TicTacToe(Game[State, int], Drawable, Narrated, Enumerable, Planar):
    """Get three in a row. The squares are 1 to 9, row by row."""

    payoff_range = (-1.0, 1.0)

    # The rules. A move is a square's number.

    def start(self) -> State:
        return (0, 0, 0)

    def turn(self, state: State) -> int:
        _, _, seat = state
        return seat

    def moves(self, state: State) -> list[int]:
        crosses, noughts, _ = state
        taken = crosses | noughts
        return [square for square in CENTRE_FIRST if not (taken >> (square - 1)) & 1]

    def all_moves(self) -> range:
        return range(1, SQUARES + 1)

    def planes(self, state: State, seat: int) -> list[list[tuple[int, int]]]:
        """Return the rows for a learner. A cell tells: is it mine, is it theirs?"""
        crosses, noughts, _ = state
        mine, theirs = (crosses, noughts) if seat == 0 else (noughts, crosses)
        return [
            [(mine >> bit & 1, theirs >> bit & 1) for bit in range(start, start + 3)]
            for start in (0, 3, 6)
        ]

    def apply(self, state: State, move: int) -> State:
        crosses, noughts, seat = state
        mark = 1 << (move - 1)
        if seat == 0:
            return (crosses | mark, noughts, 1)
        return (crosses, noughts | mark, 0)

    def outcome(self, state: State) -> tuple[float, float] | None:
        crosses, noughts, _ = state
        for line in LINES:
            if (crosses & line) == line:
                return (1.0, -1.0)
            if (noughts & line) == line:
                return (-1.0, 1.0)
        if (crosses | noughts) == FULL_BOARD:
            return (0.0, 0.0)
        return None

    # Help for search.

    def key(self, state: State) -> int:
        """Return one number for a position and all its rotations and reflections.

        Mirroring and transposing by turns visits all eight symmetries of the square. Each of the
        eight boards is packed into an int, and the least of those stands for them all.
        """
        crosses, noughts, _ = state
        least = (crosses << SQUARES) | noughts
        for step in range(7):
            if step % 2 == 0:
                crosses, noughts = mirror(crosses), mirror(noughts)
            else:
                crosses, noughts = transpose(crosses), transpose(noughts)
            least = min(least, (crosses << SQUARES) | noughts)
        return least

    # What people and bots see.

    def view(self, state: State) -> str:
        """Return the nine squares, as in `X...O....`."""
        crosses, noughts, _ = state
        marks = ""
        for bit in range(SQUARES):
            if (crosses >> bit) & 1:
                marks += "X"
            elif (noughts >> bit) & 1:
                marks += "O"
            else:
                marks += "."
        return marks

    def render(self, state: State) -> str:
        """Return the board, on which an empty square shows its number."""
        cells = []
        for square, mark in enumerate(self.view(state), start=1):
            cells.append(str(square) if mark == "." else mark)
        rows = [cells[0:3], cells[3:6], cells[6:9]]
        return "\n---+---+---\n".join(" " + " | ".join(row) for row in rows)

    def colors(self) -> dict[str, str]:
        return {"X": "cyan", "O": "magenta"}

    def side_name(self, seat: int) -> str:
        return "XO"[seat]

    def describe_rules(self) -> str:
        return "Mark an empty square. Three of your marks in a row win: across, down or diagonally."

    def describe_move(self, state: State, move: int) -> str:
        return f"mark[s] square {move}, {PLACES[move - 1]}"

    def describe_outcome(self, state: State) -> str:
        squares = winning_squares(state)
        if not squares:
            return "The board is full, and nobody has three in a row"
        _, _, seat = state
        numbers = ", ".join(map(str, squares))
        return f"[p{2 - seat}] [has|have] three in a row, on the squares {numbers}"

    def drawing(self, state: State) -> Part:
        from turnkit.drawing import Grid, Piece  # Imported late, to keep start-up quick.

        marks = self.view(state)
        rows = [marks[0:3], marks[3:6], marks[6:9]]
        pieces = {"X": Piece("blue", "cross"), "O": Piece("red", "ring")}
        winning = [spot_of(square) for square in winning_squares(state)]
        return Grid(rows, pieces, click=spot_of, winning=winning)


def spot_of(square: int) -> tuple[int, int]:
    """Return a square's row and column, from 0."""
    return divmod(square - 1, 3)


def winning_squares(state: State) -> list[int]:
    """Return the squares of a line that one seat has filled, if there is such a line."""
    crosses, noughts, _ = state
    for line in LINES:
        if (crosses & line) == line or (noughts & line) == line:
            return [bit + 1 for bit in range(SQUARES) if (line >> bit) & 1]
    return []


def mirror(marks: int) -> int:
    """Return a bitboard with its left and right columns swapped.

    1 2 3      3 2 1
    4 5 6  ->  6 5 4
    7 8 9      9 8 7
    """
    return ((marks & LEFT_COLUMN) << 2) | (marks & MIDDLE_COLUMN) | ((marks & RIGHT_COLUMN) >> 2)


def transpose(marks: int) -> int:
    """Return a bitboard reflected in its main diagonal.

    1 2 3      1 4 7
    4 5 6  ->  2 5 8
    7 8 9      3 6 9
    """
    # Squares 2 and 6 swap with 4 and 8, which are two bits away.
    edges = ((marks & 0b000_100_010) << 2) | ((marks & 0b010_001_000) >> 2)
    # Square 3 swaps with 7, which is four bits away.
    corners = ((marks & 0b000_000_100) << 4) | ((marks & 0b001_000_000) >> 4)
    return (marks & MAIN_DIAGONAL) | edges | corners


@hookimpl
def turnkit_games() -> dict[str, type]:
    return {"tictactoe": TicTacToe}
