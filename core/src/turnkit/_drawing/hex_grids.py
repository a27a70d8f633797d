"""Boards of hexagons."""

import math

import attrs

from turnkit._drawing.boards import CELL, LABEL_OPACITY, MARGIN, Board, column_letter
from turnkit._drawing.canvas import HIGHLIGHT, WOOD, Box, Canvas, Point, color_of
from turnkit._drawing.pieces import paint_piece, paint_star

_ROW_HEIGHT = CELL * math.sqrt(3) / 2
_HEXAGON_SIDE = CELL / math.sqrt(3)
_OUTLINE = "#8a6f48"
_FONT_SIZE = 15
_RIM = 0.8
"""How far the coloured edges reach beyond the centres of the outer cells, in cells."""


@attrs.frozen(eq=False)
class HexGrid(Board):
    """A rhombus of hexagons: each row begins half a cell further right."""

    edges: tuple[str, str] | None = None
    """The colour of the top and the bottom, and that of the sides."""

    def _size(self) -> tuple[float, float]:
        rows = len(self.rows)
        cells_across = self._column_count + (rows - 1) / 2
        return CELL * cells_across + 3 * MARGIN, _ROW_HEIGHT * rows + 3.4 * MARGIN

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        origin = (x, y)
        cells = self._cells()
        if self.edges:
            self._paint_edges(canvas, origin, self.edges)
        for row, column, _ in cells:
            _paint_hexagon(canvas, _centre(origin, row, column), fill=WOOD, stroke=_OUTLINE)
        self._paint_labels(canvas, origin)

        highlighted = canvas.highlighted(self)
        for row, column, piece in cells:
            centre_x, centre_y = _centre(origin, row, column)
            if (row, column) in highlighted:
                _paint_hexagon(canvas, (centre_x, centre_y), fill=HIGHLIGHT)
            if piece:
                paint_piece(canvas, piece, centre_x, centre_y, CELL)
            if (row, column) in self.winning:
                paint_star(canvas, centre_x, centre_y)
            box = Box(centre_x - CELL / 2, centre_y - _ROW_HEIGHT / 2, CELL, _ROW_HEIGHT)
            label = f"{column_letter(column)}{row + 1}, {piece or 'empty'}"
            canvas.spot(self, (row, column), box, label)

    def _paint_edges(self, canvas: Canvas, origin: Point, colors: tuple[str, str]) -> None:
        """Paint a triangle from each side to the middle. The cells cover all but its rim."""
        last_row, last_column = len(self.rows) - 1, self._column_count - 1
        middle = _centre(origin, last_row / 2, last_column / 2)
        corners = [  # clockwise from the top left
            _centre(origin, -_RIM, -_RIM),
            _centre(origin, -_RIM, last_column + _RIM),
            _centre(origin, last_row + _RIM, last_column + _RIM),
            _centre(origin, last_row + _RIM, -_RIM),
        ]
        for side, corner in enumerate(corners):
            next_corner = corners[(side + 1) % len(corners)]
            fill = color_of(colors[side % 2])
            canvas.path("M{} {}L{} {}L{} {}z", *corner, *next_corner, *middle, fill=fill)

    def _paint_labels(self, canvas: Canvas, origin: Point) -> None:
        """Paint the columns' letters above the board, and the rows' numbers to its left."""
        for column in range(self._column_count):
            x, y = _centre(origin, -1.1, column)
            canvas.text(column_letter(column), x, y, _FONT_SIZE, opacity=LABEL_OPACITY)
        for row in range(len(self.rows)):
            x, y = _centre(origin, row, -1.15)
            canvas.text(row + 1, x, y, _FONT_SIZE, opacity=LABEL_OPACITY)


def _centre(origin: Point, row: float, column: float) -> Point:
    """Return the centre of a cell. A row or column off the board gives a point beside it."""
    x, y = origin
    across = 1.5 * MARGIN + CELL * (column + row / 2 + 0.5)
    return x + across, y + 2 * MARGIN + _ROW_HEIGHT * (row + 0.5)


def _paint_hexagon(canvas: Canvas, centre: Point, **style: object) -> None:
    """Paint a hexagon that stands on a corner. Its outline runs clockwise from the top."""
    x, y = centre
    outline = "M{0} {1}l{2} {3}v{4}l-{2} {3}l-{2} -{3}v-{4}z"
    canvas.path(outline, x, y - _HEXAGON_SIDE, CELL / 2, _HEXAGON_SIDE / 2, _HEXAGON_SIDE, **style)
