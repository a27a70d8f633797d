"""Reads text files as people really save them: with Notepad, PowerShell or a spreadsheet."""

import contextlib
import io
import os
import re
import tokenize

from turnkit._base.errors import LimitReached, TurnkitError
from turnkit._base.observing import unobserved

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
"""Those that a file may have. Given more to choose from, chardet would misread short names."""
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How .xlsx and .ods files begin, which are zip files; and how .xls files do."""
_BYTE_ORDER_MARK = "\ufeff"
_END_OF_FILE_MARK = b"\x1a"
"""cmd.exe's `copy` may put this at the end of a file."""


def read_text(path: str | os.PathLike[str], megabytes: int) -> str:
    """Return the text of a file of at most that size, with every line ending as a newline."""
    return _tidied(_decode(_read_bytes(path, megabytes), path))


def read_python(path: str | os.PathLike[str], megabytes: int) -> str:
    """Return the text of a Python file. One that Python couldn't decode is read as any text is."""
    data = _read_bytes(path, megabytes)
    if b"\0" not in data:
        with contextlib.suppress(SyntaxError, ValueError, LookupError):
            encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
            return _tidied(data.decode(encoding))
    return _tidied(_decode(data, path))


def _read_bytes(path: str | os.PathLike[str], megabytes: int) -> bytes:
    most_bytes = megabytes * 1_000_000
    too_large = LimitReached(
        f"{path} is larger than the limit of {megabytes} MB. Check that it is the right file."
    )
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size  # It is 0 for a pipe.
            if size > most_bytes:
                raise too_large
            data = file.read(size or most_bytes + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise TurnkitError(
            f"Can't read {path}: {cause}. Check the path, and which folder you are in."
        ) from error
    if len(data) > most_bytes:
        raise too_large
    if data.startswith(_WORKBOOKS):
        raise TurnkitError(
            f"{path} is a spreadsheet's workbook or another archive, and not text. "
            "Save it as CSV or as plain text, and give that file."
        )
    if b"\0" in data:  # In UTF-16, the mark's byte would be half of a character.
        return data
    return data.removesuffix(_END_OF_FILE_MARK)


def _decode(data: bytes, path: str | os.PathLike[str]) -> str:
    if data.isascii() and b"\0" not in data:  # Most files are like this, and need no library.
        return data.decode("ascii")
    with unobserved():  # The library's own files are no bot's inputs.
        import chardet

        found = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise TurnkitError(f"Can't read {path} as text. Save it as UTF-8, and try again.")
    return data.decode(found["encoding"], errors="replace")


def _tidied(text: str) -> str:
    """Return the text with newlines for line endings, and without a byte order mark."""
    text = re.sub(r"\r+\n|\r", "\n", text)
    return text.lstrip(_BYTE_ORDER_MARK)
