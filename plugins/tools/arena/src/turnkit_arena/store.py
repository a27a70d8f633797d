"""Stores finished matches in the tournament database, and finds them again."""

import json
import sqlite3
from collections.abc import Iterator

import turnkit
from turnkit import Record
from turnkit_arena.checksums import checksum
from turnkit_arena.fixtures import Finished, Fixture, Inputs, match_key

INPUT_KEY_LENGTH = 20


class Store:
    """The queries on an open database. `turnkit_arena.database` describes its tables."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._key_of_input: dict[str, str] = {}
        """The key of each text that this run has put into the table `inputs`."""
        self._input_of_key: dict[str, str] = {}
        """The text of each key that this run has looked up in the table `inputs`."""

    def choose_seed(self, wanted: int | None, *, is_secret: bool = False) -> int:
        """Return the seed for this run, and store it.

        If none is `wanted`, the last run's seed is used, so that the same command resumes.
        """
        row = self._db.execute("SELECT value FROM settings WHERE name = 'seed'").fetchone()
        last_seed = int(row[0]) if row else None
        if wanted is not None:
            seed = wanted
        elif last_seed is not None:
            seed = last_seed
        else:
            seed = turnkit.new_seed(secret=is_secret)
        if seed != last_seed:
            self._db.execute("INSERT OR REPLACE INTO settings VALUES ('seed', ?)", [str(seed)])
        return seed

    def add(self, finished: Finished) -> None:
        """Store these matches in one transaction, so that a kill leaves all of them or none."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            for fixture, played in finished:
                key = match_key(fixture, played.record)
                text = json.dumps(played.record.to_json())
                self._db.execute("INSERT OR REPLACE INTO matches VALUES (?, ?)", [key, text])
                if played.inputs:
                    first_keys = self._write_inputs(played.inputs.first)
                    second_keys = self._write_inputs(played.inputs.second)
                    self._db.execute(
                        "INSERT OR REPLACE INTO fixtures VALUES (?, ?, ?, ?)",
                        [fixture.key, first_keys, second_keys, key],
                    )

    def earlier_matches(self, fixture: Fixture) -> Iterator[tuple[str, Inputs]]:
        """Yield the match's key and the inputs, for each time that this fixture was played."""
        query = "SELECT match, first_inputs, second_inputs FROM fixtures WHERE key = ?"
        for key, first_keys, second_keys in self._db.execute(query, [fixture.key]).fetchall():
            yield key, Inputs(self._read_inputs(first_keys), self._read_inputs(second_keys))

    def get(self, key: str) -> Record | None:
        """Return the record of the match with this key, if there is one."""
        row = self._db.execute("SELECT record FROM matches WHERE key = ?", [key]).fetchone()
        return turnkit.read_record(json.loads(row[0])) if row else None

    def find(self, prefix: str = "") -> Iterator[tuple[str, Record]]:
        """Yield the key and the record of each match whose key begins so, the oldest first."""
        query = "SELECT key, record FROM matches WHERE substr(key, 1, ?) = ? ORDER BY rowid"
        for key, text in self._db.execute(query, [len(prefix), prefix]):
            yield key, turnkit.read_record(json.loads(text))

    def _write_inputs(self, texts: list[str]) -> str:
        """Store each text that is new, and return the keys of all, with spaces between them."""
        for text in texts:
            if text not in self._key_of_input:
                key = checksum(text.encode())[:INPUT_KEY_LENGTH]
                self._db.execute("INSERT OR IGNORE INTO inputs VALUES (?, ?)", [key, text])
                self._key_of_input[text] = key
        return " ".join(self._key_of_input[text] for text in texts)

    def _read_inputs(self, keys: str) -> list[str]:
        """Return the texts that have these keys. A lost text is "", which counts as changed."""
        for key in keys.split():
            if key not in self._input_of_key:
                row = self._db.execute("SELECT facts FROM inputs WHERE key = ?", [key]).fetchone()
                self._input_of_key[key] = row[0] if row else ""
        return [self._input_of_key[key] for key in keys.split()]
