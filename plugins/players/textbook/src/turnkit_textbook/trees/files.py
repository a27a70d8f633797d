"""Writes a tree's pictures and pages. Each replaces only an earlier one of the same game.

To tell those from other files, each holds a *mark*: a comment with checksums of the game and of
the rest of the file.
"""

import re
import zlib
from pathlib import Path
from typing import Any

import attrs
import graphviz

from turnkit import Game, Plugins, Terminal, TurnkitError
from turnkit.toolkit import OutputFile, write_whole

PICTURES = (".svg", ".png", ".pdf")
SOURCES = (".dot", ".gv")
_COMMENTS = {
    ".dot": b"// %b\n",
    ".gv": b"// %b\n",
    ".svg": b"<!-- %b -->\n",
    ".html": b"<!-- %b -->\n",
    ".pdf": b"%% %b\n",
}
_MARK = re.compile(rb"engine tree of (\w{16}), checksum (\w{16})")
_PNG_END = 12
"""The length of the chunk that ends every PNG file."""


class TreeFiles:
    """The files of `engine tree --out`. Making one refuses a path that holds anything else."""

    def __init__(
        self, out: Path, game: Game[Any, Any], plugins: Plugins, terminal: Terminal
    ) -> None:
        if out.suffix.lower() not in SOURCES + PICTURES:
            raise TurnkitError(
                f"Can't tell what {out} should be. End it in .dot, .svg, .png or .pdf."
            )
        self._out = _replaceable(out, game, plugins, terminal)
        self._terminal = terminal

    def write(self, graph: Any) -> None:
        """Write the file that was asked for. A Graphviz file also gets its picture."""
        path = self._out.path
        wants_picture = path.suffix.lower() in PICTURES
        if not wants_picture:
            self._write(path, graph.source.encode())
        picture = path if wants_picture else path.with_suffix(".svg")
        try:
            self._write(picture, graph.pipe(format=picture.suffix[1:].lower(), quiet=True))
        except graphviz.ExecutableNotFound:
            if wants_picture:
                self._write(path.with_suffix(".dot"), graph.source.encode())
            self._terminal.warn(
                "Graphviz is not installed, so there is no picture. See graphviz.org."
            )
        except graphviz.CalledProcessError as error:
            complaint = error.stderr.decode(errors="replace").strip()
            raise TurnkitError(f"Graphviz failed: {complaint}") from error

    def _write(self, path: Path, data: bytes) -> None:
        _write_with_mark(attrs.evolve(self._out, path=path), data, self._terminal)


class PageFile:
    """The file for a page. Making one refuses a path that holds anything else."""

    def __init__(
        self, path: Path, game: Game[Any, Any], plugins: Plugins, terminal: Terminal
    ) -> None:
        if path.suffix.lower() != ".html":
            raise TurnkitError(f"{path} is to be a page for a browser. End its name in .html.")
        self._out = _replaceable(path, game, plugins, terminal)
        self._terminal = terminal

    def write(self, page: str) -> None:
        _write_with_mark(self._out, page.encode(), self._terminal)


def _replaceable(
    path: Path, game: Game[Any, Any], plugins: Plugins, terminal: Terminal
) -> OutputFile:
    """Return the file at this path, or raise an error if it must not be written."""
    file = OutputFile(path, game, plugins)
    terminal.writable(path)
    reason = _reason_to_keep(file)
    if reason:
        raise file.refusal(reason)
    return file


def _write_with_mark(file: OutputFile, data: bytes, terminal: Terminal) -> None:
    """Write a file with its mark, unless that would destroy something."""
    path = file.path
    reason = _reason_to_keep(file)
    if reason:
        terminal.warn(f"{path} exists and was left as it is, since it {reason}.")
        return
    mark = f"engine tree of {file.game_checksum()}, checksum {file.checksum(data)}".encode()
    place = len(data) - _PNG_END if path.suffix.lower() == ".png" else len(data)
    write_whole(path, data[:place] + _comment(mark, path) + data[place:])
    terminal.say(f"Wrote {path}")


def _reason_to_keep(file: OutputFile) -> str:
    """Return why the file must not be replaced, or an empty text if it may be."""
    data = file.contents()
    if not data:
        return ""
    mark = _MARK.search(data)
    if not mark:
        return "is not marked as written by engine tree"
    if mark[1].decode() != file.game_checksum():
        return "shows another game, or other options"
    unmarked = data.replace(_comment(mark[0], file.path), b"")
    return "" if file.checksum(unmarked) == mark[2].decode() else "has been edited"


def _comment(text: bytes, path: Path) -> bytes:
    """Return the text as a comment in this kind of file."""
    if path.suffix.lower() != ".png":
        return _COMMENTS[path.suffix.lower()] % text
    # A PNG chunk is the length of its data, its type, its data, and a CRC of the last two.
    kind, data = b"tEXt", b"Comment\0" + text
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)
