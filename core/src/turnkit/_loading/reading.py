"""Reads text files as people really save them."""

import codecs
import os
import re

from turnkit._base.errors import LimitReached, TurnkitError

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How .xlsx and .ods files begin, which are zip files; and how .xls files do."""


def read_text(path: str | os.PathLike[str], megabytes: int) -> str:
    """The text of a file of at most that size, with every line ending as a newline."""
    most = megabytes * 1_000_000
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size  # It is 0 for a pipe.
            data = b"" if size > most else file.read(size or most + 1)
            if max(size, len(data)) > most:
                raise LimitReached(f"{path} is larger than the limit of {megabytes} MB.")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise TurnkitError(f"Can't read {path}: {cause}. Check the path.") from error
    if data.startswith(_WORKBOOKS):
        raise TurnkitError(
            f"{path} is a spreadsheet's workbook or another archive, and not text. "
            "Save it as CSV or as plain text, and give that file."
        )
    return re.sub(r"\r+\n|\r", "\n", _decode(data)).lstrip("\ufeff").removesuffix("\x1a")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    if len(data) > 1 and data[:2].count(0) == 1:  # UTF-16 without a mark
        return data.decode("utf-16-le" if data[0] else "utf-16-be", errors="replace")
    declared = re.match(rb"(?:.*\n)?#.*?coding[:=]\s*([-\w.]+)", data)
    for encoding in ("utf-8", declared[1].decode() if declared else "utf-8", "cp1252"):
        try:
            return data.removeprefix(codecs.BOM_UTF8).decode(encoding)
        except (ValueError, LookupError):
            continue
    return data.decode("latin-1")
