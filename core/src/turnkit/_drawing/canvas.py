"""What parts are painted on. All text is escaped here, and colours come only from the palette."""

import html
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

import attrs

from turnkit._base.errors import unknown
from turnkit._base.text import printable

PALETTE = {
    "black": "#23272e",
    "white": "#f8f8f4",
    "grey": "#8d97a1",
    "red": "#d9433b",
    "orange": "#ec8b2e",
    "yellow": "#f4c935",
    "green": "#3f9e57",
    "cyan": "#27a3b4",
    "blue": "#3574d0",
    "magenta": "#b654b0",
}
INK, WOOD, DARK_WOOD, MARK = "#23272e", "#ecd3a5", "#b58863", "#f7e04b"
SHAPES = ("disc", "ring", "cross", "tile", "pawn", "text")

Click = Callable[[Any], Any]
"""From a move to the spot that makes it; or a list of spots, to click in turn; or None."""
Box = tuple[float, float, float, float]
"""Left, top, width and height."""


class Drawable(ABC):
    """A game that draws itself. To draw somebody else's, use the hook `turnkit_drawing`."""

    __slots__ = ()

    @abstractmethod
    def drawing(self, *position: Any, **_: Any) -> "Part | None":
        """Write `drawing(self, state)`; or in a hidden game, `drawing(self, view, seat)`.

        Return None where text is better, as for a huge board.
        """


class Spot(NamedTuple):
    """A place that can be clicked."""

    box: Box
    centre: tuple[float, float]
    """Where a mark for it goes."""
    label: str


def color_of(name: str) -> str:
    if name not in PALETTE:
        raise unknown("colour", str(name), PALETTE)
    return PALETTE[name]


@attrs.frozen
class Piece:
    """`shape` is a disc, ring, cross, tile, pawn or text."""

    color: str = attrs.field(validator=lambda self, field, name: color_of(name))
    shape: str = attrs.field(default="disc", validator=attrs.validators.in_(SHAPES))
    text: str = ""

    def __str__(self) -> str:
        return self.text or f"{self.color} {self.shape}"


class Part(ABC):
    """Something in a drawing."""

    click: Click | None = None

    @abstractmethod
    def _size(self) -> tuple[float, float]: ...

    @abstractmethod
    def _paint(self, canvas: "Canvas", x: float, y: float) -> None: ...

    def _leaves(self) -> list["Part"]:
        return [self]

    def _keys(self, move: Any) -> list[Hashable]:
        found = self.click(move) if self.click else None
        return [] if found is None else found if isinstance(found, list) else [found]


class Canvas:
    def __init__(self, marks: Mapping[Part, list[Hashable]] | None = None) -> None:
        """`marks` are the spots of the last move."""
        self.elements: list[str] = []
        self.spots: dict[Part, dict[Hashable, Spot]] = {}
        self._marks = marks or {}

    def marked(self, part: Part) -> list[Hashable]:
        return self._marks.get(part, [])

    def spot(self, part: Part, key: Hashable, box: Box, label: str, centre: Any = None) -> None:
        middle = centre or (box[0] + box[2] / 2, box[1] + box[3] / 2)
        self.spots.setdefault(part, {})[key] = Spot(box, middle, label)

    def add(self, tag: str, content: object = "", **attributes: object) -> None:
        pairs = (f' {k.replace("_", "-")}="{_written(v)}"' for k, v in attributes.items())
        text = html.escape(printable(str(content)))
        self.elements.append(f"<{tag}{''.join(pairs)}" + (f">{text}</{tag}>" if text else "/>"))

    def rect(self, box: Box, fill: str, radius: float = 0, **more: object) -> None:
        x, y, width, height = box
        self.add("rect", x=x, y=y, width=width, height=height, rx=radius, fill=fill, **more)

    def circle(self, x: float, y: float, radius: float, fill: str, **more: object) -> None:
        self.add("circle", cx=x, cy=y, r=radius, fill=fill, **more)

    def path(self, template: str, *numbers: float, **more: object) -> None:
        self.add("path", d=template.format(*map(_written, numbers)), **more)

    def text(
        self, text: object, x: float, y: float, size: float, fill: str = "currentColor", **more: Any
    ) -> None:
        """Centred on the point, unless `text_anchor` says otherwise."""
        style = {"font_size": size, "fill": fill, "text_anchor": "middle"} | more
        self.add("text", text, x=x, y=y + 0.35 * size, **style)

    def piece(self, piece: Piece, x: float, y: float, size: float) -> None:
        color, r = color_of(piece.color), 0.4 * size
        line = {
            "fill": "none",
            "stroke": color,
            "stroke_width": size / 9,
            "stroke_linecap": "round",
        }
        edge = {"stroke": "#0005", "stroke_width": 1}
        match piece.shape:
            case "disc":
                self.circle(x, y + size / 28, r, "#0003")
                self.circle(x, y, r, color, **edge)
            case "ring":
                self.add("circle", cx=x, cy=y, r=0.7 * r, **line)
            case "cross":
                d = 0.62 * r
                self.path("M{0} {1}L{2} {3}M{0} {3}L{2} {1}", x - d, y - d, x + d, y + d, **line)
            case "tile":
                box = (x - 0.46 * size, y - 0.46 * size, 0.92 * size, 0.92 * size)
                self.rect(box, color, size / 8, **edge)
            case "pawn":
                place = f"translate({_written(x)} {_written(y)}) scale({size / 48:.3f})"
                outline = "M-13 18h26v-4q-8-3-9-13h4v-3h-4a8 8 0 1 0-8 0h-4v3h4q-1 10-9 13z"
                self.add("path", d=outline, fill=color, stroke=INK, transform=place)
        if piece.text:
            is_light = piece.color in ("white", "yellow")
            ink = color if piece.shape in ("text", "ring") else INK if is_light else "#fff"
            most = 0.62 if piece.shape == "text" else 0.45
            self.text(
                piece.text, x, y, size * min(most, 1.2 / len(piece.text)), ink, font_weight=600
            )


def _written(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else html.escape(str(value))
