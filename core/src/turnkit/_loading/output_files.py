"""Helps a command to tell its own earlier output, which it may replace, from every other file."""

import hashlib
import json
import os
from pathlib import Path

import attrs

from turnkit._api.hidden import AnyGame
from turnkit._base.errors import TurnkitError
from turnkit._loading.plugins import Plugins
from turnkit._loading.specs import parse_spec


@attrs.frozen
class OutputFile:
    """A file that a command is about to write for one game.

    The command stores `game_checksum()` in the file, with a `checksum` of the rest. When it runs
    again, those two show whether the file is its own, for the same game, and not edited.
    """

    path: Path
    game: AnyGame
    plugins: Plugins

    @staticmethod
    def checksum(data: bytes) -> str:
        """Return a checksum of 16 hexadecimal digits."""
        return hashlib.sha256(data).hexdigest()[:16]

    def game_checksum(self) -> str:
        """Return a checksum of which game this is, and its options. Editing the rules keeps it."""
        name = self.plugins.name_of(self.game)
        file = parse_spec(name).file
        if file:  # The checksum must not depend on how the path was typed, or from which folder.
            path, folder = Path(file).expanduser().resolve(), self.path.resolve().parent
            name = os.path.relpath(path, folder) if path.drive == folder.drive else str(path)
        options = self.plugins.options_of(self.game)
        identity = [name.replace(os.sep, "/"), type(self.game).__name__, options]
        return self.checksum(json.dumps(identity, sort_keys=True).encode())

    def contents(self) -> bytes:
        """Return what writing would destroy. A new file, a pipe or a device has nothing."""
        try:
            data = self.path.read_bytes() if self.path.is_file() else b""
        except OSError as error:
            raise TurnkitError(
                f"Can't read {self.path}: {error.strerror}. Choose another name."
            ) from error
        return data if data.strip() else b""

    def refusal(self, reason: str) -> TurnkitError:
        """Return the error for a file that must be kept, for a reason like "has been edited"."""
        return TurnkitError(
            f"{self.path} exists, and {reason}. Choose another name, or remove it first."
        )
