"""Cards and dice."""

import math
from collections.abc import Sequence
from typing import Any

import attrs

from turnkit._drawing.canvas import INK, PALETTE, Box, Canvas
from turnkit._drawing.part import Click, Part

_CARD_WIDTH = 62.0
_CARD_HEIGHT = 86.0
_GAP = 6
_CARDS_A_LINE = 7
_LABEL_HEIGHT = 22.0
_LABEL_LETTER_WIDTH = 8.0
_RED_SUITS = "♥♦"

_PIP_RADIUS = 5.5
_PIP_SPACING = 16
_PIPS = {
    1: ("...", ".o.", "..."),
    2: ("..o", "...", "o.."),
    3: ("..o", ".o.", "o.."),
    4: ("o.o", "...", "o.o"),
    5: ("o.o", ".o.", "o.o"),
    6: ("o.o", "o.o", "o.o"),
}
"""The three rows of each face of a die, with `o` for a pip."""


@attrs.frozen(eq=False)
class Cards(Part):
    """Cards in a row; None lies face down. A spot is a face. Hearts and diamonds are red."""

    faces: Sequence[Any]
    label: str = ""
    click: Click | None = None

    _card_height = _CARD_HEIGHT

    @property
    def _label_height(self) -> float:
        return _LABEL_HEIGHT if self.label else 0.0

    @property
    def _line_width(self) -> float:
        """The width of the longest line of cards."""
        return (_CARD_WIDTH + _GAP) * min(len(self.faces), _CARDS_A_LINE)

    def _size(self) -> tuple[float, float]:
        lines = max(1, math.ceil(len(self.faces) / _CARDS_A_LINE))
        width = max(self._line_width, _LABEL_LETTER_WIDTH * len(self.label))
        return width, (self._card_height + _GAP) * lines + self._label_height

    def _paint(self, canvas: Canvas, x: float, y: float) -> None:
        width, _ = self._size()
        if self.label:
            canvas.text(self.label, x + width / 2, y + 9, size=14, opacity=0.75)
        first_left = x + (width - self._line_width) / 2 + _GAP / 2
        first_top = y + 2 + self._label_height
        for index, face in enumerate(self.faces):
            line, place = divmod(index, _CARDS_A_LINE)
            left = first_left + (_CARD_WIDTH + _GAP) * place
            top = first_top + (self._card_height + _GAP) * line
            box = Box(left, top, _CARD_WIDTH, self._card_height)
            if face is None:
                _paint_back(canvas, box)
            else:
                self._paint_front(canvas, face, box)

    def _paint_front(self, canvas: Canvas, face: Any, box: Box) -> None:
        """Paint a card that lies face up, and add its spot."""
        x, y = box.centre
        canvas.rect(box, PALETTE["white"], radius=8, stroke="#0006")
        self._paint_face(canvas, face, x, y)
        below_face = (x, box.top + box.height - 14)
        canvas.spot(self, face, box, str(face), centre=below_face)

    def _paint_face(self, canvas: Canvas, face: Any, x: float, y: float) -> None:
        """Paint what a card shows, around this point."""
        text = str(face)
        is_red = any(suit in text for suit in _RED_SUITS)
        font_size = min(28, 88 / max(len(text), 1))  # Long text shrinks to fit.
        canvas.text(text, x, y - 2, font_size, PALETTE["red"] if is_red else INK, font_weight=600)


@attrs.frozen(eq=False)
class Dice(Cards):
    """Dice in a row. They are like square `Cards`, with pips for the faces 1 to 6."""

    _card_height = _CARD_WIDTH

    def _paint_face(self, canvas: Canvas, face: Any, x: float, y: float) -> None:
        if face not in _PIPS:
            super()._paint_face(canvas, face, x, y)
            return
        for down, row in enumerate(_PIPS[face], start=-1):
            for across, mark in enumerate(row, start=-1):
                if mark == "o":
                    pip_x, pip_y = x + _PIP_SPACING * across, y + _PIP_SPACING * down
                    canvas.circle(pip_x, pip_y, _PIP_RADIUS, INK)


def _paint_back(canvas: Canvas, box: Box) -> None:
    """Paint a card that lies face down."""
    border = 6
    panel = Box(
        box.left + border, box.top + border, box.width - 2 * border, box.height - 2 * border
    )
    canvas.rect(box, PALETTE["blue"], radius=8, stroke="#0006")
    canvas.rect(panel, "#fff2", radius=4, stroke="#fff9", stroke_dasharray="3 2")
