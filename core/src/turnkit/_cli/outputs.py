"""Tells a command's own earlier output, which it may replace, from every other file."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from turnkit._base.errors import TurnkitError
from turnkit._loading.plugins import Plugins
from turnkit._loading.specs import parse_spec


def digest(data: bytes) -> str:
    """A short checksum."""
    return hashlib.sha256(data).hexdigest()[:16]


def game_digest(game: Any, plugins: Plugins, output: Path) -> str:
    """A checksum of which game this is, and of its options. An edit to the rules keeps it."""
    name = plugins.name_of(game)
    if file := parse_spec(name).file:  # However the path was typed, and from whichever folder.
        path, folder = Path(file).expanduser().resolve(), output.resolve().parent
        name = os.path.relpath(path, folder) if path.drive == folder.drive else str(path)
    identity = [name.replace(os.sep, "/"), type(game).__name__, plugins.options_of(game)]
    return digest(json.dumps(identity, sort_keys=True).encode())


def contents_of(path: Path) -> bytes:
    """What writing to this path would destroy. A new file, a pipe or a device has nothing."""
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise TurnkitError(f"Can't read {path}: {error.strerror}. Choose another name.") from error
    return data if data.strip() else b""


def not_replaced(path: Path, reason: str) -> TurnkitError:
    return TurnkitError(f"{path} exists, and {reason}. Choose another name, or remove it first.")
