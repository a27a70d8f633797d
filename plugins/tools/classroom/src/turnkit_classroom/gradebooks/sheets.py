"""A CSV file in which single cells can be changed, while every other byte stays.

The `csv` module would write its own quotes and line ends, so cells are kept as they were typed.
"""

import codecs
import os
import re

from turnkit import LimitReached, TurnkitError

MAX_MEGABYTES = 50
_SEPARATORS = ",;\t"


class Sheet:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.encoding, text = _decoded(_read(path))
        hint = re.match(r'\ufeff?(?:"?sep=(.)"?[,;\t]*[\r\n]+)?', text)
        assert hint
        self._start, text = hint[0], text[hint.end() :]
        self.separator = hint[1] or _separator(text)
        self._cells: list[list[str]] = [[]]
        self._ends: list[str] = []
        for cell, end in _split(text, self.separator):
            self._cells[-1].append(cell)
            if end != self.separator:
                self._ends.append(end)
                self._cells.append([])
        del self._cells[-1]
        self.rows = [[self._plain(cell) for cell in row] for row in self._cells]

    def set(self, row: int, column: int, text: str) -> None:
        cells = self._cells[row]
        cells += [""] * (column + 1 - len(cells))
        if not self.is_unicode:
            text = text.encode("cp1252", errors="replace").decode("latin-1")
        if cells[column].startswith('"') or any(c in text for c in f'{self.separator}"\r\n'):
            text = '"' + text.replace('"', '""') + '"'
        cells[column] = text
        self.rows[row] = [self._plain(cell) for cell in cells]

    def get(self, row: int, column: int) -> str:
        """A cell as it reads, with single spaces. A short row has empty cells at its end."""
        cells = self.rows[row]
        return cells[column] if column < len(cells) else ""

    def as_typed(self, row: int, column: int) -> str:
        """A cell without its quotes, but with its own spaces and line breaks."""
        cells = self._cells[row]
        return self._unquoted(cells[column].strip()) if column < len(cells) else ""

    @property
    def is_unicode(self) -> bool:
        """False for a code page, in which only the ASCII letters are known for sure."""
        return self.encoding != "latin-1"

    def to_bytes(self) -> bytes:
        lines = map(self.separator.join, self._cells)
        text = "".join(line + end for line, end in zip(lines, self._ends, strict=True))
        return (self._start + text).encode(self.encoding)

    def _plain(self, cell: str) -> str:
        text = self._unquoted(cell.strip().removeprefix("="))  # ="007" keeps a number as text.
        return " ".join(text.split())

    def _unquoted(self, text: str) -> str:
        if len(text) > 1 and text[0] == text[-1] == '"':
            text = text[1:-1].replace('""', '"')
        if not self.is_unicode:
            text = text.encode("latin-1").decode("cp1252", errors="replace")
        return text


def _read(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_MEGABYTES * 1_000_000 + 1)
    except OSError as error:
        raise TurnkitError(f"Can't read {path}: {error.strerror}. Check the path.") from error
    if len(data) > MAX_MEGABYTES * 1_000_000:
        raise LimitReached(f"{path} is larger than the limit of {MAX_MEGABYTES} MB.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise TurnkitError(
            f"{path} is a workbook. Save it as CSV, or export the gradebook as text."
        )
    return data


def _decoded(data: bytes) -> tuple[str, str]:
    """Latin-1 stands for any code page, since it gives back every byte."""
    encoding = "utf-8"
    if data.startswith(codecs.BOM_UTF16_LE) or data[1:2] == b"\0":
        encoding = "utf-16-le"
    elif data.startswith((codecs.BOM_UTF16_BE, b"\0")):
        encoding = "utf-16-be"
    try:
        return encoding, data.decode(encoding)
    except UnicodeError:
        return "latin-1", data.decode("latin-1")


def _separator(text: str) -> str:
    """The one that cuts the first lines into the most cells. In a tie, commas are in names."""
    outside_quotes = re.sub(r'"[^"]*"', "", text[:20_000])
    return max(reversed(_SEPARATORS), key=outside_quotes.count)


def _split(text: str, separator: str) -> list[tuple[str, str]]:
    """Each cell, and what ends it."""
    mark = re.escape(separator)
    cell = re.compile(rf'((?: *"(?:[^"]++|"")*+")?[^{mark}\r\n]*)({mark}|\r*\n|\r|\Z)')
    found: list[tuple[str, str]] = []
    for match in cell.finditer(text):
        if match[0] or (found and found[-1][1] == separator):
            found.append((match[1], match[2]))
    return found
