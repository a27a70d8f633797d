"""The surface that parts are painted on, and its colours.

All text is escaped here, and a game's colours come only from the palette. So nothing that a game
returns can become markup. As in SVG, x grows to the right and y grows downwards.
"""

import html
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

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
INK = "#23272e"
WOOD = "#ecd3a5"
DARK_WOOD = "#b58863"
HIGHLIGHT = "#f7e04b"
"""The colour that shows the last move."""
SHADE = "#8884"
"""A translucent grey, which shows on both light and dark pages."""

_BASELINE_DROP = 0.35
"""How far the baseline of a line of text lies below its middle, as a share of the font's size."""

Point = tuple[float, float]


class Box(NamedTuple):
    """An upright rectangle."""

    left: float
    top: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return (self.left + self.width / 2, self.top + self.height / 2)


class Spot(NamedTuple):
    """A place that can be clicked."""

    box: Box
    centre: Point
    """Where a mark for the spot goes, such as a move's value."""
    label: str
    """What a screen reader says."""


def color_of(name: str) -> str:
    """Return the SVG colour of a name in the palette."""
    if name not in PALETTE:
        raise unknown("colour", str(name), PALETTE)
    return PALETTE[name]


class Canvas:
    """A list of SVG elements, and the spots that each part has added.

    A keyword argument of a painting method is an SVG attribute, with `_` for `-`.
    """

    def __init__(self, last_move: Mapping[Any, list[Hashable]] | None = None) -> None:
        """`last_move` gives for each part the keys of the spots that made the last move."""
        self.elements: list[str] = []
        self.spots: dict[Any, dict[Hashable, Spot]] = {}
        """For each part, its spots by their keys."""
        self._last_move = last_move or {}

    def highlighted(self, part: object) -> list[Hashable]:
        """Return the keys of this part's spots that made the last move."""
        return self._last_move.get(part, [])

    def spot(
        self, part: object, key: Hashable, box: Box, label: str, centre: Point | None = None
    ) -> None:
        """Record a place that can be clicked. By default its mark goes in the box's centre."""
        self.spots.setdefault(part, {})[key] = Spot(box, centre or box.centre, label)

    def add(self, tag: str, content: object = "", **attributes: object) -> None:
        """Add any SVG element."""
        opening = tag
        for name, value in attributes.items():
            opening += f' {name.replace("_", "-")}="{attribute_text(value)}"'
        text = html.escape(printable(str(content)))
        self.elements.append(f"<{opening}>{text}</{tag}>" if text else f"<{opening}/>")

    def rect(self, box: Box, fill: str, radius: float = 0, **more: object) -> None:
        """Add a rectangle, whose corners are rounded with this radius."""
        x, y, width, height = box
        self.add("rect", x=x, y=y, width=width, height=height, rx=radius, fill=fill, **more)

    def circle(self, x: float, y: float, radius: float, fill: str, **more: object) -> None:
        """Add a circle around a point."""
        self.add("circle", cx=x, cy=y, r=radius, fill=fill, **more)

    def path(self, template: str, *numbers: float, **more: object) -> None:
        """Add an SVG path. `template` is its commands, with `{}` for each of the numbers."""
        commands = template.format(*(attribute_text(number) for number in numbers))
        self.add("path", d=commands, **more)

    def text(
        self, text: object, x: float, y: float, size: float, fill: str = "currentColor", **more: Any
    ) -> None:
        """Add a line of text. It is centred on the point, unless `text_anchor` says otherwise."""
        style = {"font_size": size, "fill": fill, "text_anchor": "middle"} | more
        self.add("text", text, x=x, y=y + _BASELINE_DROP * size, **style)


def attribute_text(value: object) -> str:
    """Return a value as it stands in an attribute: a number rounded, and any text escaped."""
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    return html.escape(str(value))
