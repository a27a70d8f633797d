"""The lobby. It opens tables, and brings them back from the store when a browser asks for them."""

import contextlib
import secrets
import threading
import time
from collections.abc import Mapping
from typing import Any

import attrs

import turnkit
from turnkit import IllegalMove, LimitReached, MachineError, TurnkitError
from turnkit_web.catalogue import Catalogue
from turnkit_web.errors import Forbidden, Missing
from turnkit_web.line import Line
from turnkit_web.records import has_ended
from turnkit_web.sheet import PERSON, Occupant, Sheet, new_token
from turnkit_web.store import KEPT_DAYS, Store, Stored
from turnkit_web.table import House, Table
from turnkit_web.uploads import Upload
from turnkit_web.workers import Workers

MAX_TABLES = 500
"""How many matches are in memory at once. Any other is read from the store when it is needed."""
IDLE_SECONDS = 600
MAX_REASON_LENGTH = 1000

Json = dict[str, Any]


class Lobby:
    """All the matches of one server."""

    def __init__(self, catalogue: Catalogue, store: Store) -> None:
        self.catalogue = catalogue
        self.store = store
        self.workers = Workers(catalogue.plugins)
        self.is_closed = False
        self._house = House(catalogue.plugins, self.workers, store)
        self._tables: dict[str, Table] = {}
        self._lock = threading.Lock()

    # New matches

    def open(self, name: Any, options: Mapping[str, Any], choices: list[Json]) -> Table:
        """Open a table for a new match, with the choices that a browser has sent."""
        line = Line(self.catalogue.game(name, options))
        host = new_token()
        return self._open(name, line, host, self._occupants(choices, line, host))

    def open_record(self, upload: Upload, choices: list[Json]) -> Table:
        """Open a table with a record's moves. Unless the match is over, `choices` seat it."""
        record, host = upload.record, new_token()
        if upload.is_over:
            occupants = [Occupant(name) for name in upload.names]
        else:
            occupants = self._occupants(choices, upload.line, host)
            upload.check(choices)
        forfeit = None
        if record.forfeit is not None:
            forfeit = attrs.evolve(record, reason=record.reason[:MAX_REASON_LENGTH]).to_json()
        return self._open(record.game, upload.line, host, occupants, record.seed, forfeit)

    def rematch(self, table: Table, token: str) -> str:
        """Return the id of a new match between the same players. All of them get the same match."""
        with table.lock:
            table.check_access(token)
            sheet = table.sheet
            if not table.can_play_again():
                raise Forbidden("This match can't be played again. Start a new one.")
            earlier = self.store.find(sheet.rematch)
            if earlier is not None and not earlier.sheet.is_over and earlier.sheet.admits(token):
                return sheet.rematch
            occupants = [attrs.evolve(occupant) for occupant in sheet.occupants]
        new_table = self._open(sheet.game, Line(table.game), sheet.host, occupants)
        with table.lock:
            sheet.rematch = new_table.id
            table.changed()
        return new_table.id

    def _occupants(self, choices: list[Json], line: Line, host: str) -> list[Occupant]:
        if len(choices) != line.game.seats:
            raise TurnkitError(f"The game has {line.game.seats} seats. Choose a player for each.")
        return [self._occupant(choice, host) for choice in choices]

    def _occupant(self, choice: Json, host: str) -> Occupant:
        if choice.get("kind") == "person":
            return Occupant(PERSON, token=host)
        if choice.get("kind") == "guest":
            return Occupant(PERSON, invitation=new_token())
        bot = {"name": choice.get("bot"), "options": choice.get("options", {})}
        name, _ = self.catalogue.player(bot["name"], bot["options"])
        return Occupant(name, bot)

    def _open(
        self,
        name: str,
        line: Line,
        host: str,
        occupants: list[Occupant],
        seed: int | None = None,
        forfeit: Json | None = None,
    ) -> Table:
        # Whoever knows the seed knows the dice to come. So with a guest, it is new and secret.
        has_guest = any(not each.is_bot and each.token != host for each in occupants)
        is_running = forfeit is None and not has_ended(line)
        if seed is None or (has_guest and is_running):
            seed = turnkit.new_seed(secret=line.is_hidden or has_guest)
        options = self.catalogue.plugins.options_of(line.game)
        sheet = Sheet(name, options, seed, host, occupants, forfeit=forfeit)
        table = self._kept(
            Table(secrets.token_urlsafe(9), sheet, line, self._bots(sheet), self._house)
        )
        table.changed()
        return table

    def _bots(self, sheet: Sheet) -> dict[int, Any]:
        """Return what to load for each seat that has a bot. A finished match can do without."""
        bots = {}
        for seat, occupant in enumerate(sheet.occupants):
            if occupant.bot is not None:
                try:
                    _, bots[seat] = self.catalogue.player(
                        occupant.bot["name"], occupant.bot["options"]
                    )
                except TurnkitError:
                    if not sheet.is_over:
                        raise
        return bots

    # Stored matches

    def find(self, table_id: str) -> Table:
        """Return a match's table. If it is not in memory or is out of date, the store's is used."""
        if self.is_closed:
            raise MachineError(
                "The server has stopped. The match goes on when it is started again."
            )
        table = self._tables.get(table_id)
        if table is not None:
            with table.lock:
                if not table.is_closed and table.version == self.store.version_of(table_id):
                    return table
            self._drop(table)
        restored = self._restored(table_id)
        if table is not None:
            restored.problem = table.problem  # It may say why a move could not be stored.
        return self._kept(restored)

    def delete(self, table_id: str, token: str) -> None:
        """Take a browser out of a match, and erase the match if nobody else is in it."""
        if not self._stored(table_id).sheet.admits(token):
            raise Forbidden("This match is somebody else's.")
        table = self._tables.get(table_id)
        with table.lock if table else contextlib.nullcontext():  # No bot may move meanwhile.
            sheet, version, _ = self._stored(table_id)
            sheet.remove(token)
            if sheet.is_abandoned:
                self.store.delete(table_id)
            else:
                self.store.save(table_id, version, sheet, kept=None)
        if table:
            self._drop(table)

    def _stored(self, table_id: str) -> Stored:
        stored = self.store.find(table_id)
        if stored is None:
            raise Missing(
                f"There is no such match here. It was deleted, or ended over {KEPT_DAYS} days ago, "
                "or the server was started with another --db."
            )
        return stored

    def _restored(self, table_id: str) -> Table:
        sheet, version, _ = self._stored(table_id)
        try:
            line = Line(self.catalogue.stored_game(sheet.game, sheet.options))
            bots = self._bots(sheet)
            for name, player in self.store.moves_of(table_id):
                line.add(name, player)
        except IllegalMove:  # The message would name the move, which may be a card.
            raise TurnkitError(
                f"This match is kept, but its moves no longer fit the rules of {sheet.game}. "
                "To go on, start the server with the rules as they were."
            ) from None
        except TurnkitError as error:
            raise TurnkitError(
                f"This match is kept, but it can't be opened now. {error}"
            ) from error
        table = Table(table_id, sheet, line, bots, self._house)
        table.mark_as_stored(version)
        return table

    # The tables in memory

    def sweep(self) -> None:
        """Put away the idle tables and processes, and delete the matches that ended long ago."""
        deadline = time.monotonic() - IDLE_SECONDS
        for table in list(self._tables.values()):
            if table.touched < deadline:
                self._drop(table)
        self.workers.sweep()
        with contextlib.suppress(TurnkitError):  # It is tried again at the next sweep.
            self.store.delete_old()

    def close(self) -> None:
        self.is_closed = True
        for table in list(self._tables.values()):
            self._drop(table)
        self.workers.close()

    def _kept(self, table: Table) -> Table:
        """Keep a table in memory and return it; or return the one that another thread has made."""
        if len(self._tables) >= MAX_TABLES:
            unwatched = [each for each in list(self._tables.values()) if not each.listeners]
            if not unwatched:
                raise LimitReached(f"{MAX_TABLES} matches are open here, the limit. Try later.")
            self._drop(min(unwatched, key=lambda each: each.touched))
        with self._lock:
            return self._tables.setdefault(table.id, table)

    def _drop(self, table: Table) -> None:
        """Take a table out of memory, and end its processes."""
        table.close()
        with self._lock:
            if self._tables.get(table.id) is table:
                self.workers.stop_table(table.id)
                del self._tables[table.id]
