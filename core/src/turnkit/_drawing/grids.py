"""Boards of squares and of hexagons."""

import math
import string
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from turnkit._drawing.canvas import (
    DARK_WOOD,
    INK,
    MARK,
    WOOD,
    Canvas,
    Click,
    Part,
    Piece,
    color_of,
)

CELL, MARGIN = 48.0, 22.0
_EMPTY = (None, "", " ", ".")
_BOARDS = {
    "plain": "#f3efe6",
    "checkered": WOOD,
    "green": "#2f8254",
    "lines": WOOD,
    "holes": "#2b63c0",
}


@attrs.frozen(eq=False)
class _Board(Part):
    rows: Sequence[Sequence[Any]]
    """From the top. A cell is a `Piece`, a key of `pieces`, None or a dot if empty, or text."""
    pieces: Mapping[Any, Piece | str | None] = attrs.Factory(dict)
    """A colour's name stands for a disc."""
    click: Click | None = None
    """A spot is `(row, column)`, from 0."""

    def __attrs_post_init__(self) -> None:
        if isinstance(self.rows, str):
            raise ValueError("rows must be a list of rows, not one string")

    @property
    def _width(self) -> int:
        return max(map(len, self.rows), default=0)

    def _cells(self) -> Iterator[tuple[int, int, Piece | None]]:
        for row, cells in enumerate(self.rows):
            for column, cell in enumerate(cells):
                if cell in self.pieces:
                    piece = self.pieces[cell]
                    yield row, column, Piece(piece) if isinstance(piece, str) else piece
                elif isinstance(cell, Piece):
                    yield row, column, cell
                else:
                    yield row, column, None if cell in _EMPTY else Piece("black", "text", str(cell))


@attrs.frozen(eq=False)
class Grid(_Board):
    """`style` is plain, checkered, green, lines (as in Go) or holes.

    Into holes, pieces drop from above, and a spot is a column.
    `labels` is "down" or "up" for the way in which rows are numbered, with letters for columns.
    """

    style: str = attrs.field(default="plain", validator=attrs.validators.in_(_BOARDS))
    labels: str = attrs.field(default="", validator=attrs.validators.in_(("", "down", "up")))

    def _size(self) -> tuple[float, float]:
        margin = 2 * MARGIN * bool(self.labels)
        return CELL * self._width + margin, CELL * len(self.rows) + margin

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        x, y = (start + MARGIN * bool(self.labels) for start in (x, y))
        self._paint_board(canvas, x, y)
        cells, marked = list(self._cells()), canvas.marked(self)
        if self.style == "holes":
            marked = self._add_columns(canvas, x, y, marked)
        for row, column, piece in cells:
            box = (x + CELL * column, y + CELL * row, CELL, CELL)
            middle = (box[0] + CELL / 2, box[1] + CELL / 2)
            if (row, column) in marked:
                canvas.rect(box, MARK, 6 * (self.style != "checkered"), opacity=0.55)
            if piece:
                canvas.piece(piece, *middle, CELL * (1.15 if self.style == "lines" else 1))
            label = f"{self._name(row, column)}, {piece or 'empty'}"
            below = (middle[0], middle[1] + 0.34 * CELL) if piece and piece.text else None
            canvas.spot(self, (row, column), box, label, below)

    def _name(self, row: int, column: int) -> str:
        if not self.labels:
            return f"row {row + 1}, column {column + 1}"
        return f"{_letter(column)}{row + 1 if self.labels == 'down' else len(self.rows) - row}"

    def _paint_board(self, canvas: Canvas, x: float, y: float) -> None:
        rows, columns = len(self.rows), self._width
        width, height = CELL * columns, CELL * rows
        canvas.rect((x, y, width, height), _BOARDS[self.style], 6 * (self.style != "checkered"))
        for row, column, _ in self._cells():
            left, top = x + CELL * column, y + CELL * row
            if self.style == "checkered" and (rows - row + column) % 2:
                canvas.rect((left, top, CELL, CELL), DARK_WOOD)
            elif self.style == "holes":
                canvas.circle(left + CELL / 2, top + CELL / 2, 0.4 * CELL, "#e9eef6")
        if self.style in ("plain", "green", "lines"):
            inset, line = CELL / 2 * (self.style == "lines"), {"stroke": INK, "opacity": 0.45}
            for row in range(not inset, rows):
                canvas.path(
                    "M{} {}h{}", x + inset, y + inset + CELL * row, width - 2 * inset, **line
                )
            for column in range(not inset, columns):
                left = x + inset + CELL * column
                canvas.path("M{} {}v{}", left, y + inset, height - 2 * inset, **line)
        size = min(18, 11 + columns / 3)
        for column in range(columns * bool(self.labels)):
            middle = x + CELL * (column + 0.5)
            canvas.text(_letter(column), middle, y + height + MARGIN / 2, size, opacity=0.7)
        for row in range(rows * bool(self.labels)):
            number = self._name(row, 0)[1:]
            canvas.text(number, x - MARGIN / 2, y + CELL * (row + 0.5), size, opacity=0.7)

    def _add_columns(self, canvas: Canvas, x: float, y: float, marked: list[Any]) -> list[Any]:
        """A whole column is clicked, and the mark goes where a piece lands. Returns the last's."""
        landing = {column: row for row, column, piece in self._cells() if not piece}
        for column, row in landing.items():
            box = (x + CELL * column, y, CELL, CELL * len(self.rows))
            centre = (box[0] + CELL / 2, y + CELL * (row + 0.5))
            canvas.spot(self, column, box, f"column {column + 1}", centre)
        return [(landing.get(column, -1) + 1, column) for column in marked]


@attrs.frozen(eq=False)
class HexGrid(_Board):
    """A rhombus: each row begins half a cell further right."""

    edges: tuple[str, str] | None = None
    """The colour of the top and the bottom, and that of the sides."""

    def _size(self) -> tuple[float, float]:
        rows = len(self.rows)
        return CELL * (self._width + (rows - 1) / 2) + 3 * MARGIN, _RISE * rows + 3.4 * MARGIN

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        def centre(row: float, column: float) -> tuple[float, float]:
            across = 1.5 * MARGIN + CELL * (column + row / 2 + 0.5)
            return x + across, y + 2 * MARGIN + _RISE * (row + 0.5)

        rows, columns, cells = len(self.rows), self._width, list(self._cells())
        ends = [
            (-0.8, -0.8),
            (-0.8, columns - 0.2),
            (rows - 0.2, columns - 0.2),
            (rows - 0.2, -0.8),
        ]
        corners, middle = [centre(*end) for end in ends], centre((rows - 1) / 2, (columns - 1) / 2)
        for side in range(4 * bool(self.edges)):
            fill = color_of((self.edges or ())[side % 2])
            points = (*corners[side], *corners[(side + 1) % 4], *middle)
            canvas.path("M{} {}L{} {}L{} {}z", *points, fill=fill)
        for row, column, _ in cells:
            _hexagon(canvas, *centre(row, column), fill=WOOD, stroke="#8a6f48")
        for column in range(columns):
            canvas.text(_letter(column), *centre(-1.1, column), 15, opacity=0.7)
        for row in range(rows):
            canvas.text(row + 1, *centre(row, -1.15), 15, opacity=0.7)
        marked = canvas.marked(self)
        for row, column, piece in cells:
            left, top = middle = centre(row, column)
            if (row, column) in marked:
                _hexagon(canvas, *middle, fill=MARK)
            if piece:
                canvas.piece(piece, *middle, CELL)
            box, name = (left - CELL / 2, top - _RISE / 2, CELL, _RISE), _letter(column)
            canvas.spot(self, (row, column), box, f"{name}{row + 1}, {piece or 'empty'}")


_RISE = CELL * math.sqrt(3) / 2


def _hexagon(canvas: Canvas, x: float, y: float, **style: object) -> None:
    side, half = CELL / math.sqrt(3), CELL / 2
    outline = "M{0} {1}l{2} {3}v{4}l-{2} {3}l-{2} -{3}v-{4}z"
    canvas.path(outline, x, y - side, half, side / 2, side, **style)


def _letter(column: int) -> str:
    return string.ascii_lowercase[column % 26]
