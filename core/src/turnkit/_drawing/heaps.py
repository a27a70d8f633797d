"""Heaps of sticks, as in Nim."""

import math
from collections.abc import Sequence

import attrs

from turnkit._drawing.canvas import PALETTE, SHADE, Box, Canvas
from turnkit._drawing.part import Click, Part

_MAX_STICKS_SHOWN = 60
_STICKS_A_LINE = 12
_STICK_WIDTH = 34.0
_LINE_HEIGHT = 74.0
_COUNT_WIDTH = 68
"""The room to the left of the sticks, for their number."""
_WIDTH = _COUNT_WIDTH + _STICK_WIDTH * _STICKS_A_LINE + 8
_GAP = 12
_ADVICE_HEIGHT = 20
_STICK_COLOR = "#dcb06c"


@attrs.frozen(eq=False)
class Heaps(Part):
    """Heaps of sticks. A spot is `(heap, how many to take)`, with heaps from 0."""

    sizes: Sequence[int]
    click: Click | None = None

    def _size(self) -> tuple[float, float]:
        trays = sum(_heap_height(size) + _GAP for size in self.sizes)
        return _WIDTH, trays + (_ADVICE_HEIGHT if self.click else 0)

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        for heap, size in enumerate(self.sizes):
            self._paint_heap(canvas, heap, x, y)
            y += _heap_height(size) + _GAP
        if self.click:
            advice = "A click takes that stick and all that follow it."
            canvas.text(advice, x + _WIDTH / 2, y + _ADVICE_HEIGHT / 2, size=13, opacity=0.7)

    def _paint_heap(self, canvas: Canvas, heap: int, x: float, y: float) -> None:
        """Paint one heap: a tray, the number of sticks, and the sticks in lines."""
        size = self.sizes[heap]
        height = _heap_height(size)
        canvas.rect(Box(x, y + 2, _WIDTH, height + 6), SHADE, radius=10)
        inner_top = y + 5
        count = f"{size:,}"
        font_size = min(24, 90 / len(count))  # A long number shrinks to fit.
        canvas.text(count, x + _COUNT_WIDTH / 2, inner_top + height / 2, font_size)
        if len(self.sizes) > 1:
            canvas.text(f"Heap {heap + 1}", x + _COUNT_WIDTH / 2, inner_top + 10, size=12)

        shown = min(size, _MAX_STICKS_SHOWN)
        for index in range(shown):
            line, place = divmod(index, _STICKS_A_LINE)
            left = x + _COUNT_WIDTH + _STICK_WIDTH * place
            box = Box(left, inner_top + _LINE_HEIGHT * line, _STICK_WIDTH, _LINE_HEIGHT)
            _paint_stick(canvas, box)

            taken = shown - index  # A click takes this stick and all that follow it.
            label = f"take {taken}"
            if len(self.sizes) > 1:
                label += f" from heap {heap + 1}"
            # Neighbours' marks stand at three different heights, so that they don't touch.
            mark = (left + _STICK_WIDTH / 2, box.top + 34 + 14 * (place % 3))
            canvas.spot(self, (heap, taken), box, label, mark)


def _heap_height(size: int) -> float:
    """Return the height of a heap's lines of sticks. An empty heap keeps one line."""
    lines = math.ceil(min(size, _MAX_STICKS_SHOWN) / _STICKS_A_LINE)
    return _LINE_HEIGHT * max(1, lines)


def _paint_stick(canvas: Canvas, box: Box) -> None:
    """Paint a matchstick with a red head."""
    shaft = Box(box.left + 13, box.top + 14, width=8, height=54)
    head = Box(box.left + 11, box.top + 6, width=12, height=17)
    canvas.rect(shaft, _STICK_COLOR, radius=2, stroke="#0004")
    canvas.rect(head, PALETTE["red"], radius=6)
