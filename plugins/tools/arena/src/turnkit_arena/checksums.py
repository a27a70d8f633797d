"""The checksums that name fixtures, matches and inputs in the database."""

import hashlib
import json


def checksum(data: bytes) -> str:
    """Return the SHA-256 hash of some bytes, in hexadecimal digits."""
    return hashlib.sha256(data).hexdigest()


def json_checksum(*parts: object) -> str:
    """Return the checksum of some JSON data. The order of a dict's keys doesn't affect it."""
    return checksum(json.dumps(parts, sort_keys=True).encode())
