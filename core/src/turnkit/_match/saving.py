"""Keeps a match's record whole on disk after every move, at a constant cost per move.

While play goes on, the list of moves ends in spare blanks, and a move is written over some of
them. That is one small write within one block of a file that doesn't grow, so neither a kill nor a
full disk can tear it. When the blanks run low, a file with twice the room replaces the old one.
"""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

import attrs

from turnkit._api.errors import TurnkitError
from turnkit._api.events import Ended, Event, Moved, Record, Started, Undone

_BLOCK = 512
_RESERVE = 2 * _BLOCK


class Saver:
    """A watcher for `play` that saves the match to `path`."""

    def __init__(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        self._shown = path
        self._path = Path(os.path.realpath(path))
        if os.path.lexists(self._path) and not (overwrite and self._path.is_file()):
            mend = ", or add --overwrite" if self._path.is_file() else ""
            raise TurnkitError(f"{path} already exists. Choose another name{mend}.")
        self._record: Record | None = None
        self._moves: list[str] = []
        self._offset = self._end = 0  # where the blanks begin and end

    def __call__(self, event: Event) -> None:
        with self._explaining():
            match event:
                case Started(record=record):
                    self._record, self._moves = record, list(record.moves)
                    self._rewrite()
                case Moved(name=name):
                    self._moves.append(name)
                    self._append(name)
                case Undone(count=count) if count:
                    del self._moves[-count:]
                    self._rewrite()
                case Ended(record=record) if self._record:
                    self.write(record)

    def write(self, record: Record) -> None:
        """Save a whole record at once."""
        self._record, self._moves = record, list(record.moves)
        with self._explaining():
            self._rewrite(room=False)

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            kept = " It still holds the match up to here; resume it." if self._end else ""
            raise TurnkitError(
                f"Can't write {self._shown}: {error.strerror}. "
                f"Check the folder and its free space.{kept}"
            ) from error

    def _append(self, name: str) -> None:
        data = (("," if len(self._moves) > 1 else "") + json.dumps(name)).encode()
        if len(data) > _BLOCK:
            return self._rewrite()
        if self._offset % _BLOCK + len(data) > _BLOCK:
            self._offset += -self._offset % _BLOCK
        with open(self._path, "r+b", buffering=0) as file:
            file.seek(self._offset)
            file.write(data)
        self._offset += len(data)
        if self._end - self._offset < _RESERVE:  # Make room now, before the next move is typed.
            self._rewrite()
        return None

    def _rewrite(self, *, room: bool = True) -> None:
        assert self._record
        record = attrs.evolve(self._record, moves=tuple(self._moves))
        head = json.dumps(record.to_json()).encode().removesuffix(b"]}")  # the moves come last
        blanks = len(head) + 2 * _RESERVE if room else 0
        draft = self._path.with_name(f".{self._path.name}.{os.getpid()}.tmp")
        try:
            with open(draft, "wb") as file:
                file.write(head + b" " * blanks + b"]}\n")
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, self._path)
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()
        self._offset, self._end = len(head), len(head) + blanks
