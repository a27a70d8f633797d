"""Everything that reaches the screen goes through a `Terminal`."""

import contextlib
import itertools
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO

import typer

from turnkit._api.game import Colored, seat_name
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.traits import traits
from turnkit._base.errors import TurnkitError
from turnkit._base.text import printable
from turnkit._base.writing import check_writable, write_whole
from turnkit._cli.formats import aligned_lines, csv_text, json_pieces
from turnkit._cli.streams import obeys_escapes, outliving_the_reader

PROGRESS_DELAY = 0.7
"""The seconds that work must take before it gets a progress bar."""
_CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"
"""The escape sequences that move to the top, clear the screen, and clear what has scrolled off."""
_TALLER_THAN_A_SCREEN = 100
_INDENT = "    "


class Terminal:
    """Output that is coloured at a terminal and plain elsewhere. Users' text stays text."""

    def __init__(self) -> None:
        self._results = sys.stdout  # Under --json, `sys.stdout` later becomes standard error.
        self._is_debugging = False

    def say(self, text: str = "", color: str | None = None, *, bold: bool = False) -> None:
        """Print one line."""
        print(_paint(printable(text), sys.stdout, color, bold))

    def warn(self, text: str) -> None:
        """Print a warning to standard error."""
        self._complain("Warning:", "yellow", text)

    def error(self, text: str) -> None:
        """Print an error to standard error."""
        self._complain("Error:", "red", text)

    def debug(self, text: str) -> None:
        """Print some lines, such as a bot's traceback, to standard error if --debug was given."""
        if self._is_debugging and text:
            sys.stdout.flush()
            # It is one write, so that the lines of several threads don't get mixed up.
            sys.stderr.write(printable(text.rstrip(), lines=True) + "\n")

    def position(self, game: AnyGame, state: Any) -> None:
        """Draw a position, indented."""
        self._draw(game, game.render(state))

    def views(self, game: HiddenGame[Any, Any], views: Iterable[Any], seat: int) -> None:
        """Draw a seat's views in a hidden game, leaving out any that looks like the one before."""
        drawings = (game.render_view(view, seat) for view in views)
        for drawing, _repeats in itertools.groupby(drawings):
            self._draw(game, drawing)
            if "\n" in str(drawing):
                print()

    @contextlib.contextmanager
    def private(self, seat: int) -> Iterator[None]:
        """Give the screen to one of several people for a `with` block, and clear it afterward."""
        self.say(f"Hand over to {seat_name(seat)}. Nobody else may look.", bold=True)
        if sys.stdin.isatty():
            input("Press Enter when you are ready. ")
        try:
            yield
        finally:
            _clear_screen()

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Print aligned columns, numbers to the right. Nothing is cut or wrapped."""
        header_line, *lines = aligned_lines(header, rows)
        self.say(header_line, bold=True)
        for line in lines:
            self.say(line)

    def json(self, data: Any) -> None:
        """Print a command's result as one line of JSON, on the real standard output.

        A generator, alone or as a value of the outermost dict, is printed as a list, item by item.
        """
        for piece in json_pieces(data):
            self._write(piece)
        self._write("\n")
        self._results.flush()

    def csv(self, path: str | os.PathLike[str], rows: Iterable[Sequence[object]]) -> None:
        """Write a file for a spreadsheet, in which no text can turn into a formula."""
        write_whole(path, csv_text(rows))

    def writable(self, path: str | os.PathLike[str] | None, *suffixes: str) -> None:
        """Refuse a file that can't be written, or that exists and has none of the `suffixes`.

        Call this before the work whose result goes into the file.
        """
        if path is None:
            return
        if suffixes and os.path.isfile(path) and not str(path).lower().endswith(suffixes):
            raise TurnkitError(
                f"{path} exists, and is not a {suffixes[0]} file. Choose another name."
            )
        check_writable(path)

    @contextlib.contextmanager
    def progress(self, label: str, *, hidden: bool = False) -> Iterator[Callable[..., None]]:
        """Give a `with` block the function `advance(amount, total=None, label="")`.

        The block calls it with each amount of work done. Work that turns out slow gets a bar, if
        standard error is a terminal.
        """
        if hidden or not sys.stderr.isatty():
            yield lambda amount, total=None, label="": None
            return
        from turnkit._cli.progress import Bar

        bar = Bar(label)
        timer = threading.Timer(PROGRESS_DELAY, bar.show)
        timer.start()
        try:
            yield bar.advance
        finally:
            timer.cancel()
            timer.join()
            bar.hide()

    @contextlib.contextmanager
    def _outliving_the_reader(self) -> Iterator[None]:
        """Let a command go on if nobody reads its results any more, as in `engine ... | head`."""
        before = self._results
        with outliving_the_reader():
            self._results = sys.stdout
            try:
                yield
            finally:
                self._results = before

    def _write(self, text: str) -> None:
        """Write part of a command's result to the real standard output."""
        self._results.write(text)

    def _draw(self, game: AnyGame, text: object) -> None:
        """Print a game's drawing, indented, and in the game's colours if it has any."""
        drawing = printable(str(text), lines=True)
        if _has_color(sys.stdout):
            painted = _painted_characters(game)
            drawing = "".join(painted.get(character, character) for character in drawing)
        lines = [(_INDENT + line).rstrip() for line in drawing.split("\n")]
        print("\n".join(lines))

    def _complain(self, label: str, color: str, text: str) -> None:
        """Print a labelled line to standard error, after all that has been printed before."""
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        print(_paint(label, sys.stderr, color, bold=True), printable(text), file=sys.stderr)


def _clear_screen() -> None:
    """Remove whatever the next person at this terminal must not see."""
    if obeys_escapes(sys.stdout):
        print(_CLEAR_SCREEN, end="", flush=True)
    elif sys.stdout.isatty():
        print("\n" * _TALLER_THAN_A_SCREEN, flush=True)
    readline = sys.modules.get("readline")
    if readline:
        readline.clear_history()  # The up arrow would bring a move back.


def _painted_characters(game: AnyGame) -> dict[str, str]:
    """Return each character to which the game gives a colour, with that character painted.

    A game may have a method `colors` that means something else, and then nothing is painted.
    """
    with contextlib.suppress(Exception):
        has_colors = traits(game).has_colors
        colors = game.colors() if has_colors and isinstance(game, Colored) else None
        if isinstance(colors, Mapping):
            return {
                character: typer.style(character, fg=color, bold=True)
                for character, color in colors.items()
            }
    return {}


def _has_color(stream: TextIO) -> bool:
    """Return whether text for this stream should be coloured."""
    return not os.environ.get("NO_COLOR") and obeys_escapes(stream)


def _paint(text: str, stream: TextIO, color: str | None, bold: bool) -> str:
    """Return `text` in that style if the stream shows styles, and otherwise as it is."""
    if (color or bold) and _has_color(stream):
        return typer.style(text, fg=color, bold=bold or None)  # False would switch bold off.
    return text
