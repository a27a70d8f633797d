"""Checksums, by which grading notices that a file, a row or a setting has changed."""

import hashlib

SHORT_LENGTH = 12
"""How many hexadecimal digits a short checksum has."""


def digest(content: str | bytes) -> str:
    """Return the SHA-256 digest of some text or bytes, in hexadecimal."""
    if isinstance(content, str):
        content = content.encode(errors="backslashreplace")  # A file's name may be no valid text.
    return hashlib.sha256(content).hexdigest()


def short_checksum(text: str) -> str:
    """Return the checksum that an output stores to show that it is unedited.

    It begins with a letter, so that no spreadsheet takes it for a number.
    """
    return "c" + digest(text)[:SHORT_LENGTH]
