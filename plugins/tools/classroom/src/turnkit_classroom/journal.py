"""The journal: an SQLite file of the results so far, from which an interrupted run can go on."""

import contextlib
import json
import os
import sqlite3
from typing import Any

import attrs

from turnkit import Entrant
from turnkit.toolkit import jsonable
from turnkit_classroom import machine
from turnkit_classroom.checksums import digest
from turnkit_classroom.results import Flag, Mistake, Opponent, Phase, Result

_MACHINE_FAILURES = ("SQLITE_FULL", "SQLITE_IOERR")
"""How the names of SQLite's errors begin when the disk is full or has failed."""


def key(*parts: Any) -> str:
    """Return one digest of all the parts, which are entrants or plain data."""
    return digest(json.dumps([_as_data(part) for part in parts]))


def _as_data(part: Any) -> Any:
    """Return a part of a key as JSON data. An entrant's files count, but not their folder."""
    if not isinstance(part, Entrant):
        return jsonable(part)
    files = {name: digest(content) for name, content in part.files().items()}
    return [part.moved("").spec, files]


@attrs.frozen
class Entry:
    """The result of marking one file, with all that decides whether it may be used again."""

    key: str
    """A digest of all that was known before the file ran: its content, the game, the settings."""
    result: Result
    is_sampled: bool
    inputs: list[str] | None
    """What its processes were seen to open and import. The result holds while that is unchanged."""


class Journal:
    """The entries of earlier runs, by their keys.

    A journal only saves time, so a damaged file or a read-only folder is no error.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.path.abspath(path)

    def get(self, key: str) -> Entry | None:
        """Return the entry that is stored under this key, if there is one."""
        if not os.path.exists(self.path):
            return None  # Connecting would make the file.
        rows = self._execute("SELECT entry FROM entries WHERE key = ?", key)
        if not rows:
            return None
        try:
            fields, is_sampled, inputs = json.loads(rows[0][0])
            return Entry(key, _result_from(fields), is_sampled, inputs)
        except (ValueError, LookupError, TypeError):
            return None

    def add(self, entry: Entry) -> None:
        """Store an entry at once, in place of any earlier one with the same key."""
        text = json.dumps([entry.result.as_json(), entry.is_sampled, entry.inputs])
        self._execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, entry TEXT)")
        self._execute("INSERT OR REPLACE INTO entries VALUES (?, ?)", entry.key, text)

    def _execute(self, statement: str, *values: str) -> list[Any]:
        """Run and commit one statement, and return its rows.

        Each call has a connection of its own, since several threads read the journal.
        """
        try:
            with contextlib.closing(sqlite3.connect(self.path)) as connection, connection:
                return connection.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith(_MACHINE_FAILURES):
                raise machine.failure(f"keep the results in {self.path}", error) from error
            return []


def _result_from(fields: dict[str, Any]) -> Result:
    """Return the result that `Result.as_json` made these fields from."""
    result = Result(**fields)
    result.phases = [Phase(**phase) for phase in fields["phases"]]
    result.opponents = [Opponent(**opponent) for opponent in fields["opponents"]]
    result.flags = [Flag(**flag) for flag in fields["flags"]]
    result.mistakes = []
    for mistake in fields["mistakes"]:
        mistake["moves"] = tuple(mistake["moves"])
        result.mistakes.append(Mistake(**mistake))
    return result
