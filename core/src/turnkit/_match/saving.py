"""Keeps a match's record whole on disk after every move, at a constant cost per move.

The moves come last in a record, so the file ends with the brackets `]}`. A new move is written
over those, with new brackets after it. While play goes on, a few blanks follow the brackets, so
that this write never needs more space, and a full disk can't cut it short.

A sealed record is instead written anew for each move. Only a match with people in it has one.
"""

import contextlib
import json
import os
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from turnkit._api.events import Ended, Event, Moved, Record, Started, Undone
from turnkit._base.errors import TurnkitError
from turnkit._base.writing import advice_for, patiently, replace_file

_CLOSING = b"]}\n"
_SPARE_BYTES = 256
_NAME_CHARACTERS = 60
"""A lock file's name has so much of the record's name. The whole might make it too long."""


class Saver:
    """A watcher for `play` that saves the match to `path`.

    Until the match ends, it holds a lock file beside that file, which keeps other matches out.
    """

    def __init__(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        self._shown = path
        self._path = Path(os.path.realpath(path))
        if os.path.lexists(self._path) and not (overwrite and self._path.is_file()):
            fix = ", or add --overwrite" if self._path.is_file() else ""
            raise TurnkitError(f"{path} already exists. Choose another name{fix}.")
        self._may_replace = overwrite
        self._unlock: weakref.finalize[Any, Saver] | None = None
        """While the file is claimed, a function that gives it up."""
        self._record: Record | None = None
        self._moves: list[str] = []
        self._end_of_moves = 0
        """Where the closing brackets stand in the file. It is 0 until the file is written."""

    def __call__(self, event: Event) -> None:
        with self._explaining():
            match event:
                case Started():
                    self._record = event.record
                    self._moves = list(event.record.moves)
                    self._rewrite()
                case Moved():
                    self._moves.append(event.name)
                    self._append(event.name)
                case Undone() if event.count:
                    assert self._record
                    del self._moves[-event.count :]
                    self._record = self._record.cut_to(len(self._moves))
                    self._rewrite()
                case Ended() if self._record:
                    self.write(event.record)

    def write(self, record: Record) -> None:
        """Save a whole record at once, and give up the file."""
        try:
            with self._explaining():
                self._claim()
                replace_file(self._path, _json_line(record))
                self._may_replace = True
        finally:
            self._release()

    def _rewrite(self) -> None:
        """Replace the file with the match as it stands, ready for more moves."""
        assert self._record
        self._claim()
        line = _json_line(attrs.evolve(self._record, moves=tuple(self._moves)))
        replace_file(self._path, line + b" " * _SPARE_BYTES)
        self._may_replace = True
        self._end_of_moves = len(line) - len(_CLOSING)

    def _append(self, name: str) -> None:
        """Add the latest move to the file."""
        assert self._record
        separator = ", " if len(self._moves) > 1 else ""
        entry = (separator + json.dumps(name)).encode()
        if self._record.is_secret or len(entry) > _SPARE_BYTES or not self._is_as_written():
            self._rewrite()
            return
        with patiently(lambda: open(self._path, "r+b")) as file:
            file.seek(self._end_of_moves)
            file.write(entry + _CLOSING)
            file.flush()
            self._end_of_moves += len(entry)
            # The move is safe. Now make room for the next one, before anybody types it.
            file.seek(0, os.SEEK_END)
            file.write(b" " * len(entry))

    def _is_as_written(self) -> bool:
        """Return whether the file still has the size that this saver gave it."""
        size = self._end_of_moves + len(_CLOSING) + _SPARE_BYTES
        return self._path.is_file() and self._path.stat().st_size == size

    def _claim(self) -> None:
        """Take the lock on the file, unless this saver has it. Another match may have it."""
        if self._unlock:
            return
        import filelock  # Most runs never need it.

        lock_path = self._path.with_name(f".{self._path.name[:_NAME_CHARACTERS]}.lock")
        lock = filelock.FileLock(lock_path, thread_local=False)
        with self._explaining():
            self._path.parent.stat()  # filelock would make a missing folder.
            try:
                lock.acquire(blocking=False)
            except filelock.Timeout:
                raise self._taken() from None
        # This also runs at exit, so that a match that never ends leaves no lock file.
        self._unlock = weakref.finalize(self, _unlock, lock)
        if os.path.lexists(self._path) and not self._may_replace:
            raise self._taken()

    def _release(self) -> None:
        if self._unlock:
            self._unlock()
            self._unlock = None

    def _taken(self) -> TurnkitError:
        """Give up saving, and return the error for a file that another match has taken."""
        self._record = None  # The end of this match must not be written either.
        self._release()
        return TurnkitError(
            f"Another match is writing {self._shown}. End that one first, or --save elsewhere."
        )

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        """Turn this block's failure to write into an error that gives the cause and the fix."""
        try:
            yield
        except OSError as error:
            message = f"Can't write {self._shown}: {error.strerror}. {advice_for(error)}"
            if self._end_of_moves:
                message += " It still holds the match up to here; resume it."
            raise TurnkitError(message) from error


def _json_line(record: Record) -> bytes:
    return json.dumps(record.to_json()).encode() + b"\n"


def _unlock(lock: Any) -> None:
    """Remove the lock file, and release the lock. Windows' lock removes its own file."""
    with contextlib.suppress(OSError):
        os.remove(lock.lock_file)
    lock.release()
