"""Makes pictures of a game's positions: from its drawing if it has one, and else from its text."""

import html
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import attrs

from turnkit._api.game import CHANCE, seat_name
from turnkit._api.hidden import AnyGame, HiddenGame, Seen
from turnkit._base.errors import Unsupported, describe
from turnkit._base.text import printable
from turnkit._drawing.canvas import Canvas, Spot
from turnkit._drawing.layout import Column, Row
from turnkit._drawing.part import Drawable, Part
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins, session_of
from turnkit._narration.narrator import Narrator

PADDING = 4.0
MAX_TEXT = 20_000
"""The most characters of a position's text that a picture keeps."""

# The measures of the monospaced text that stands in for a drawing.
_FONT_SIZE = 16
_LETTER_WIDTH = 9.7
_LINE_HEIGHT = 20.0

LastMove = tuple[Any, Any]
"""The state before the last move, and that move."""


@attrs.frozen
class Picture:
    """One position as SVG, with the places to click for each move."""

    width: float
    height: float
    elements: tuple[str, ...] = attrs.field(repr=False)
    """The SVG's elements, in which all text is escaped."""
    text: str
    """What the terminal would show."""
    is_drawn: bool
    """Whether the game has drawn the position. If not, the SVG shows only `text`."""
    clicks: Mapping[str, tuple[Spot, ...]] = attrs.field(factory=dict, repr=False)
    """For each move that can be made on the picture, by name, the spots to click."""

    @property
    def svg(self) -> str:
        """The whole `<svg>` element, for use inside HTML."""
        size = f'viewBox="0 0 {self.width:g} {self.height:g}" width="{self.width:g}"'
        label = f'role="img" aria-label="{html.escape(self.text)}"'
        font = 'font-family="system-ui, sans-serif"'
        return f"<svg {size} {label} {font}>{''.join(self.elements)}</svg>"

    def _repr_html_(self) -> str:
        """Return what a notebook shows: the SVG, shrunk if it is wider than the page."""
        return self.svg.replace("<svg", '<svg style="max-width:100%;height:auto"', 1)


class Artist:
    """The maker of one game's pictures.

    If the game's drawing fails once, the artist warns, and shows text from then on.
    """

    def __init__(self, game: GameLike, plugins: Plugins | None = None) -> None:
        plugins = plugins or Plugins()
        self._on_failure = plugins.warn
        self._is_strict = False
        """Whether a click on a missing spot is a failure. If not, that move gets a button."""
        self._game = plugins.game(game)
        self._draw = _drawing_function(self._game, plugins)
        self._narrator = Narrator(self._game, plugins.warn)

    def position(self, state: Any, last: LastMove | None = None) -> Picture:
        """Return the picture of a position. A hidden game is drawn from every seat.

        `last` is the state before and the move, which is then highlighted.
        """
        game = self._game
        if isinstance(game, HiddenGame):
            return self._picture(lambda: self._all_views(game, state), game.render(state), moves={})
        moves = self._moves_by_name(state) if self._draw else {}
        if last and game.turn(last[0]) == CHANCE:
            # Nobody clicks for chance, so there is no spot to highlight.
            _, move = last
            return self._picture(lambda: self._after_chance(state, move), game.render(state), moves)
        return self._picture(lambda: self._draw(state), game.render(state), moves, last)

    def view(self, seen: Seen) -> Picture:
        """Return the picture of what one seat sees in a hidden game."""
        if not isinstance(self._game, HiddenGame):
            raise Unsupported("Only a hidden game has views. Call position for this one.")
        text = self._game.render_view(seen.view, seen.seat)
        moves = dict(zip(seen.names, seen.moves, strict=True))
        return self._picture(lambda: self._draw(seen.view, seen.seat), text, moves)

    def _after_chance(self, state: Any, move: Any) -> Part | None:
        """Return the drawing of a position to which this move of chance has led."""
        game = self._game
        if isinstance(game, Drawable) and self._draw == game.drawing:
            return game.drawing_after_chance(state, move)
        part: Part | None = self._draw(state)
        return part

    def _moves_by_name(self, state: Any) -> dict[str, Any]:
        """Return the moves that a seat can make in this position."""
        game = self._game
        if game.outcome(state) is not None or game.turn(state) == CHANCE:
            return {}
        return {game.format_move(state, move): move for move in game.moves(state)}

    def _all_views(self, game: HiddenGame[Any, Any], state: Any) -> Part | None:
        """Return the drawings of all seats' views side by side, or None if one has no drawing."""
        columns = []
        for seat in range(game.seats):
            part = self._draw(game.observe(state, seat), seat)
            if part is None:
                return None
            columns.append(Column(f"{seat_name(seat)} sees", part))
        return Row(*columns)

    def _picture(
        self,
        draw: Callable[[], Part | None],
        text: object,
        moves: dict[str, Any],
        last: LastMove | None = None,
    ) -> Picture:
        """Return the picture of what `draw` returns, or of `text` if there is no drawing."""
        words = printable(str(text)[:MAX_TEXT], lines=True)
        try:
            part = draw() if self._draw else None
            if part is not None:
                return self._paint(part, words, moves, last)
        except Exception as error:  # A drawing is the author's code, and must not end a match.
            self._draw = None
            name = type(self._game).__name__
            self._on_failure(f"{name} is shown as text: its drawing failed: {describe(error)}")
        return as_text(words)

    def _paint(
        self, part: Part, text: str, moves: dict[str, Any], last: LastMove | None
    ) -> Picture:
        """Paint a drawing, and find the spots of each move."""
        canvas = Canvas(self._keys_of_last_move(part, last) if last else None)
        part._paint(canvas, PADDING, PADDING)
        clicks = {}
        for name, move in moves.items():
            if self._is_strict:
                _check_spots(canvas, name, move)
            spots = _spots_of(canvas, move)
            if spots:
                clicks[name] = spots
        width, height = part._size()
        return Picture(
            width=round(width + 2 * PADDING, 1),
            height=round(height + 2 * PADDING, 1),
            elements=tuple(canvas.elements),
            text=text,
            is_drawn=True,
            clicks=clicks,
        )

    def _keys_of_last_move(self, part: Part, last: LastMove) -> dict[Part, list[Hashable]]:
        """Return, for each leaf of a drawing, the keys of the spots that made the last move.

        What a move means depends on its position, so the drawing before the move is asked.
        """
        state_before, move = last
        part_before = self._draw(state_before)
        if part_before is None:
            return {}
        pairs = zip(part._leaves(), part_before._leaves(), strict=False)
        return {leaf: leaf_before._keys(move) for leaf, leaf_before in pairs}


def _drawing_function(game: AnyGame, plugins: Plugins) -> Any:
    """Return the function that draws a game, or None.

    The hook is asked first, so that a plugin can redraw any game, a `Drawable` one too.
    """
    offered = session_of(plugins).hooks.call("turnkit_drawing", Callable, game=game)
    if offered is None and isinstance(game, Drawable):
        return game.drawing
    return offered


def _spots_of(canvas: Canvas, move: Any) -> tuple[Spot, ...]:
    """Return the spots to click for a move, or none at all if one of them is missing.

    A move may go from one part to another, as from a hand to the table.
    """
    found = []
    for part, spots in canvas.spots.items():
        for key in part._keys(move):
            if key not in spots:
                return ()
            found.append(spots[key])
    return tuple(found)


def _check_spots(canvas: Canvas, name: str, move: Any) -> None:
    """Raise `ValueError` if a part's `click` gives a spot that the part doesn't have."""
    for part, spots in canvas.spots.items():
        for key in part._keys(move):
            if key not in spots:
                keys = list(spots)
                raise ValueError(
                    f"click gives {key!r} for the move {name}, but the spots of this "
                    f"{type(part).__name__} go from {keys[0]!r} to {keys[-1]!r}"
                )


def as_text(text: str) -> Picture:
    """Return a picture that shows only text, as a terminal would."""
    canvas = Canvas()
    lines = text.split("\n")
    for number, line in enumerate(lines):
        canvas.text(
            line.replace(" ", "\N{NO-BREAK SPACE}"),  # SVG would merge ordinary spaces.
            x=PADDING,
            y=PADDING + _LINE_HEIGHT * (number + 0.5),
            size=_FONT_SIZE,
            text_anchor="start",
            font_family="ui-monospace, monospace",
        )
    width = _LETTER_WIDTH * max(len(line) for line in lines) + 2 * PADDING
    height = _LINE_HEIGHT * len(lines) + 2 * PADDING
    return Picture(width, height, tuple(canvas.elements), text, is_drawn=False)
