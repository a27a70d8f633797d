"""Makes pictures of a game's positions: from its drawing if it has one, and else from its text."""

import html
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from turnkit._api.game import CHANCE, seat_name
from turnkit._api.hidden import HiddenGame, Seen
from turnkit._base.errors import describe
from turnkit._base.text import printable
from turnkit._drawing.canvas import Canvas, Drawable, Part, Spot
from turnkit._drawing.layout import Column, Row
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins

PADDING = 4.0
MAX_TEXT = 20_000
_LETTER_WIDTH, _LINE_HEIGHT = 9.7, 20.0


@attrs.frozen
class Picture:
    width: float
    height: float
    elements: tuple[str, ...] = attrs.field(repr=False)
    """Of the SVG, in which all text is escaped."""
    text: str
    """What the terminal would show."""
    is_drawn: bool
    """If not, the SVG has only that text."""
    clicks: Mapping[str, tuple[Spot, ...]] = attrs.field(factory=dict, repr=False)
    """For each move that can be made on the picture, by name, the spots to click."""

    @property
    def svg(self) -> str:
        """For use inside HTML."""
        size = f'viewBox="0 0 {self.width:g} {self.height:g}" width="{self.width:g}"'
        label = f'role="img" aria-label="{html.escape(self.text)}"'
        font = 'font-family="system-ui, sans-serif"'
        return f"<svg {size} {label} {font}>{''.join(self.elements)}</svg>"

    def _repr_html_(self) -> str:
        return self.svg.replace("<svg", '<svg style="max-width:100%;height:auto"', 1)


class Artist:
    def __init__(self, game: GameLike, plugins: Plugins | None = None) -> None:
        plugins = plugins or Plugins()
        self._on_failure = plugins.warn
        self._is_strict = False
        """Is it a failure that a click names a spot that isn't there? Else it gets a button."""
        self._game: Any = plugins.game(game)
        own = self._game.drawing if isinstance(self._game, Drawable) else None
        self._draw = own or plugins._hooks.call("turnkit_drawing", Callable, game=self._game)

    def position(self, state: Any, last: tuple[Any, Any] | None = None) -> Picture:
        """`last` is the state before, and the move. A hidden game is drawn from every seat."""
        game = self._game
        if isinstance(game, HiddenGame):
            return self._picture(lambda: self._all_views(state), game.render(state), {})
        is_open = game.outcome(state) is None and game.turn(state) != CHANCE
        moves = game.moves(state) if is_open and self._draw else ()
        named = {game.format_move(state, move): move for move in moves}
        last = last if last and game.turn(last[0]) != CHANCE else None
        return self._picture(lambda: self._draw(state), game.render(state), named, last)

    def view(self, seen: Seen) -> Picture:
        """In a hidden game."""
        text = self._game.render_view(seen.view, seen.seat)
        named = dict(zip(seen.names, seen.moves, strict=True))
        return self._picture(lambda: self._draw(seen.view, seen.seat), text, named)

    def _all_views(self, state: Any) -> Part | None:
        seats = range(self._game.seats)
        parts: list[Any] = [self._draw(self._game.observe(state, seat), seat) for seat in seats]
        if None in parts:
            return None
        return Row(*(Column(f"{seat_name(seat)} sees", parts[seat]) for seat in seats))

    def _marks(self, part: Part, before: Any, move: Any) -> dict[Part, list[Any]]:
        """What a move means depends on its position, so the drawing before it is asked."""
        earlier = self._draw(before)
        pairs = zip(part._leaves(), earlier._leaves() if earlier else (), strict=False)
        return {now: then._keys(move) for now, then in pairs}

    def _picture(
        self, draw: Callable[[], Any], text: object, moves: dict[str, Any], last: Any = None
    ) -> Picture:
        words = printable(str(text)[:MAX_TEXT], lines=True)
        try:
            if self._draw and (part := draw()) is not None:
                canvas = Canvas(self._marks(part, *last) if last else None)
                part._paint(canvas, PADDING, PADDING)
                width, height = (round(side + 2 * PADDING, 1) for side in part._size())
                for name, move in moves.items() if self._is_strict else ():
                    _vet(canvas, name, move)
                clicks = {name: found for name, m in moves.items() if (found := _spots(canvas, m))}
                return Picture(width, height, tuple(canvas.elements), words, True, clicks)
        except Exception as error:
            self._draw, name = None, type(self._game).__name__
            self._on_failure(f"{name} is shown as text: its drawing failed: {describe(error)}")
        return as_text(words)


def _spots(canvas: Canvas, move: Any) -> tuple[Spot, ...]:
    """A move may go from one part to another, as from a hand to the table."""
    found = [spots.get(key) for part, spots in canvas.spots.items() for key in part._keys(move)]
    return () if None in found else tuple(filter(None, found))


def _vet(canvas: Canvas, name: str, move: Any) -> None:
    for part, spots in canvas.spots.items():
        if strays := [key for key in part._keys(move) if key not in spots]:
            first, last = next(iter(spots)), next(reversed(spots))
            raise ValueError(
                f"click gives {strays[0]!r} for the move {name}, but the spots of this "
                f"{type(part).__name__} go from {first!r} to {last!r}"
            )


def as_text(text: str) -> Picture:
    canvas, lines = Canvas(), text.split("\n")
    for number, line in enumerate(lines):
        style = {"text_anchor": "start", "font_family": "ui-monospace, monospace"}
        top = PADDING + _LINE_HEIGHT * (number + 0.5)
        canvas.text(line.replace(" ", "\N{NO-BREAK SPACE}"), PADDING, top, 16, **style)
    width, height = _LETTER_WIDTH * max(map(len, lines)), _LINE_HEIGHT * len(lines)
    return Picture(width + 2 * PADDING, height + 2 * PADDING, tuple(canvas.elements), text, False)
