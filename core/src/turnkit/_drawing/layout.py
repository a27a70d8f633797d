"""Words, bars, and parts that hold other parts."""

import attrs

from turnkit._drawing.canvas import SHADE, Box, Canvas, color_of
from turnkit._drawing.part import Part

_GAP = 12.0
"""The space between the parts of a row or a column."""

# These are shares of the font's size. The browser chooses the font, so they are estimates.
_LETTER_WIDTH = 0.6
_LINE_HEIGHT = 1.4

_BAR_WIDTH = 380.0
_BAR_HEIGHT = 24.0
_BAR_LABEL_HEIGHT = 24.0
_BAR_CORNER = 6


@attrs.frozen(eq=False)
class Text(Part):
    """One line of text. A plain string in a `Row` or a `Column` means this too."""

    text: str
    size: float = 17

    def _size(self) -> tuple[float, float]:
        return _LETTER_WIDTH * self.size * len(self.text), _LINE_HEIGHT * self.size

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        width, height = self._size()
        canvas.text(self.text, x + width / 2, y + height / 2, self.size)


@attrs.frozen(eq=False)
class Bar(Part):
    """A bar that shows progress to a goal. `extra` is drawn paler, after `value`."""

    label: str
    value: float
    goal: float
    color: str = "blue"
    extra: float = 0

    def _size(self) -> tuple[float, float]:
        return _BAR_WIDTH, _BAR_LABEL_HEIGHT + _BAR_HEIGHT + 2

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        canvas.text(self.label, x + 2, y + 10, size=16, text_anchor="start")
        track = Box(x, y + _BAR_LABEL_HEIGHT, _BAR_WIDTH, _BAR_HEIGHT)
        canvas.rect(track, SHADE, _BAR_CORNER)
        self._fill(canvas, track, self.value + self.extra, opacity=0.4)
        self._fill(canvas, track, self.value, opacity=1)

    def _fill(self, canvas: Canvas, track: Box, amount: float, opacity: float) -> None:
        """Paint the share of the track that this amount reaches."""
        share = amount / self.goal if self.goal else amount
        share = min(1.0, max(0.0, share))
        filled = track._replace(width=track.width * share)
        canvas.rect(filled, color_of(self.color), _BAR_CORNER, opacity=opacity)


class _Stack(Part):
    """Parts in a line, with gaps between them."""

    def __init__(self, *parts: Part | str) -> None:
        self._parts = [Text(part) if isinstance(part, str) else part for part in parts]

    def _leaves(self) -> list[Part]:
        return [leaf for part in self._parts for leaf in part._leaves()]

    def _widths_and_heights(self) -> tuple[list[float], list[float]]:
        sizes = [part._size() for part in self._parts]
        return [width for width, _ in sizes], [height for _, height in sizes]


class Row(_Stack):
    """Parts side by side."""

    def _size(self) -> tuple[float, float]:
        widths, heights = self._widths_and_heights()
        return _sum_with_gaps(widths), max(heights, default=0.0)

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        _, row_height = self._size()
        for part in self._parts:
            width, height = part._size()
            part._paint(canvas, x, y + (row_height - height) / 2)
            x += width + _GAP


class Column(_Stack):
    """Parts one above another."""

    def _size(self) -> tuple[float, float]:
        widths, heights = self._widths_and_heights()
        return max(widths, default=0.0), _sum_with_gaps(heights)

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        column_width, _ = self._size()
        for part in self._parts:
            width, height = part._size()
            part._paint(canvas, x + (column_width - width) / 2, y)
            y += height + _GAP


def _sum_with_gaps(lengths: list[float]) -> float:
    """Return the length of these parts in a line, with a gap between each two."""
    gaps = max(0, len(lengths) - 1)
    return sum(lengths) + _GAP * gaps
