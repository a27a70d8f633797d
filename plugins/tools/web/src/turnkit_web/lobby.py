"""All the matches: it opens them, finds them, and drops those that nobody looks at."""

import threading
import time
from collections.abc import Mapping
from typing import Any

import attrs

import turnkit
from turnkit import HiddenGame, IllegalMove, LimitReached, TurnkitError
from turnkit_web.catalogue import Catalogue
from turnkit_web.line import Line
from turnkit_web.table import MAX_MOVES, Occupant, Table, new_token
from turnkit_web.workers import Workers

MAX_TABLES = 200
IDLE_SECONDS = 4 * 3600
SPARE_SECONDS = 600
"""When the lobby is full, a match that has been idle for so long makes room."""
PERSON, GUEST = "person", "guest"


class Missing(TurnkitError):
    """There is no such match."""


class Lobby:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.workers = catalogue, Workers(catalogue.plugins)
        self.is_closed = False
        self._tables: dict[str, Table] = {}
        self._lock = threading.Lock()

    def open(self, name: Any, options: Mapping[str, Any], seats: list[dict[str, Any]]) -> Table:
        game, owner = self.catalogue.game(name, options), new_token()
        if len(seats) != game.seats:
            raise TurnkitError(f"The game has {game.seats} seats. Choose a player for each.")
        occupants = []
        for seat in seats:
            if seat.get("kind") == PERSON:
                occupants.append(Occupant("human", token=owner))
            elif seat.get("kind") == GUEST:
                occupants.append(Occupant("human", invitation=new_token()))
            else:
                occupants.append(
                    Occupant(*self.catalogue.player(seat.get("bot"), seat.get("options", {})))
                )
        return self._add(
            Table(name, Line(game), occupants, owner, self.catalogue.plugins, self.workers)
        )

    def open_record(self, data: Any) -> Table:
        """Its game must be on offer, and its players are only names: people take their seats.

        But in an unfinished hidden match the bots play on, since their cards are still secret.
        """
        record = turnkit.read_record(data if isinstance(data, dict) else {})
        game, owner = self.catalogue.game(record.game, record.options), new_token()
        if len(record.moves) > MAX_MOVES:
            raise LimitReached(f"Here, a match may have at most {MAX_MOVES:,} moves.")
        if len(record.players) != game.seats:
            raise TurnkitError(
                f"The record has {len(record.players)} players for {game.seats} seats."
            )
        occupants = [Occupant(name[:200], token=owner) for name in record.players]
        people = record.people or [s for s, name in enumerate(record.players) if name == "human"]
        has_secrets = isinstance(game, HiddenGame) and bool(people) and record.payoffs is None
        try:
            line = Line(game, record.moves)
        except IllegalMove:
            if has_secrets:  # The message would name the move, which may be a card.
                raise TurnkitError("This match's moves don't fit the rules here.") from None
            raise
        if has_secrets and line.turn is not None:
            for seat, name in enumerate(record.players):
                if seat not in people:
                    occupants[seat] = self._bot_named(name)
        table = Table(record.game, line, occupants, owner, self.catalogue.plugins, self.workers)
        table.seed = record.seed
        if record.forfeit is not None:
            table.result = attrs.evolve(record, reason=record.reason[:1000])
        return self._add(table)

    def _bot_named(self, spec: str) -> Occupant:
        """Only one that is on offer, with options that a browser could have chosen."""
        name, options = spec, {}
        if spec not in self.catalogue.players:
            name, _, written = spec.partition(":")
            options = {
                key: value for key, _, value in (o.partition("=") for o in written.split(","))
            }
        if name not in self.catalogue.players:
            raise TurnkitError(
                f"This match is not over, and its player '{spec[:80]}' is not offered here. "
                "Name that player after engine serve, or go on with engine resume."
            )
        return Occupant(*self.catalogue.player(name, options))

    def _add(self, table: Table) -> Table:
        if len(self._tables) >= MAX_TABLES:
            self.sweep(SPARE_SECONDS)
        with self._lock:
            if len(self._tables) >= MAX_TABLES:
                raise LimitReached(f"There are {MAX_TABLES} matches here, the limit. Try later.")
            self._tables[table.id] = table
        table.changed()
        return table

    def find(self, id: str) -> Table:
        if (table := self._tables.get(id)) is None:
            raise Missing("This match is gone: it was idle, or the server was started again.")
        return table

    def sweep(self, seconds: float | None = None) -> None:
        since = time.monotonic() - (IDLE_SECONDS if seconds is None else seconds)
        with self._lock:
            idle = [
                self._tables.pop(id) for id, t in list(self._tables.items()) if t.touched <= since
            ]
        for table in idle:
            table.control(is_paused=True, pace=0)
            self.workers.stop(table.id)
        self.workers.sweep()

    def close(self) -> None:
        self.is_closed = True
        self.sweep(-1)
        self.workers.close()
