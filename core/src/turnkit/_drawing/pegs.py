"""Discs on pegs, as in the Tower of Hanoi."""

import string
from collections.abc import Sequence

import attrs

from turnkit._drawing.canvas import DARK_WOOD, HIGHLIGHT, PALETTE, Box, Canvas
from turnkit._drawing.part import Click, Part

_PEG_WIDTH = 124.0
"""The width of the room for one peg and its discs."""
_DISC_HEIGHT = 18.0
_MIN_PEG_HEIGHT = 4
"""The height of the shortest peg, in discs."""
_ROOM_ABOVE = 40
_ROOM_BELOW = 34
"""The room for the base and the pegs' names."""
_RAINBOW = ("red", "orange", "yellow", "green", "cyan", "blue", "magenta")


@attrs.frozen(eq=False)
class Pegs(Part):
    """Discs on pegs. A pile lists its discs from the bottom, by size from 1.

    A spot is a peg, from 0.
    """

    piles: Sequence[Sequence[int]]
    click: Click | None = None

    def _size(self) -> tuple[float, float]:
        discs = sum(len(pile) for pile in self.piles)
        peg_height = _DISC_HEIGHT * max(_MIN_PEG_HEIGHT, discs)
        return _PEG_WIDTH * len(self.piles), _ROOM_ABOVE + peg_height + _ROOM_BELOW

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        width, height = self._size()
        floor = y + height - _ROOM_BELOW
        canvas.rect(Box(x, floor, width, height=12), DARK_WOOD, radius=5)
        for peg in range(len(self.piles)):
            self._paint_peg(canvas, peg, Box(x + _PEG_WIDTH * peg, y, _PEG_WIDTH, height), floor)

    def _paint_peg(self, canvas: Canvas, peg: int, box: Box, floor: float) -> None:
        """Paint one peg with its discs and its name, and add its spot."""
        pile = self.piles[peg]
        middle, _ = box.centre
        if peg in canvas.highlighted(self):
            glow = Box(box.left + 2, box.top, box.width - 4, floor - box.top)
            canvas.rect(glow, HIGHLIGHT, radius=8, opacity=0.2)
        pole = Box(middle - 4, box.top + 26, width=8, height=floor - box.top - 22)
        canvas.rect(pole, DARK_WOOD, radius=4)
        self._paint_discs(canvas, pile, middle, floor)

        name = string.ascii_uppercase[peg % len(string.ascii_uppercase)]
        canvas.text(name, middle, floor + 24, size=15, opacity=0.7)
        content = f"disc {pile[-1]} on top" if pile else "empty"
        canvas.spot(self, peg, box, f"peg {name}, {content}", centre=(middle, box.top + 13))

    def _paint_discs(
        self, canvas: Canvas, pile: Sequence[int], middle: float, floor: float
    ) -> None:
        """Paint a pile. The largest disc of all the piles nearly fills a peg's room."""
        largest = max((disc for discs in self.piles for disc in discs), default=1)
        for level, disc in enumerate(pile, start=1):
            radius = 12 + 46 * disc / largest
            color = PALETTE[_RAINBOW[(disc - 1) % len(_RAINBOW)]]
            box = Box(middle - radius, floor - _DISC_HEIGHT * level, 2 * radius, _DISC_HEIGHT - 1)
            canvas.rect(box, color, radius=8, stroke="#0004")
