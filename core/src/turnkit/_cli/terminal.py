"""Everything that reaches the screen goes through a `Terminal`."""

import contextlib
import csv
import inspect
import io
import itertools
import json
import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO

import typer

from turnkit._api.game import Colored, Game, implements
from turnkit._api.hidden import HiddenGame
from turnkit._base.errors import TurnkitError
from turnkit._base.text import jsonable, printable
from turnkit._base.writing import check_writable, write_whole
from turnkit._cli.streams import obeys_escapes, outliving_the_reader

PROGRESS_DELAY = 0.7


class Terminal:
    """Output that is coloured at a terminal and plain elsewhere. Users' text stays text."""

    def __init__(self) -> None:
        self._results = sys.stdout  # Under --json, `sys.stdout` later becomes standard error.
        self._is_debugging = False

    def say(self, text: str = "", color: str | None = None, *, bold: bool = False) -> None:
        """Print one line."""
        print(_paint(printable(text), sys.stdout, color, bold))

    def warn(self, text: str) -> None:
        self._complain("Warning:", "yellow", text)

    def error(self, text: str) -> None:
        self._complain("Error:", "red", text)

    def debug(self, text: str) -> None:
        """Print some lines, such as a bot's traceback, to standard error if --debug was given."""
        if self._is_debugging and text:
            sys.stdout.flush()
            sys.stderr.write(printable(text.rstrip(), lines=True) + "\n")  # Threads share it.

    def position(self, game: Game[Any, Any], state: Any) -> None:
        """Draw a position, indented."""
        self._draw(game, game.render(state))

    def views(self, game: HiddenGame[Any, Any], views: Iterable[Any], seat: int) -> None:
        """Draw a seat's views in a hidden game, one after another."""
        for drawing, _ in itertools.groupby(game.render_view(view, seat) for view in views):
            self._draw(game, drawing)
            if "\n" in str(drawing):
                print()

    @contextlib.contextmanager
    def private(self, seat: int) -> Iterator[None]:
        """For one of several people: waits until they are alone, and then clears the screen."""
        self.say(f"Hand over to p{seat + 1}. Nobody else may look.", bold=True)
        if sys.stdin.isatty():
            input("Press Enter when you are ready. ")
        try:
            yield
        finally:
            if obeys_escapes(sys.stdout):  # also what has scrolled off it
                print("\x1b[H\x1b[2J\x1b[3J", end="", flush=True)
            elif sys.stdout.isatty():
                print("\n" * 100, flush=True)
            if readline := sys.modules.get("readline"):  # The up arrow would bring a move back.
                readline.clear_history()

    def _draw(self, game: Any, text: object) -> None:
        drawing = printable(str(text), lines=True)
        if _has_color(sys.stdout):
            painted = {c: _paint(c, sys.stdout, color, True) for c, color in _colors(game).items()}
            drawing = "".join(painted.get(character, character) for character in drawing)
        print("\n".join(f"    {line}".rstrip() for line in drawing.split("\n")))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Print aligned columns, numbers to the right. Nothing is cut or wrapped."""
        from rich.cells import cell_len

        cells = [list(header), *([printable(str(cell)) for cell in row] for row in rows)]
        for column in range(len(header)):
            width = max(cell_len(row[column]) for row in cells)
            numeric = all(re.fullmatch(r"[-+\d.,%/]*", row[column]) for row in cells[1:])
            for row in cells:
                gap = " " * (width - cell_len(row[column]))
                row[column] = gap + row[column] if numeric else row[column] + gap
        for index, row in enumerate(cells):
            self.say("  ".join(row).rstrip(), bold=index == 0)

    def json(self, data: Any) -> None:
        """Print a command's result as one line of JSON, on the real standard output.

        A generator, alone or as a value of the outermost dict, is printed as a list, item by item.
        """
        for piece in _json_pieces(data):
            self._write(piece)
        self._write("\n")
        self._results.flush()

    def csv(self, path: str | os.PathLike[str], rows: Iterable[Sequence[object]]) -> None:
        """Write a file for a spreadsheet, in which no text can turn into a formula."""
        text = io.StringIO()
        csv.writer(text).writerows([_as_cell(cell) for cell in row] for row in rows)
        write_whole(path, f"\ufeff{text.getvalue()}")

    def writable(self, path: str | os.PathLike[str] | None, *suffixes: str) -> None:
        """Before the work, refuse a file that can't be written, or exists with another suffix."""
        if path is not None:
            if os.path.isfile(path) and not str(path).lower().endswith(suffixes or ""):
                raise TurnkitError(
                    f"{path} exists, and is no {suffixes[0]} file. Choose another name."
                )
            check_writable(path)

    @contextlib.contextmanager
    def progress(self, label: str, *, hidden: bool = False) -> Iterator[Callable[..., None]]:
        """A function to call with each amount done and, if known, the total and a new `label`.

        Work that turns out slow gets a bar, if standard error is a terminal.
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
        before = self._results
        with outliving_the_reader():
            self._results = sys.stdout
            try:
                yield
            finally:
                self._results = before

    def _write(self, text: str) -> None:
        self._results.write(text)

    def _complain(self, label: str, color: str, text: str) -> None:
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        print(_paint(label, sys.stderr, color, True), printable(text), file=sys.stderr)


def _json_pieces(data: Any) -> Iterator[str]:
    if inspect.isgenerator(data):
        yield "["
        for index, item in enumerate(data):
            yield (", " if index else "") + json.dumps(jsonable(item))
        yield "]"
    elif isinstance(data, dict) and any(map(inspect.isgenerator, data.values())):
        for index, (key, value) in enumerate(data.items()):
            yield (", " if index else "{") + json.dumps(str(key)) + ": "
            yield from _json_pieces(value)
        yield "}"
    else:
        yield json.dumps(jsonable(data))


def _colors(game: Any) -> dict[str, str]:
    """A game may have a `colors` of its own that means something else."""
    with contextlib.suppress(Exception):
        if implements(game, Colored) and isinstance(colors := game.colors(), Mapping):
            return {c: color for c, color in colors.items() if c and typer.style(c, fg=color)}
    return {}


def _has_color(stream: TextIO) -> bool:
    return not os.environ.get("NO_COLOR") and obeys_escapes(stream)


def _paint(text: str, stream: TextIO, color: str | None, bold: bool) -> str:
    if (color or bold) and _has_color(stream):
        return typer.style(text, fg=color, bold=bold or None)
    return text


def _as_cell(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
