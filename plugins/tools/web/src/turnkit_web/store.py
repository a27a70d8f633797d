"""Keeps the matches in an SQLite file, so that a restart or a kill loses no move.

The file holds every secret: the seats' tokens, the seeds and the hidden cards.
"""

import contextlib
import json
import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import attrs
import platformdirs

from turnkit import LimitReached, MachineError, TurnkitError
from turnkit_web.sheet import Occupant, Sheet

FORMAT = 1
APPLICATION_ID = 0x546B5762
"""SQLite keeps this number in the file's header, where it says whose file this is: "TkWb"."""
KEPT_DAYS = 90
"""A finished match is deleted after so many days. An unfinished one never is."""
MAX_MATCHES = 100_000
BUSY_SECONDS = 5
OWNER_ONLY = 0o600

_TABLES = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE matches (
        id TEXT PRIMARY KEY,
        version INTEGER NOT NULL,  -- It goes up with each change.
        changed REAL NOT NULL,     -- in seconds since 1970
        is_over INTEGER NOT NULL,
        port INTEGER,              -- where its pages are, if the server chose the port
        sheet TEXT NOT NULL        -- as JSON
    )""",
    "CREATE INDEX matches_by_age ON matches (is_over, changed)",
    """CREATE TABLE moves (
        match TEXT REFERENCES matches ON DELETE CASCADE,
        ply INTEGER,               -- from 1
        name TEXT NOT NULL,        -- as JSON
        player TEXT NOT NULL,      -- as JSON: who made it, or null
        PRIMARY KEY (match, ply)
    ) WITHOUT ROWID""",
)

Move = tuple[str, str | None]
"""A move's name, and who made it."""


class Stored(NamedTuple):
    """A match as the store has it, without its moves."""

    sheet: Sheet
    version: int
    changed: float


class Outdated(TurnkitError):
    """The match was changed or deleted elsewhere, such as by another server with the same file."""


def default_path() -> Path:
    """Return the file in the user's data folder."""
    return platformdirs.user_data_path("turnkit", appauthor=False) / "matches.db"


class Store:
    """The open file. Any thread may use it, and several servers may have it open."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self.path = Path(path or default_path())
        self.port: int | None = None
        """The port that the server has chosen by itself. It is stored with each change."""
        self._lock = threading.RLock()
        try:
            if path is None:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            # SQLite would make a file that everybody can read.
            os.close(os.open(self.path, os.O_RDWR | os.O_CREAT, OWNER_ONLY))
            self._db = sqlite3.connect(
                self.path.absolute(), BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        except OSError as error:
            raise self._unusable(str(error.strerror)) from error
        try:
            self._prepare()
        except BaseException as error:
            self._db.close()
            if isinstance(error, sqlite3.Error | OSError):
                raise self._unusable(str(error)) from error
            raise

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def key(self) -> str:
        """Return the secret for the links of `--host`. It lasts, so old links go on working."""
        with self._writing() as db:
            new_key = secrets.token_urlsafe(16)
            db.execute("INSERT OR IGNORE INTO settings VALUES ('key', ?)", [new_key])
            return str(db.execute("SELECT value FROM settings WHERE name = 'key'").fetchone()[0])

    def ports_in_use(self) -> list[int]:
        """Return the ports at which matches have their pages, the most recently used first."""
        query = "SELECT port FROM matches WHERE port GROUP BY port ORDER BY max(changed) DESC"
        with self._using() as db:
            return [port for (port,) in db.execute(query)]

    def version_of(self, match_id: str) -> int | None:
        """Return a match's version, or None if there is no such match."""
        with self._using() as db:
            row = db.execute("SELECT version FROM matches WHERE id = ?", [match_id]).fetchone()
        return row[0] if row else None

    def find(self, match_id: str) -> Stored | None:
        query = "SELECT sheet, version, changed FROM matches WHERE id = ?"
        with self._using() as db:
            row = db.execute(query, [match_id]).fetchone()
        if row is None:
            return None
        text, version, changed = row
        fields = json.loads(text)
        fields["occupants"] = [Occupant(**each) for each in fields["occupants"]]
        return Stored(Sheet(**fields), version, changed)

    def moves_of(self, match_id: str) -> list[Move]:
        query = "SELECT name, player FROM moves WHERE match = ? ORDER BY ply"
        with self._using() as db:
            rows = db.execute(query, [match_id]).fetchall()
        return [(json.loads(name), json.loads(player)) for name, player in rows]

    def save(
        self, match_id: str, version: int, sheet: Sheet, kept: int | None, new: Sequence[Move] = ()
    ) -> int:
        """Store a change, all of it or none, and return the match's new version.

        `version` is the one that was changed, and 0 for a new match. The first `kept` moves stay,
        or all for None, and the `new` ones follow them.
        """
        row = {"id": match_id, "version": version, "now": time.time(), "port": self.port}
        row |= {"is_over": sheet.is_over, "sheet": json.dumps(attrs.asdict(sheet))}
        with self._writing() as db:
            if version == 0:
                self._check_room()
                db.execute("INSERT INTO matches VALUES (:id, 0, :now, 0, NULL, '')", row)
            update = """UPDATE matches SET version = version + 1, changed = :now, sheet = :sheet,
                is_over = :is_over, port = :port WHERE id = :id AND version = :version"""
            if db.execute(update, row).rowcount == 0:
                raise Outdated("This match has just changed in another window. Try again.")
            if kept is not None:
                db.execute("DELETE FROM moves WHERE match = ? AND ply > ?", [match_id, kept])
                for ply, (name, player) in enumerate(new, start=kept + 1):
                    values = [match_id, ply, json.dumps(name), json.dumps(player)]
                    db.execute("INSERT INTO moves VALUES (?, ?, ?, ?)", values)
        return version + 1

    def delete(self, match_id: str) -> None:
        """Delete a match, and leave no copy of it in the file or in SQLite's log."""
        with self._using() as db:
            db.execute("DELETE FROM matches WHERE id = ?", [match_id])
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def delete_old(self) -> None:
        """Delete the matches that ended more than `KEPT_DAYS` ago."""
        with self._using() as db:
            moment = time.time() - KEPT_DAYS * 24 * 3600
            db.execute("DELETE FROM matches WHERE is_over = 1 AND changed < ?", [moment])

    def _prepare(self) -> None:
        """Make the tables in an empty file. Another program's file is refused, and not changed."""
        db = self._db
        with db:
            db.execute("BEGIN IMMEDIATE")
            if db.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,):
                for statement in _TABLES:
                    db.execute(statement)
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                db.execute(f"PRAGMA user_version = {FORMAT}")
        if db.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise self._unusable("it is a database of another kind")
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version != FORMAT:
            raise TurnkitError(
                f"{self.path} has format {version}, and this Turnkit reads {FORMAT}. "
                "Upgrade Turnkit, or choose another file with --db."
            )
        self.path.chmod(OWNER_ONLY)  # SQLite gives its log the same permissions.
        # With a write-ahead log, a change outlives the process without waiting for the disk.
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")

    def _check_room(self) -> None:
        (count,) = self._db.execute("SELECT count(*) FROM matches").fetchone()
        if count >= MAX_MATCHES:
            raise LimitReached(
                f"This server keeps {MAX_MATCHES:,} matches, which is the limit. Delete some, or "
                "start it with another --db."
            )

    def _unusable(self, cause: str) -> TurnkitError:
        return TurnkitError(
            f"Can't keep matches in {self.path}: {cause}. Choose another file with --db."
        )

    @contextlib.contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._db
            except sqlite3.Error as error:
                raise MachineError(
                    f"The server can't use its file of matches ({error}), so nothing was changed. "
                    "Check its disk, and try again."
                ) from error

    @contextlib.contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """Make one transaction of a `with` block."""
        with self._using() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db
