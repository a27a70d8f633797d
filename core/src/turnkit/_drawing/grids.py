"""Boards of squares."""

from collections.abc import Hashable
from typing import Any

import attrs

from turnkit._drawing.boards import CELL, LABEL_OPACITY, MARGIN, Board, Cell, column_letter
from turnkit._drawing.canvas import DARK_WOOD, HIGHLIGHT, INK, WOOD, Box, Canvas
from turnkit._drawing.pieces import paint_piece, paint_star

_BACKGROUNDS = {
    "plain": "#f3efe6",
    "checkered": WOOD,
    "green": "#2f8254",
    "lines": WOOD,
    "holes": "#2b63c0",
}
_LABELS = ("", "down", "up", "columns")
_HOLE = "#e9eef6"
_GO_STONE_SCALE = 1.15
"""Stones on the crossings of lines are larger, so that they nearly touch."""


@attrs.frozen(eq=False)
class Grid(Board):
    """A board of squares. `style` is plain, checkered, green, lines (as in Go) or holes.

    Into holes, pieces drop from above, and a spot is a column.
    `labels` is "down" or "up" for the way in which rows are numbered, with letters for columns.
    With "columns", only the columns are numbered.
    """

    style: str = attrs.field(default="plain", validator=attrs.validators.in_(_BACKGROUNDS))
    labels: str = attrs.field(default="", validator=attrs.validators.in_(_LABELS))

    @property
    def _margin(self) -> float:
        return MARGIN if self.labels else 0.0

    @property
    def _corner_radius(self) -> float:
        return 0 if self.style == "checkered" else 6

    def _size(self) -> tuple[float, float]:
        margins = 2 * self._margin
        return CELL * self._column_count + margins, CELL * len(self.rows) + margins

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        left, top = x + self._margin, y + self._margin
        board = Box(left, top, CELL * self._column_count, CELL * len(self.rows))
        cells = self._cells()
        self._paint_background(canvas, board, cells)
        if self.labels:
            self._paint_labels(canvas, board)

        highlighted = canvas.highlighted(self)
        if self.style == "holes":
            landing_rows = _landing_rows(cells)
            self._add_column_spots(canvas, board, landing_rows)
            highlighted = _top_pieces(highlighted, landing_rows)
        for cell in cells:
            box = _box_of(cell, board)
            if (cell.row, cell.column) in highlighted:
                canvas.rect(box, HIGHLIGHT, self._corner_radius, opacity=0.55)
            self._paint_cell(canvas, cell, box)

    def _paint_background(self, canvas: Canvas, board: Box, cells: list[Cell]) -> None:
        """Paint the empty board, in its style."""
        canvas.rect(board, _BACKGROUNDS[self.style], self._corner_radius)
        if self.style == "checkered":
            for cell in cells:
                # The bottom left square is dark, as in chess.
                if (len(self.rows) - cell.row + cell.column) % 2 == 1:
                    canvas.rect(_box_of(cell, board), DARK_WOOD)
        elif self.style == "holes":
            for cell in cells:
                canvas.circle(*_box_of(cell, board).centre, 0.4 * CELL, _HOLE)
        elif self.style == "lines":  # The lines cross in the middle of each cell.
            self._paint_lines(canvas, board, first=0, inset=CELL / 2)
        else:  # The lines lie between the cells.
            self._paint_lines(canvas, board, first=1, inset=0.0)

    def _paint_lines(self, canvas: Canvas, board: Box, first: int, inset: float) -> None:
        """Paint a line for each row and column from `first` on, `inset` within the board."""
        left, top = board.left + inset, board.top + inset
        width, height = board.width - 2 * inset, board.height - 2 * inset
        for row in range(first, len(self.rows)):
            canvas.path("M{} {}h{}", left, top + CELL * row, width, stroke=INK, opacity=0.45)
        for column in range(first, self._column_count):
            canvas.path("M{} {}v{}", left + CELL * column, top, height, stroke=INK, opacity=0.45)

    def _paint_labels(self, canvas: Canvas, board: Box) -> None:
        """Paint the columns' letters below the board, and the rows' numbers to its left."""
        # A wide board is shrunk to fit the page, so its labels start larger.
        font_size = min(18, 11 + self._column_count / 3)
        below = board.top + board.height + MARGIN / 2
        for column in range(self._column_count):
            x = board.left + CELL * (column + 0.5)
            label = column + 1 if self.labels == "columns" else column_letter(column)
            canvas.text(label, x, below, font_size, opacity=LABEL_OPACITY)
        if self.labels == "columns":
            return
        beside = board.left - MARGIN / 2
        for row in range(len(self.rows)):
            y = board.top + CELL * (row + 0.5)
            canvas.text(self._row_number(row), beside, y, font_size, opacity=LABEL_OPACITY)

    def _paint_cell(self, canvas: Canvas, cell: Cell, box: Box) -> None:
        """Paint a cell's piece, if it has one, and add the cell's spot."""
        x, y = box.centre
        mark = (x, y)
        if cell.piece:
            size = CELL * _GO_STONE_SCALE if self.style == "lines" else CELL
            paint_piece(canvas, cell.piece, x, y, size)
            if (cell.row, cell.column) in self.winning:
                paint_star(canvas, x, y)
            if cell.piece.text:  # A mark must not cover the piece's text.
                mark = (x, y + 0.34 * CELL)
        label = f"{self._name_of(cell)}, {cell.piece or 'empty'}"
        canvas.spot(self, (cell.row, cell.column), box, label, mark)

    def _add_column_spots(self, canvas: Canvas, board: Box, landing_rows: dict[int, int]) -> None:
        """Make each open column one spot, whose mark goes where a piece would land."""
        for column, row in landing_rows.items():
            box = Box(board.left + CELL * column, board.top, CELL, board.height)
            mark = _box_of(Cell(row, column, None), board).centre
            canvas.spot(self, column, box, f"column {column + 1}", mark)

    def _name_of(self, cell: Cell) -> str:
        if self.labels in ("down", "up"):
            return f"{column_letter(cell.column)}{self._row_number(cell.row)}"
        return f"row {cell.row + 1}, column {cell.column + 1}"

    def _row_number(self, row: int) -> int:
        """Return the number that a row is labelled with."""
        return row + 1 if self.labels == "down" else len(self.rows) - row


def _box_of(cell: Cell, board: Box) -> Box:
    return Box(board.left + CELL * cell.column, board.top + CELL * cell.row, CELL, CELL)


def _landing_rows(cells: list[Cell]) -> dict[int, int]:
    """Return the lowest empty row of each column that has one."""
    # The cells come from the top, so a lower row replaces a higher one.
    return {cell.column: cell.row for cell in cells if cell.piece is None}


def _top_pieces(columns: list[Any], landing_rows: dict[int, int]) -> list[Hashable]:
    """Return the `(row, column)` of the highest piece in each of these columns."""
    places: list[Hashable] = []
    for column in columns:
        row = landing_rows[column] + 1 if column in landing_rows else 0
        places.append((row, column))
    return places
