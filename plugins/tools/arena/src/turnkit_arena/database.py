"""Opens the tournament database, which is one SQLite file, and brings its tables up to date.

| Table | Holds |
|---|---|
| `settings` | the seed of the last run |
| `matches` | the record of each finished match |
| `inputs` | the descriptions of what the players' processes were seen to read |
| `fixtures` | which match resulted when a fixture was played with certain inputs |

Format 1 lacks the last two tables. They are added when the file is next written, so its matches
stay, but are never reused.

The file uses a rollback journal, not a write-ahead log, so that the file alone holds every result
and needs no shared memory.
"""

import contextlib
import json
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator

from turnkit import TurnkitError

FilePath = str | os.PathLike[str]

APPLICATION_ID = int.from_bytes(b"Trnk")
"""The mark in SQLite's header that says whose file this is."""
FORMAT = 2
LOCK_SECONDS = 30
"""How long to wait for another run that is writing to the same file."""
IN_MEMORY = ":memory:"

_CREATE_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS matches (key TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS inputs (key TEXT PRIMARY KEY, facts TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS fixtures (
    key TEXT, first_inputs TEXT, second_inputs TEXT, match TEXT NOT NULL,
    PRIMARY KEY (key, first_inputs, second_inputs)
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@contextlib.contextmanager
def open_for_writing(path: FilePath | None) -> Iterator[sqlite3.Connection]:
    """Open or create the database at `path`. Without a path, the database is kept in memory."""
    with _explaining_errors(path), contextlib.ExitStack() as cleanup:
        if path is None:
            db = _connect(IN_MEMORY, cleanup)
        else:
            db = _connect_to_file(path, cleanup)
            _check_owner_and_format(db, path)
        # A file of format 1 may have a write-ahead log, and a copy of the file alone would then
        # lack results. This folds the log in, unless another run has the file open.
        with contextlib.suppress(sqlite3.OperationalError):
            db.execute("PRAGMA journal_mode = DELETE")
        db.execute("PRAGMA synchronous = NORMAL")
        if _pragma(db, "user_version") < FORMAT or _is_empty(db):
            db.executescript(_CREATE_TABLES)
        yield db


@contextlib.contextmanager
def open_for_reading(path: FilePath) -> Iterator[sqlite3.Connection]:
    """Open the database at `path`, in whichever format it has. The folder may be read-only."""
    if not os.path.isfile(path):
        raise TurnkitError(f"There is no file {path}. Name one that --db wrote.")
    with _explaining_errors(path), contextlib.ExitStack() as cleanup:
        db = _connect_to_file(path, cleanup)
        _check_owner_and_format(db, path)
        if _is_empty(db):  # A run was killed before it wrote anything. The file stays as it is.
            db = _connect(IN_MEMORY, cleanup)
            db.executescript(_CREATE_TABLES)
        yield db


@contextlib.contextmanager
def _explaining_errors(path: FilePath | None) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, json.JSONDecodeError) as error:
        raise TurnkitError(
            f"Can't use the database {path}: {error}. Check the path and the free space, or name "
            "a new file. Whatever it held is unchanged."
        ) from error


def _connect_to_file(path: FilePath, cleanup: contextlib.ExitStack) -> sqlite3.Connection:
    """Return a connection to the file, or a read-only connection to a copy of it.

    SQLite must write in order to read a file that has a write-ahead log, or a journal that a kill
    has left. Where SQLite can't write, it gets a copy of those files.
    """
    if _would_be_mistaken_for_a_database(path):
        raise _not_a_database(path)
    original = os.path.abspath(path)
    try:
        return _connect(original, cleanup)
    except sqlite3.OperationalError:
        if not (os.path.isfile(original) and os.access(original, os.R_OK)):
            raise
    folder = cleanup.enter_context(tempfile.TemporaryDirectory())
    copy = os.path.join(folder, "copy")
    for suffix in ("", "-wal", "-journal"):
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(original + suffix, copy + suffix)
    db = _connect(copy, cleanup)
    db.execute("PRAGMA query_only = ON")  # A result that went into the copy would be lost.
    return db


def _connect(name: str, cleanup: contextlib.ExitStack) -> sqlite3.Connection:
    db = sqlite3.connect(name, timeout=LOCK_SECONDS, isolation_level=None)
    cleanup.callback(db.close)
    _is_empty(db)  # SQLite opens the file only at the first query, so any error comes here.
    return db


def _would_be_mistaken_for_a_database(path: FilePath) -> bool:
    """Return whether this is a file of one byte or a Python file, such as a bot's empty module.

    SQLite takes a file of at most one byte for an empty database, and would write over it.
    """
    if not os.path.isfile(path):
        return False
    return os.path.getsize(path) == 1 or os.fspath(path).lower().endswith(".py")


def _check_owner_and_format(db: sqlite3.Connection, path: FilePath) -> None:
    """Raise an error for another program's database, and for one of a later format."""
    if _pragma(db, "application_id") != APPLICATION_ID and not _is_empty(db):
        raise _not_a_database(path)
    file_format = _pragma(db, "user_version")
    if file_format > FORMAT:
        raise TurnkitError(f"{path} has format {file_format}. Upgrade Turnkit to open it.")


def _not_a_database(path: FilePath) -> TurnkitError:
    return TurnkitError(f"{path} is not a tournament database. Name another file.")


def _pragma(db: sqlite3.Connection, name: str) -> int:
    (value,) = db.execute(f"PRAGMA {name}").fetchone()
    return int(value)


def _is_empty(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is None
