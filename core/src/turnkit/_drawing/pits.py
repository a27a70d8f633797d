"""A mancala board: pits that hold seeds."""

import math
from collections.abc import Sequence

import attrs

from turnkit._drawing.canvas import DARK_WOOD, HIGHLIGHT, INK, PALETTE, WOOD, Box, Canvas
from turnkit._drawing.part import Click, Part

_PIT = 64.0
"""The width and the height of the square that a pit lies in."""
_INSET = 4
"""The space between a pit and the edge of its square."""
_ROW_HEIGHT = _PIT + 18
"""The height of a row of pits, with their numbers of seeds."""
_BORDER = 10
_NAME_HEIGHT = 22.0
_HOLLOW = "#7c5a3b"

_MAX_SEEDS_SHOWN = 24
_SEED_RADIUS = 5.2
_GOLDEN_ANGLE = 2.4
"""The turn from one seed of a sunflower to the next, in radians."""


@attrs.frozen(eq=False)
class Pits(Part):
    """A mancala board, as it lies: from the top, and from the left. A spot is `(row, pit)`."""

    rows: Sequence[Sequence[int]]
    stores: tuple[int, int] | None = None
    """The seeds in the left store, and in the right one."""
    click: Click | None = None
    names: Sequence[Sequence[object]] = attrs.field(default=(), kw_only=True)
    """For the top row and for the bottom row, a label for each pit. They stand beside the board."""

    @property
    def _margin(self) -> float:
        return _NAME_HEIGHT if self.names else 0.0

    def _size(self) -> tuple[float, float]:
        pits_across = max(len(row) for row in self.rows)
        if self.stores:
            pits_across += 2
        height = _ROW_HEIGHT * len(self.rows) + 2 * _BORDER + 2 * self._margin
        return _PIT * pits_across + 2 * _BORDER, height

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        width, height = self._size()
        board = Box(x, y + self._margin, width, height - 2 * self._margin)
        canvas.rect(board, DARK_WOOD, radius=26)
        left = x + _BORDER
        if self.stores:
            _paint_store(canvas, self.stores[0], board, left)
            _paint_store(canvas, self.stores[1], board, x + board.width - _BORDER - _PIT)
            left += _PIT
        for row in range(len(self.rows)):
            self._paint_row(canvas, row, left, board.top + _BORDER + _ROW_HEIGHT * row)
        above, below = y + _NAME_HEIGHT / 2, y + height - _NAME_HEIGHT / 2
        for names, middle in zip(self.names, (above, below), strict=False):
            for pit, name in enumerate(names):
                canvas.text(name, left + _PIT * (pit + 0.5), middle, size=13, opacity=0.7)

    def _paint_row(self, canvas: Canvas, row: int, left: float, top: float) -> None:
        """Paint a row of pits. Their numbers go on the side that is nearer to the board's edge."""
        is_in_upper_half = row < (len(self.rows) - 1) / 2
        if is_in_upper_half:
            top += 16
            number_y = top - 7
        else:
            number_y = top + _PIT + 7
        for pit, seeds in enumerate(self.rows[row]):
            box = Box(left + _PIT * pit, top, _PIT, _PIT)
            x, y = box.centre
            edge = HIGHLIGHT if (row, pit) in canvas.highlighted(self) else "none"
            canvas.circle(x, y, _PIT / 2 - _INSET, _HOLLOW, stroke=edge, stroke_width=3)
            _paint_seeds(canvas, seeds, x, y)
            canvas.text(seeds, x, number_y, size=15, fill=INK)
            label = f"row {row + 1}, pit {pit + 1} from the left, {seeds} seeds"
            canvas.spot(self, (row, pit), box, label)


def _paint_store(canvas: Canvas, seeds: int, board: Box, left: float) -> None:
    """Paint a store, which is a tall pit, with its number of seeds above it."""
    hollow = Box(left + _INSET, board.top + 30, _PIT - 2 * _INSET, board.height - 60)
    x, y = hollow.centre
    canvas.rect(hollow, _HOLLOW, radius=hollow.width / 2)
    _paint_seeds(canvas, seeds, x, y)
    canvas.text(seeds, x, board.top + 17, size=17, fill=INK, font_weight=700)


def _paint_seeds(canvas: Canvas, seeds: int, x: float, y: float) -> None:
    """Paint seeds in a spiral around a point, as in a sunflower. Many seeds lie closer together."""
    shown = min(seeds, _MAX_SEEDS_SHOWN)
    for seed in range(shown):
        spacing = min(7.0, 21 / math.sqrt(shown))
        distance = spacing * math.sqrt(seed + 0.4)
        angle = _GOLDEN_ANGLE * seed
        seed_x = x + distance * math.cos(angle)
        seed_y = y + distance * math.sin(angle)
        color = PALETTE["white"] if seed % 3 == 0 else WOOD
        canvas.circle(seed_x, seed_y, _SEED_RADIUS, color, stroke="#0006")
