"""Scrambles the secrets in an unfinished match's record, so that opening the file shows none.

This is a sealed envelope and no lock. The record must open on any machine, so there is no key.
The text is combined by XOR with a keystream, which comes from a checksum of the text itself.
"""

import base64
import hashlib
import json
from typing import Any

_CHECKSUM_BYTES = 8
_PAGE_BYTES = 512
"""The text is padded to a multiple of this, so that its length doesn't give a move away."""


def seal(secrets: dict[str, Any]) -> str:
    """Return the secrets as a text that a person can't read."""
    text = json.dumps(secrets).encode()
    padding = -len(text) % _PAGE_BYTES
    text += b" " * padding
    checksum = _checksum_of(text)
    return base64.b64encode(checksum + _scrambled(text, checksum)).decode()


def unseal(sealed: str) -> dict[str, Any]:
    """Return what `seal` was given. Raises `ValueError` if the text has been changed."""
    data = base64.b64decode(sealed)
    checksum = data[:_CHECKSUM_BYTES]
    text = _scrambled(data[_CHECKSUM_BYTES:], checksum)
    if _checksum_of(text) != checksum:
        raise ValueError("The seal is broken.")
    return dict(json.loads(text))


def _checksum_of(text: bytes) -> bytes:
    return hashlib.sha256(text).digest()[:_CHECKSUM_BYTES]


def _scrambled(data: bytes, checksum: bytes) -> bytes:
    """Return the data XOR the checksum's keystream. Doing this twice gives the data back."""
    keystream = hashlib.shake_256(checksum).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(keystream)).to_bytes(len(data))
