"""What boards of squares and boards of hexagons share."""

import string
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from turnkit._drawing.part import Click, Part
from turnkit._drawing.pieces import Piece

CELL = 48.0
"""The width of a cell."""
MARGIN = 22.0
"""The room beside a board for its letters and numbers."""
LABEL_OPACITY = 0.7

_EMPTY_CELLS = (None, "", " ", ".")


class Cell(NamedTuple):
    """A place on a board, and the piece that stands there."""

    row: int
    column: int
    piece: Piece | None


@attrs.frozen(eq=False)
class Board(Part):
    """Rows of cells, each of which may hold a piece."""

    rows: Sequence[Sequence[Any]]
    """The rows from the top. A cell is a `Piece`, a key of `pieces`, text, or None or a dot."""
    pieces: Mapping[Any, Piece | str | None] = attrs.Factory(dict)
    """The piece that each kind of cell holds. A colour's name stands for a disc."""
    click: Click | None = None
    """A spot is `(row, column)`, from 0."""
    winning: Collection[tuple[int, int]] = attrs.field(default=(), kw_only=True)
    """The `(row, column)` of each piece that has won the game. Those pieces get a star."""

    def __attrs_post_init__(self) -> None:
        if isinstance(self.rows, str):
            raise ValueError("rows must be a list of rows, not one string")

    @property
    def _column_count(self) -> int:
        return max((len(row) for row in self.rows), default=0)

    def _cells(self) -> list[Cell]:
        """Return all the cells, row by row."""
        return [
            Cell(row, column, self._piece_for(content))
            for row, contents in enumerate(self.rows)
            for column, content in enumerate(contents)
        ]

    def _piece_for(self, content: Any) -> Piece | None:
        """Return the piece that an entry of `rows` stands for, or None for an empty cell."""
        if content in self.pieces:
            piece = self.pieces[content]
            return Piece(piece) if isinstance(piece, str) else piece
        if isinstance(content, Piece):
            return content
        if content in _EMPTY_CELLS:
            return None
        return Piece("black", "text", str(content))


def column_letter(column: int) -> str:
    """Return a column's letter. After z, the letters begin again."""
    return string.ascii_lowercase[column % len(string.ascii_lowercase)]
