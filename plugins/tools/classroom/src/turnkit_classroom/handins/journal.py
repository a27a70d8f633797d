"""Keeps each result as it comes, a line of JSON each, so that an interrupted run can go on."""

import contextlib
import hashlib
import json
import os
from typing import Any

import attrs

from turnkit import Entrant
from turnkit.toolkit import jsonable
from turnkit_classroom.results import Mistake, Result

MARKING = 2
"""Goes up when the same work would get another result, so that old lines are passed over."""


def key(*parts: Any) -> str:
    """An entrant counts with the content of its files, but not with their folder."""

    def described(part: Any) -> Any:
        if not isinstance(part, Entrant):
            return jsonable(part)
        files = {name: hashlib.sha256(data).hexdigest() for name, data in part.files().items()}
        return [part.moved("").spec, files]

    return hashlib.sha256(json.dumps([MARKING, *map(described, parts)]).encode()).hexdigest()


class Journal:
    """It only saves time, so a file that can't be read or written is no error."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = path
        self._offsets: dict[str, int] = {}
        with contextlib.suppress(OSError), open(path, "rb") as file:
            offset = 0
            for line in file:
                self._offsets[line[2:66].decode(errors="replace")] = offset
                offset += len(line)

    def get(self, key: str) -> tuple[Result, bool] | None:
        """The result, and whether its positions were a sample."""
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            with open(self.path, "rb") as file:
                file.seek(self._offsets[key])
                _, fields, is_sampled = json.loads(file.readline())
            listed = [Mistake(**m | {"moves": tuple(m["moves"])}) for m in fields["mistakes"]]
            return Result(**fields | {"mistakes": listed}), is_sampled
        return None

    def add(self, key: str, result: Result, is_sampled: bool) -> None:
        if self.get(key):
            return
        line = json.dumps([key, as_json(result), is_sampled])
        with contextlib.suppress(OSError), open(self.path, "a", encoding="ascii") as file:
            file.write(f"\n{line}")  # The line before may have been cut short.


def as_json(result: Result) -> Any:
    return jsonable(attrs.asdict(result))
