"""The lobby, which holds all the tables. It opens them, finds them, and drops the idle ones."""

import threading
import time
from collections.abc import Mapping
from typing import Any

import attrs

import turnkit
from turnkit import AnyGame, IllegalMove, LimitReached, Record, TurnkitError
from turnkit_web.catalogue import Catalogue
from turnkit_web.errors import Missing
from turnkit_web.line import Line
from turnkit_web.records import MAX_MOVES
from turnkit_web.table import Occupant, Table, new_token
from turnkit_web.workers import Workers

MAX_TABLES = 200
IDLE_SECONDS = 4 * 3600
"""A match that has been idle for so long is dropped."""
SPARE_SECONDS = 600
"""When the lobby is full, a match that has been idle for so long makes room."""
MAX_NAME_LENGTH = 200
MAX_REASON_LENGTH = 1000


class Lobby:
    """All the matches of one server."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.workers = Workers(catalogue.plugins)
        self.is_closed = False
        self._tables: dict[str, Table] = {}
        self._lock = threading.Lock()

    def open(self, name: Any, options: Mapping[str, Any], seats: list[dict[str, Any]]) -> Table:
        """Open a table for a new match, with the choices that a browser has sent."""
        game = self.catalogue.game(name, options)
        if len(seats) != game.seats:
            raise TurnkitError(f"The game has {game.seats} seats. Choose a player for each.")
        owner = new_token()
        occupants = [self._occupant(choice, owner) for choice in seats]
        table = Table(name, Line(game), occupants, owner, self.catalogue.plugins, self.workers)
        return self._add(table)

    def open_record(self, data: Any) -> Table:
        """Open a table with the moves of an uploaded record. Its game must be on offer.

        The record's players are only names, and the uploader moves for every seat. But in an
        unfinished hidden match the bots play on, since their cards are still secret.
        """
        record = turnkit.read_record(data if isinstance(data, dict) else {})
        game = self.catalogue.game(record.game, record.options)
        _check_size(record, game)
        people = _seats_of_people(record)
        has_secrets = turnkit.traits(game).is_hidden and bool(people) and record.payoffs is None
        try:
            line = Line(game, record.moves)
        except IllegalMove:
            if has_secrets:  # The message would name the move, which may be a card.
                raise TurnkitError("This match's moves don't fit the rules here.") from None
            raise

        owner = new_token()
        bots_play_on = has_secrets and line.turn is not None
        occupants = []
        for seat, name in enumerate(record.players):
            if bots_play_on and seat not in people:
                occupants.append(self._bot_named(name))
            else:
                occupants.append(Occupant(name[:MAX_NAME_LENGTH], token=owner))
        table = Table(record.game, line, occupants, owner, self.catalogue.plugins, self.workers)
        table.seed = record.seed
        if record.forfeit is not None:
            table.result = attrs.evolve(record, reason=record.reason[:MAX_REASON_LENGTH])
        return self._add(table)

    def find(self, table_id: str) -> Table:
        table = self._tables.get(table_id)
        if table is None:
            raise Missing("This match is gone: it was idle, or the server was started again.")
        return table

    def sweep(self) -> None:
        """Drop the tables and the processes that have long been idle."""
        self._drop_untouched_since(time.monotonic() - IDLE_SECONDS)

    def close(self) -> None:
        self.is_closed = True
        self._drop_untouched_since(float("inf"))
        self.workers.close()

    def _occupant(self, choice: dict[str, Any], owner: str) -> Occupant:
        if choice.get("kind") == "person":
            return Occupant("human", token=owner)
        if choice.get("kind") == "guest":
            return Occupant("human", invitation=new_token())
        name, bot = self.catalogue.player(choice.get("bot"), choice.get("options", {}))
        return Occupant(name, bot)

    def _bot_named(self, spec: str) -> Occupant:
        """Return a record's bot, if it is on offer with options that a browser could choose."""
        name = spec
        options = {}
        if spec not in self.catalogue.players:
            name, _, settings = spec.partition(":")
            for setting in settings.split(","):
                option, _, value = setting.partition("=")
                options[option] = value
        if name not in self.catalogue.players:
            raise TurnkitError(
                f"This match is not over, and its player '{spec[:80]}' is not offered here. "
                "Name that player after engine serve, or go on with engine resume."
            )
        name, bot = self.catalogue.player(name, options)
        return Occupant(name, bot)

    def _add(self, table: Table) -> Table:
        if len(self._tables) >= MAX_TABLES:
            self._drop_untouched_since(time.monotonic() - SPARE_SECONDS)
        with self._lock:
            if len(self._tables) >= MAX_TABLES:
                raise LimitReached(f"There are {MAX_TABLES} matches here, the limit. Try later.")
            self._tables[table.id] = table
        table.changed()
        return table

    def _drop_untouched_since(self, moment: float) -> None:
        with self._lock:
            idle = [table for table in self._tables.values() if table.touched <= moment]
            for table in idle:
                del self._tables[table.id]
        for table in idle:
            table.control(is_paused=True, pace=0)
            self.workers.stop_table(table.id)
        self.workers.sweep()


def _check_size(record: Record, game: AnyGame) -> None:
    if len(record.moves) > MAX_MOVES:
        raise LimitReached(f"Here, a match may have at most {MAX_MOVES:,} moves.")
    if len(record.players) != game.seats:
        raise TurnkitError(f"The record has {len(record.players)} players for {game.seats} seats.")


def _seats_of_people(record: Record) -> list[int]:
    if record.people:
        return list(record.people)
    return [seat for seat, name in enumerate(record.players) if name == "human"]
