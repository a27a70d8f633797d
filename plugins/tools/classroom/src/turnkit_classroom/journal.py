"""Keeps each result as it comes, a line of JSON each, so that an interrupted run can go on."""

import hashlib
import json
import os
from typing import Any

import attrs

from turnkit import Entrant
from turnkit.toolkit import jsonable
from turnkit_classroom.machine import stop_if_exhausted
from turnkit_classroom.results import Mistake, Result


def key(*parts: Any) -> str:
    """A digest of the parts. An entrant counts with its own file's content, but not its folder."""

    def described(part: Any) -> Any:
        if not isinstance(part, Entrant):
            return jsonable(part)
        files = {name: hashlib.sha256(data).hexdigest() for name, data in part.files().items()}
        return [part.moved("").spec, files]

    return hashlib.sha256(json.dumps(list(map(described, parts))).encode()).hexdigest()


@attrs.frozen
class Entry:
    """The result of one answer."""

    key: str
    """Stands for all that was known before the answer ran: its file, the game and the settings."""
    result: Result
    is_sampled: bool
    inputs: list[str] | None
    """What its processes were seen to open and import. The result holds while that is unchanged."""


class Journal:
    """It only saves time, so a damaged line or a folder that is read-only is no error."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = path
        self._offsets: dict[str, int] = {}
        try:
            with open(path, "rb") as file:
                offset = 0
                for line in file:
                    self._offsets[line[2:66].decode(errors="replace")] = offset
                    offset += len(line)
        except OSError as error:
            stop_if_exhausted(error, f"read {path}")

    def get(self, key: str) -> Entry | None:
        """The latest entry that an earlier run left under this key."""
        if key not in self._offsets:
            return None
        try:
            with open(self.path, "rb") as file:
                file.seek(self._offsets[key])
                _, fields, is_sampled, inputs = json.loads(file.readline())
            mistakes = [Mistake(**m | {"moves": tuple(m["moves"])}) for m in fields["mistakes"]]
            return Entry(key, Result(**fields | {"mistakes": mistakes}), is_sampled, inputs)
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def add(self, entry: Entry) -> None:
        line = json.dumps([entry.key, as_json(entry.result), entry.is_sampled, entry.inputs])
        try:
            with open(self.path, "a", encoding="ascii") as file:
                file.write(f"\n{line}")  # The line before may have been cut short.
        except OSError as error:
            stop_if_exhausted(error, f"write {self.path}")


def as_json(result: Result) -> Any:
    return jsonable(attrs.asdict(result))
