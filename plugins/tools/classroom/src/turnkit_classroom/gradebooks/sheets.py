"""A CSV file in which single cells can be changed.

The filled gradebook must import into the system that exported it. So it keeps its encoding, its
separator and its line ends, and each row that is not changed is written back exactly as it came.
"""

import csv
import io
import os
import re

import attrs

from turnkit import LimitReached, TurnkitError
from turnkit_classroom.decoding import CODE_PAGE, decode

MAX_MEGABYTES = 50
_MAX_BYTES = MAX_MEGABYTES * 1_000_000
_SEPARATORS = "\t;,"
"""In order of preference. Commas come last, since names and decimal numbers hold them too."""
_SAMPLE_LENGTH = 20_000
"""How many characters are looked at to find the separator."""
_SEPARATOR_LINE = re.compile(r'"?sep=(?P<separator>[^"\r\n])"?[,;\t]*[\r\n]+')
"""A first line such as `sep=;`, which tells Excel the separator."""
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How .xlsx and .ods files begin, and how .xls files do."""


@attrs.define
class _Record:
    """One row of the file, which takes several lines if a cell holds a line break."""

    cells: list[str]
    text: str
    """The row as it stands in the file, with its quotes and its line end."""


class Sheet:
    """The rows of a CSV file, as a spreadsheet, Canvas or Moodle saves it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.original = _read(path)
        """The file's bytes, before any change."""
        decoded = decode(self.original)
        self.encoding = decoded.encoding
        text = decoded.text
        if "\0" in text:
            raise TurnkitError(
                f"{path} is not a CSV file, or is in UTF-16 without a byte order mark. "
                'Save it as "CSV UTF-8".'
            )
        if separator_line := _SEPARATOR_LINE.match(text):
            self._preamble = separator_line[0]
            self.separator = separator_line["separator"]
        else:
            self._preamble = ""
            self.separator = _find_separator(text)
        self._records = _parse(text.removeprefix(self._preamble), self.separator, path)
        self.rows = [self._tidied(record.cells) for record in self._records]
        """Each row's cells as a person reads them, with single spaces."""

    @property
    def is_unicode(self) -> bool:
        """False for a file in a code page, in which only the ASCII letters are known for sure."""
        return self.encoding != CODE_PAGE

    def get(self, row: int, column: int) -> str:
        """Return a cell as a person reads it. A short row has empty cells at its end."""
        cells = self.rows[row]
        return cells[column] if column < len(cells) else ""

    def as_typed(self, row: int, column: int) -> str:
        """Return a cell with its own spaces and line breaks."""
        cells = self._records[row].cells
        return self._readable(cells[column]) if column < len(cells) else ""

    def set(self, row: int, column: int, text: str) -> None:
        """Change one cell. A short row grows as far as is needed."""
        record = self._records[row]
        while len(record.cells) <= column:
            record.cells.append("")
        if not self.is_unicode:  # This undoes `_readable`.
            text = text.encode("cp1252", errors="replace").decode(CODE_PAGE)
        record.cells[column] = text

        line = io.StringIO()
        csv.writer(line, delimiter=self.separator).writerow(record.cells)
        line_end = record.text[len(record.text.rstrip("\r\n")) :]
        record.text = line.getvalue().removesuffix("\r\n") + line_end
        self.rows[row] = self._tidied(record.cells)

    def to_bytes(self) -> bytes:
        """Return the file's content, with the changes."""
        text = self._preamble + "".join(record.text for record in self._records)
        return text.encode(self.encoding)

    def _readable(self, cell: str) -> str:
        """Return a cell's text. A code page is shown as Windows's Western European one."""
        if self.is_unicode:
            return cell
        return cell.encode(CODE_PAGE).decode("cp1252", errors="replace")

    def _tidied(self, cells: list[str]) -> list[str]:
        """Return cells with single spaces, and with `007` for the formula `="007"`."""
        tidied = []
        for cell in cells:
            text = " ".join(self._readable(cell).split())
            if text.startswith('="') and text.endswith('"'):
                text = text[2:-1].strip()
            tidied.append(text)
        return tidied


def _read(path: str | os.PathLike[str]) -> bytes:
    """Return a file's bytes. Refuse a file that is too large, or that is a workbook."""
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise TurnkitError(f"Can't read {path}: {error.strerror}. Check the path.") from error
    if len(data) > _MAX_BYTES:
        raise LimitReached(
            f"{path} is larger than the limit of {MAX_MEGABYTES} MB. Check that it is the right "
            "file."
        )
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise TurnkitError(
            f"{path} is a workbook. Save it as CSV, or export the gradebook as text."
        )
    return data


def _find_separator(text: str) -> str:
    """Return the separator that splits the most rows, and of those the one with the most cells.

    `csv.Sniffer` wants every row equally long, so it gives up on a sheet with a title.
    """

    def fit(separator: str) -> tuple[int, int]:
        sample = io.StringIO(text[:_SAMPLE_LENGTH], newline="")
        rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        widths = [len(row) for row in rows if len(row) > 1]
        return len(widths), sum(widths)

    return max(_SEPARATORS, key=fit)


def _parse(text: str, separator: str, path: object) -> list[_Record]:
    """Return the rows of a CSV text, each with the lines that it came from."""
    lines = io.StringIO(text, newline="").readlines()
    # A quote that is never closed swallows all the later rows, and then this empty line too.
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    records = []
    first_line = 0
    # Moodle's worksheet holds whole text submissions, which may pass the usual limit for a cell.
    usual_limit = csv.field_size_limit(_MAX_BYTES)
    try:
        for cells in reader:
            records.append(_Record(cells, "".join(lines[first_line : reader.line_num])))
            first_line = reader.line_num
    finally:
        csv.field_size_limit(usual_limit)
    if records.pop().cells:
        raise TurnkitError(
            f"In {path}, row {len(records) + 1} has a quotation mark that is never closed. "
            "Close it, or export the file again."
        )
    return records
