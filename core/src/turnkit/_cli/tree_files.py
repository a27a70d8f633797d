"""Writes a tree's Graphviz file and picture. Each replaces only an earlier tree of the same game.

To tell those from other files, each holds a comment with checksums of the game and of the file.
"""

import re
import shutil
import subprocess
import zlib
from pathlib import Path
from typing import Any

from turnkit._base.errors import TurnkitError
from turnkit._base.writing import write_whole
from turnkit._cli.outputs import contents_of, digest, game_digest, not_replaced
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins

PICTURES = (".svg", ".png", ".pdf")
SOURCES = (".dot", ".gv")
_COMMENTS = {".dot": b"// %b\n", ".gv": b"// %b\n", ".svg": b"<!-- %b -->\n", ".pdf": b"%% %b\n"}
_MARK = re.compile(rb"engine tree of (\w{16}), checksum (\w{16})")
_PNG_END = 12
"""The length of the chunk that ends every PNG file."""


class TreeFiles:
    """Making one refuses an `out` that can't be written, or that holds anything else."""

    def __init__(self, out: Path, game: Any, plugins: Plugins, terminal: Terminal) -> None:
        if out.suffix.lower() not in SOURCES + PICTURES:
            raise TurnkitError(
                f"Can't tell what {out} should be. End it in .dot, .svg, .png or .pdf."
            )
        self._out, self._terminal = out, terminal
        self._game_digest = game_digest(game, plugins, out).encode()
        terminal.writable(out)
        if reason := self._reason_to_keep(out):
            raise not_replaced(out, reason)

    def write(self, source: str) -> None:
        """Write the file that was asked for. A Graphviz file also gets its picture."""
        out, dot = self._out, shutil.which("dot")
        wants_picture = out.suffix.lower() in PICTURES
        if not wants_picture:
            self._write(out, source.encode())
        if dot:
            picture = out if wants_picture else out.with_suffix(".svg")
            self._write(picture, _drawn(dot, source, picture.suffix[1:].lower()))
            return
        if wants_picture:
            self._write(out.with_suffix(".dot"), source.encode())
        self._terminal.warn("Graphviz is not installed, so there is no picture. See graphviz.org.")

    def _write(self, path: Path, data: bytes) -> None:
        if reason := self._reason_to_keep(path):
            self._terminal.warn(f"{path} exists and was left as it is, since it {reason}.")
            return
        mark = b"engine tree of %b, checksum %b" % (self._game_digest, digest(data).encode())
        place = len(data) - _PNG_END if path.suffix.lower() == ".png" else len(data)
        write_whole(path, data[:place] + _comment(mark, path) + data[place:])
        self._terminal.say(f"Wrote {path}")

    def _reason_to_keep(self, path: Path) -> str:
        if not (data := contents_of(path)):
            return ""
        mark = _MARK.search(data)
        if not mark:
            return "is not marked as written by engine tree"
        if mark[1] != self._game_digest:
            return "shows another game, or other options"
        unmarked = data.replace(_comment(mark[0], path), b"")
        return "" if digest(unmarked).encode() == mark[2] else "has been edited"


def _comment(text: bytes, path: Path) -> bytes:
    """The text as a comment in this kind of file."""
    if path.suffix.lower() != ".png":
        return _COMMENTS[path.suffix.lower()] % text
    chunk = b"tEXt" + b"Comment\0" + text
    return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


def _drawn(dot: str, source: str, kind: str) -> bytes:
    done = subprocess.run([dot, f"-T{kind}"], input=source.encode(), capture_output=True)
    if done.returncode:
        raise TurnkitError(f"Graphviz failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
