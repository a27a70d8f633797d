"""The tournament database: one SQLite file, with one committed row for each finished match.

It uses a rollback journal, not a write-ahead log, so that the file alone holds every result and
needs no shared memory. A file that has a log is converted when it is next written.

`matches` holds the records. `inputs` holds what processes were seen to read. Each row of `fixtures`
says that a fixture, played with certain inputs, gave a certain match. Format 1 lacks those last two
tables. They are added when the file is next written, so its matches stay, but are never reused.
"""

import contextlib
import hashlib
import json
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator

import turnkit
from turnkit import Record, TurnkitError
from turnkit_arena.schedule import Fixture, Played, match_key

APPLICATION_ID = int.from_bytes(b"Trnk")
VERSION = 2
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS matches (key TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS inputs (key TEXT PRIMARY KEY, facts TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS fixtures (
    key TEXT, first_inputs TEXT, second_inputs TEXT, match TEXT NOT NULL,
    PRIMARY KEY (key, first_inputs, second_inputs)
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._keys: dict[str, str] = {}
        """The key of each text that this run has put into `inputs`."""
        self._texts: dict[str, str] = {}
        """The text of each key that this run has taken out of `inputs`."""

    def seed(self, wanted: int | None, *, is_secret: bool = False) -> int:
        """The seed to use. Without one, it is the last run's, so that the same command resumes."""
        row = self._db.execute("SELECT value FROM settings WHERE name = 'seed'").fetchone()
        usual = int(row[0]) if row else turnkit.new_seed(secret=is_secret)
        seed = usual if wanted is None else wanted
        if row != (str(seed),):
            self._db.execute("INSERT OR REPLACE INTO settings VALUES ('seed', ?)", [str(seed)])
        return seed

    def earlier(self, fixture: Fixture) -> Iterator[tuple[str, list[str], list[str]]]:
        """Each time that it was played: the match's key, and the inputs of each entrant."""
        query = "SELECT match, first_inputs, second_inputs FROM fixtures WHERE key = ?"
        for match, first, second in self._db.execute(query, [fixture.key]).fetchall():
            yield match, self._read_inputs(first), self._read_inputs(second)

    def get(self, key: str) -> Record | None:
        row = self._db.execute("SELECT record FROM matches WHERE key = ?", [key]).fetchone()
        return turnkit.read_record(json.loads(row[0])) if row else None

    def add(self, finished: Iterable[tuple[Fixture, Played]]) -> None:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            for fixture, played in finished:
                key, record = match_key(fixture.key, played.record), played.record.to_json()
                self._db.execute(
                    "INSERT OR REPLACE INTO matches VALUES (?, ?)", [key, json.dumps(record)]
                )
                if played.inputs:
                    row = [fixture.key, *map(self._write_inputs, played.inputs), key]
                    self._db.execute("INSERT OR REPLACE INTO fixtures VALUES (?, ?, ?, ?)", row)

    def _write_inputs(self, texts: list[str]) -> str:
        """Store each text once, and return their keys with spaces between."""
        for text in texts:
            if text not in self._keys:
                key = self._keys[text] = hashlib.sha256(text.encode()).hexdigest()[:20]
                self._db.execute("INSERT OR IGNORE INTO inputs VALUES (?, ?)", [key, text])
        return " ".join(self._keys[text] for text in texts)

    def _read_inputs(self, keys: str) -> list[str]:
        for key in keys.split():
            if key not in self._texts:
                row = self._db.execute("SELECT facts FROM inputs WHERE key = ?", [key]).fetchone()
                self._texts[key] = row[0] if row else ""
        return [self._texts[key] for key in keys.split()]

    def find(self, prefix: str = "") -> Iterator[tuple[str, Record]]:
        query = "SELECT key, record FROM matches WHERE substr(key, 1, ?) = ? ORDER BY rowid"
        for key, text in self._db.execute(query, [len(prefix), prefix]):
            yield key, turnkit.read_record(json.loads(text))


@contextlib.contextmanager
def open_store(path: str | os.PathLike[str] | None, *, create: bool = True) -> Iterator[Store]:
    """The database at `path`, or one in memory. Any other file is refused and left as it is."""
    if path is not None and not create and not os.path.isfile(path):
        raise TurnkitError(f"There is no file {path}. Name one that --db wrote.")
    if path is not None and _is_another_kind_of_file(path):
        raise TurnkitError(f"{path} is not a tournament database. Name another file.")
    try:
        with contextlib.ExitStack() as cleanup:
            db, is_copy = _connect(":memory:" if path is None else os.path.abspath(path), cleanup)
            (owner,) = db.execute("PRAGMA application_id").fetchone()
            (version,) = db.execute("PRAGMA user_version").fetchone()
            is_empty = not db.execute("SELECT 1 FROM sqlite_master").fetchone()
            if owner != APPLICATION_ID and not is_empty:
                raise TurnkitError(f"{path} is not a tournament database. Name another file.")
            if version > VERSION:
                raise TurnkitError(f"{path} has format {version}. Upgrade Turnkit to open it.")
            if is_empty and not create:  # as when all that it had is in a log that was left behind
                db = cleanup.enter_context(contextlib.closing(sqlite3.connect(":memory:")))
            elif create:
                with contextlib.suppress(sqlite3.OperationalError):  # Another run may have it open.
                    db.execute("PRAGMA journal_mode = DELETE")
                db.execute("PRAGMA synchronous = NORMAL")
            if is_empty or (create and version < VERSION and not is_copy):
                db.executescript(_SCHEMA)
            db.execute(f"PRAGMA query_only = {int(is_copy)}")
            yield Store(db)
    except (sqlite3.Error, json.JSONDecodeError) as error:
        raise TurnkitError(
            f"Can't use the database {path}: {error}. Check the path and the free space, or name "
            "a new file. Whatever it held is unchanged."
        ) from error


def _is_another_kind_of_file(path: str | os.PathLike[str]) -> bool:
    """SQLite itself would take over a file of one byte, and an empty module of a bot."""
    if not os.path.isfile(path):
        return False
    return os.path.getsize(path) == 1 or os.fspath(path).lower().endswith(".py")


def _connect(path: str, cleanup: contextlib.ExitStack) -> tuple[sqlite3.Connection, bool]:
    """The connection, and whether it is to a copy.

    SQLite must write to read a file that has a log, or a journal that a kill left. Where it can't,
    it gets a copy of them all.
    """

    def opened(name: str) -> sqlite3.Connection:
        db = sqlite3.connect(name, timeout=30, isolation_level=None)
        cleanup.callback(db.close)
        db.execute("SELECT 1 FROM sqlite_master").fetchone()
        return db

    try:
        return opened(path), False
    except sqlite3.OperationalError:
        if not os.access(path, os.R_OK) or not os.path.isfile(path):
            raise
    copy = os.path.join(cleanup.enter_context(tempfile.TemporaryDirectory()), "copy")
    for suffix in ("", "-wal", "-journal"):
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(path + suffix, copy + suffix)
    return opened(copy), True
