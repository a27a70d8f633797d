"""Keeps a match's record whole on disk after every move, at a constant cost per move.

While play goes on, the list of moves ends in spare blanks, and a move is written over some of
them. That is one small write within one block of a file that doesn't grow, so neither a kill nor a
full disk can tear it. When the blanks run low, a file with twice the room replaces the old one.
A sealed record is instead written anew for each move, which only a match with people in it has.

A `Saver` holds a lock on its file until the match ends. Not every system or drive has locks, so it
also checks before each write that the file is still the one that it wrote.
"""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import attrs

from turnkit._api.events import Ended, Event, Moved, Record, Started, Undone
from turnkit._base.errors import TurnkitError
from turnkit._base.writing import advice_for, draft_of, patiently, write_through

_BLOCK = 512
_RESERVE = 2 * _BLOCK


class Saver:
    """A watcher for `play` that saves the match to `path`."""

    def __init__(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        self._shown = path
        self._path = Path(os.path.realpath(path))
        if os.path.lexists(self._path) and not (overwrite and self._path.is_file()):
            fix = ", or add --overwrite" if self._path.is_file() else ""
            raise TurnkitError(f"{path} already exists. Choose another name{fix}.")
        self._may_replace = overwrite
        self._lock: IO[bytes] | None = None
        self._stamp: object = None  # what the file was when it was claimed or last written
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
        try:
            with self._explaining():
                self._rewrite(room=False)
        finally:
            self._release()

    def _claim(self) -> None:
        """Take the file as it is now, or check that nobody has changed it since."""
        if self._stamp is None and os.path.lexists(self._path):
            if not self._may_replace:
                raise self._taken()
            try:
                self._lock = _locked(self._path)
            except BlockingIOError:
                raise self._taken() from None
            self._stamp = _stamp(
                os.fstat(self._lock.fileno()) if self._lock else os.stat(self._path)
            )
        if os.path.lexists(self._path) and self._stamp != _stamp(os.stat(self._path)):
            raise self._taken()

    def _release(self) -> None:
        if self._lock:
            self._lock.close()
        self._lock = self._stamp = None

    def _taken(self) -> TurnkitError:
        self._record = None  # so that the end of this match is not written either
        self._release()
        return TurnkitError(
            f"Another match is writing {self._shown}. End that one first, or --save elsewhere."
        )

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            kept = " It still holds the match up to here; resume it." if self._end else ""
            raise TurnkitError(
                f"Can't write {self._shown}: {error.strerror}. {advice_for(error)}{kept}"
            ) from error

    def _append(self, name: str) -> None:
        data = (("," if len(self._moves) > 1 else "") + json.dumps(name)).encode()
        if len(data) > _BLOCK or (self._record and self._record.is_secret):
            return self._rewrite()
        if self._offset % _BLOCK + len(data) > _BLOCK:
            self._offset += -self._offset % _BLOCK
        self._claim()
        with patiently(lambda: open(self._path, "r+b", buffering=0)) as file:
            file.seek(self._offset)
            file.write(data)
        self._stamp = _stamp(os.stat(self._path))
        self._offset += len(data)
        if self._end - self._offset < _RESERVE:  # Make room now, before the next move is typed.
            self._rewrite()
        return None

    def _rewrite(self, *, room: bool = True) -> None:
        assert self._record
        record = attrs.evolve(self._record, moves=tuple(self._moves))
        head, tail = json.dumps(record.to_json()).encode(), b"\n"
        blanks = 0
        if room and not record.is_secret:
            head, tail = head.removesuffix(b"]}"), b"]}\n"  # The moves come last.
            blanks = len(head) + 2 * _RESERVE
        self._claim()
        with draft_of(self._path) as (draft, file):
            write_through(file, head + b" " * blanks + tail)
            file.close()
            with contextlib.ExitStack() as undo:
                if lock := _locked(draft):
                    undo.enter_context(lock)
                self._put_in_place(draft)
                undo.pop_all()
        self._release()
        self._lock, self._stamp, self._may_replace = lock, _stamp(os.stat(self._path)), True
        self._offset, self._end = len(head), len(head) + blanks

    def _put_in_place(self, draft: Path) -> None:
        if self._stamp is None:
            try:  # Unlike renaming, this fails if another was first.
                return os.link(draft, self._path)
            except FileExistsError:
                raise self._taken() from None
            except OSError:
                pass  # Some drives have no links.
        return patiently(lambda: os.replace(draft, self._path))


def _stamp(status: os.stat_result) -> object:
    return status.st_ino, status.st_size, status.st_mtime_ns


def _locked(path: Path) -> IO[bytes] | None:
    """The file, open and locked, where there are locks. Raises `BlockingIOError` if it is taken."""
    try:
        import fcntl

        with contextlib.ExitStack() as undo:
            file = undo.enter_context(open(path, "r+b"))
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            undo.pop_all()
            return file
    except BlockingIOError:
        raise
    except (ImportError, OSError):
        return None
