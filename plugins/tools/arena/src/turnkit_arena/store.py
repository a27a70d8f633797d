"""The tournament database: one SQLite file, with one committed row for each finished match."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator

import turnkit
from turnkit import Record, TurnkitError

APPLICATION_ID = int.from_bytes(b"Trnk")
VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS matches (key TEXT PRIMARY KEY, record TEXT NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def seed(self, wanted: int | None) -> int:
        """The seed to use. Without one, it is the last run's, so that the same command resumes."""
        row = self._db.execute("SELECT value FROM settings WHERE name = 'seed'").fetchone()
        seed = wanted if wanted is not None else int(row[0]) if row else turnkit.new_seed()
        self._db.execute("INSERT OR REPLACE INTO settings VALUES ('seed', ?)", [str(seed)])
        return seed

    def get(self, key: str) -> Record | None:
        row = self._db.execute("SELECT record FROM matches WHERE key = ?", [key]).fetchone()
        return turnkit.read_record(json.loads(row[0])) if row else None

    def add(self, key: str, record: Record) -> None:
        row = [key, json.dumps(record.to_json())]
        self._db.execute("INSERT OR IGNORE INTO matches VALUES (?, ?)", row)

    def find(self, prefix: str = "") -> Iterator[tuple[str, Record]]:
        query = "SELECT key, record FROM matches WHERE substr(key, 1, ?) = ? ORDER BY rowid"
        for key, text in self._db.execute(query, [len(prefix), prefix]):
            yield key, turnkit.read_record(json.loads(text))


@contextlib.contextmanager
def open_store(path: str | os.PathLike[str] | None, *, create: bool = True) -> Iterator[Store]:
    """The database at `path`, or one in memory. Any other file is refused and left as it is."""
    if path is not None and not create and not os.path.isfile(path):
        raise TurnkitError(f"There is no file {path}. Name one that --db wrote.")
    try:
        target = ":memory:" if path is None else os.path.abspath(path)
        with contextlib.closing(sqlite3.connect(target, timeout=30, isolation_level=None)) as db:
            (owner,) = db.execute("PRAGMA application_id").fetchone()
            (version,) = db.execute("PRAGMA user_version").fetchone()
            empty = not db.execute("SELECT 1 FROM sqlite_master").fetchone()
            if owner != APPLICATION_ID and not (empty and create):
                raise TurnkitError(f"{path} is not a tournament database. Name another file.")
            if version > VERSION:
                raise TurnkitError(f"{path} has format {version}. Upgrade Turnkit to open it.")
            if create:
                db.execute("PRAGMA journal_mode = WAL")
                db.execute("PRAGMA synchronous = NORMAL")
                db.executescript(_SCHEMA)
            yield Store(db)
    except (sqlite3.Error, json.JSONDecodeError) as error:
        raise TurnkitError(
            f"Can't use the database {path}: {error}. Check the path and the free space, or name "
            "a new file. Whatever it held is unchanged."
        ) from error
