"""Scrambles the secrets in an unfinished match's record, so that opening the file shows none.

This is a sealed envelope and no lock. The record must open on any machine, so there is no key.
"""

import base64
import hashlib
import json
from typing import Any

_SALT_BYTES = 8
_PAGE = 512
"""The text is padded to a multiple of this, so that its length doesn't give a move away."""


def seal(secrets: dict[str, Any]) -> str:
    text = json.dumps(secrets).encode()
    text += b" " * (-len(text) % _PAGE)
    salt = _salt_of(text)
    return base64.b64encode(salt + _scrambled(text, salt)).decode()


def unseal(sealed: str) -> dict[str, Any]:
    """What `seal` was given. Raises `ValueError` if the text has been changed."""
    data = base64.b64decode(sealed)
    salt = data[:_SALT_BYTES]
    text = _scrambled(data[_SALT_BYTES:], salt)
    if _salt_of(text) != salt:
        raise ValueError("The seal is broken.")
    return dict(json.loads(text))


def _salt_of(text: bytes) -> bytes:
    return hashlib.sha256(text).digest()[:_SALT_BYTES]


def _scrambled(data: bytes, salt: bytes) -> bytes:
    """Doing this twice gives the data back."""
    noise = hashlib.shake_256(salt).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(noise)).to_bytes(len(data))
