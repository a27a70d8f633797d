"""The pieces that stand on a board, and how each shape is painted."""

import attrs

from turnkit._drawing.canvas import INK, Box, Canvas, attribute_text, color_of

SHAPES = ("disc", "ring", "cross", "tile", "pawn", "text")

_LIGHT_COLORS = ("white", "yellow")
_SHADOW = "#0003"
_EDGE = "#0005"
_PAWN_OUTLINE = "M-13 18h26v-4q-8-3-9-13h4v-3h-4a8 8 0 1 0-8 0h-4v3h4q-1 10-9 13z"
_STAR_OUTLINE = "M0-12 3-4 11-4 5 2 7 10 0 5-7 10-5 2-11-4-3-4z"
_PAWN_CELL = 48
"""The size of the cell that `_PAWN_OUTLINE` fits."""


@attrs.frozen
class Piece:
    """A piece on a board. `shape` is a disc, ring, cross, tile, pawn or text."""

    color: str = attrs.field(validator=lambda piece, field, name: color_of(name))
    shape: str = attrs.field(default="disc", validator=attrs.validators.in_(SHAPES))
    text: str = ""

    def __str__(self) -> str:
        return self.text or f"{self.color} {self.shape}"


def paint_piece(canvas: Canvas, piece: Piece, x: float, y: float, cell: float) -> None:
    """Paint a piece around a point, to fit a cell of this size."""
    color = color_of(piece.color)
    radius = 0.4 * cell
    pen = {"fill": "none", "stroke": color, "stroke_width": cell / 9, "stroke_linecap": "round"}
    match piece.shape:
        case "disc":
            canvas.circle(x, y + cell / 28, radius, _SHADOW)
            canvas.circle(x, y, radius, color, stroke=_EDGE, stroke_width=1)
        case "ring":
            canvas.add("circle", cx=x, cy=y, r=0.7 * radius, **pen)
        case "cross":
            arm = 0.62 * radius
            left, top, right, bottom = x - arm, y - arm, x + arm, y + arm
            canvas.path("M{0} {1}L{2} {3}M{0} {3}L{2} {1}", left, top, right, bottom, **pen)
        case "tile":
            side = 0.92 * cell
            box = Box(x - side / 2, y - side / 2, side, side)
            canvas.rect(box, color, radius=cell / 8, stroke=_EDGE, stroke_width=1)
        case "pawn":
            shift = f"translate({attribute_text(x)} {attribute_text(y)})"
            transform = f"{shift} scale({cell / _PAWN_CELL:.3f})"
            canvas.add("path", d=_PAWN_OUTLINE, fill=color, stroke=INK, transform=transform)
    if piece.text:
        canvas.text(piece.text, x, y, cell * _font_share(piece), _ink(piece), font_weight=600)


def _font_share(piece: Piece) -> float:
    """Return the size of a piece's text as a share of its cell. Long text shrinks to fit."""
    largest = 0.62 if piece.shape == "text" else 0.45
    return min(largest, 1.2 / len(piece.text))


def _ink(piece: Piece) -> str:
    """Return a colour in which a piece's text can be read."""
    if piece.shape in ("text", "ring"):  # The text lies on the board itself.
        return color_of(piece.color)
    return INK if piece.color in _LIGHT_COLORS else "#fff"


def paint_star(canvas: Canvas, x: float, y: float) -> None:
    """Paint the star that marks a winning piece, around a point."""
    shift = f"translate({attribute_text(x)} {attribute_text(y)})"
    canvas.add("path", d=_STAR_OUTLINE, fill="#fff", stroke=INK, stroke_width=1.5, transform=shift)
