"""A table: one match as the server holds it, and what people may do there.

Every change goes through `Table.changed`, which stores it before any browser hears of it.
"""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

import attrs

import turnkit
from turnkit import CHANCE, Fault, IllegalMove, Plugins, Puzzle, Record, RuleError, TurnkitError
from turnkit.drawing import Artist
from turnkit.toolkit import Narrator
from turnkit_web.driver import Driver
from turnkit_web.errors import Forbidden
from turnkit_web.line import Line
from turnkit_web.records import has_ended, record_of
from turnkit_web.sheet import PERSON, SOLVER, Sheet, new_token
from turnkit_web.store import Store
from turnkit_web.workers import Workers

MAX_CAUSE_LENGTH = 300


@attrs.frozen
class House:
    """What all the tables of a server share."""

    plugins: Plugins
    workers: Workers
    store: Store


class Table:
    """One match. The threads that use it hold `lock` while they read or change it."""

    def __init__(
        self, table_id: str, sheet: Sheet, line: Line, bots: dict[int, Any], house: House
    ) -> None:
        self.id = table_id
        self.sheet = sheet
        self.line = line
        self.bots = bots
        """What to load for each seat that has a bot."""
        self.game = line.game
        self.plugins = house.plugins
        self.workers = house.workers
        self.artist = Artist(line.game, house.plugins)
        self.narrator = Narrator(line.game, house.plugins.warn)
        self.result: Record | None = turnkit.read_record(sheet.forfeit) if sheet.forfeit else None
        """The record, once the match is over."""
        self.problem = ""
        """The error that has halted the match, if any."""
        self.script: list[str] = []
        """The remaining moves of a puzzle's solution, while it is being shown."""
        self.lock = threading.Condition(threading.RLock())
        self.listeners: set[Callable[[], object]] = set()
        """The functions to call after each change. They wake the requests that wait for one."""
        self.touched = time.monotonic()
        """When a browser last asked about the match."""
        self.version = 0
        """The version in the store, of which this is a copy."""
        self.is_closed = False
        """Whether this copy is out of use. The next request makes a new one from the store."""
        self._store = house.store
        self._stored_plies = 0
        self._driver = Driver(self)

    def mark_as_stored(self, version: int) -> None:
        """Note that the table was made from this version in the store."""
        self.version = version
        self._stored_plies = len(self.line.plies)
        self._end_if_over()

    # Who may do what

    def seats_of(self, token: str) -> list[int]:
        """Return the seats that a browser moves for, or raise `Forbidden` for a stranger."""
        if not self.sheet.admits(token):
            raise Forbidden("This match is somebody else's. Ask for a link, or start your own.")
        return self.sheet.seats_of(token)

    def check_access(self, token: str) -> None:
        """Raise `Forbidden` unless the browser hosts the table or sits at it."""
        self.seats_of(token)

    def has_everyone(self, token: str) -> bool:
        """Return whether all the people in this match are at that browser."""
        occupants = self.sheet.occupants
        return all(each.is_bot or each.has_left or each.token == token for each in occupants)

    def may_get_help(self, token: str) -> bool:
        """Return whether a browser gets hints. It doesn't while it plays another browser."""
        return bool(self.result) or not self.seats_of(token) or self.has_everyone(token)

    @property
    def has_only_bots(self) -> bool:
        return all(occupant.is_bot for occupant in self.sheet.occupants)

    def has_secrets(self) -> bool:
        """Return whether the game is hidden, a person plays in it, and the match is not over."""
        return self.line.is_hidden and not self.result and not self.has_only_bots

    def choosers(self) -> list[int]:
        """Return the seats that may choose a move now."""
        if self.result or self.script:
            return []
        return [seat for seat in self.line.choosers() if str(seat) not in self.sheet.held_moves]

    def step_of(self, token: str) -> int:
        """Return a number that changes with each move of this browser, and tells no secret."""
        if not self.line.is_hidden:
            return len(self.line.plies)
        seats = self.seats_of(token)
        held = [seat for seat in seats if str(seat) in self.sheet.held_moves]
        return len(held) + len([ply for ply in self.line.plies if ply.seat in seats])

    def can_play_again(self) -> bool:
        """Return whether the match is over, and all its players are still there."""
        occupants = enumerate(self.sheet.occupants)
        are_present = all(seat in self.bots or occupant.token for seat, occupant in occupants)
        return self.result is not None and are_present

    def undo_point(self, token: str) -> int | None:
        """Return how many moves an undo would leave, or None if the browser may not undo."""
        if self.line.is_hidden or not self.has_everyone(token):
            return None
        seats = self.seats_of(token)
        for index in reversed(range(len(self.line.plies))):
            if self.line.plies[index].seat in seats:
                return index
        return None

    # What browsers do

    def invited_seat(self, invitation: str) -> int:
        """Return the seat that an invitation is for, or raise `Forbidden`."""
        for seat, occupant in enumerate(self.sheet.occupants):
            if invitation and occupant.invitation == invitation:
                return seat
        raise Forbidden(
            "This link no longer works: somebody has used it, or the host has made a new one. "
            "If you used it, open it in the same browser. Otherwise, ask the host for a new link."
        )

    def join(self, invitation: str, token: str) -> None:
        """Give an invitation's seat to the browser that has made up this token."""
        with self.lock:
            if self.sheet.admits(token):  # The answer to its first try was lost.
                return
            occupant = self.sheet.occupants[self.invited_seat(invitation)]
            occupant.invitation = ""
            occupant.token = token
            self.changed()

    def invite_again(self, token: str, seat: int) -> None:
        """Replace the link to a seat that nobody has taken. The old link stops working."""
        with self.lock:
            free_seats = [at for at, each in enumerate(self.sheet.occupants) if each.invitation]
            if token != self.sheet.host or seat not in free_seats:
                raise Forbidden("Only the host can make a new link, and only for a free seat.")
            self.sheet.occupants[seat].invitation = new_token()
            self.changed()

    def move(self, token: str, name: str, step: int) -> None:
        """Make a browser's move, unless it was chosen at an earlier `step`, and so is a repeat."""
        with self.lock:
            own_seats = self.seats_of(token)
            if step != self.step_of(token):
                return
            seat = next((seat for seat in self.choosers() if seat in own_seats), None)
            if seat is None:
                raise Forbidden("It is not your turn.")
            if seat == self.line.turn:
                self.line.add(name, PERSON)
            elif name in self.line.seen(seat).names:
                self.sheet.held_moves[str(seat)] = name
            else:
                raise IllegalMove(f"'{name[:40]}' is not a legal move here.")
            self.sheet.is_paused = False
            self.problem = ""
            self.changed()

    def undo(self, token: str) -> None:
        """Take back the last move that a person made, and all the moves after it."""
        with self.lock:
            kept = self.undo_point(token)
            if kept is None:
                raise Forbidden("There is no move that you may take back.")
            self._halt()
            self.line = self.line.cut_to(kept)
            self._stored_plies = min(self._stored_plies, kept)
            self.result = self.sheet.forfeit = None
            self.sheet.is_paused = False
            self.problem = ""
            self.changed()

    def control(self, *, is_paused: bool, pace: float) -> None:
        """Pause the automatic moves or let them go on, and set their pace."""
        with self.lock:
            if is_paused:
                self._halt()
            self.sheet.is_paused = is_paused and self.is_automatic_turn()
            self.sheet.pace = pace
            self.problem = ""
            self.changed()

    def play_out(self, solution: Sequence[str]) -> None:
        """Begin to play a puzzle's solution, at the table's pace."""
        with self.lock:
            self._halt()
            self.script = list(solution)
            self.sheet.is_paused = False
            self.changed()

    # After a change

    def changed(self) -> None:
        """Follow up a change: end the match if it is over, store it, and tell the listeners."""
        with self.lock:
            try:
                while name := self.sheet.held_moves.pop(str(self.line.turn), None):
                    self.line.add(name, PERSON)
                self._end_if_over()
                self._save()
            except BaseException:
                self.close()  # Nobody may see a change that the store doesn't have.
                raise
            self.touch()
            self.tell_listeners()

    def touch(self) -> None:
        """Note that somebody is watching, and see to it that any automatic move is made."""
        with self.lock:
            self.touched = time.monotonic()
            self._driver.start_if_needed()

    def close(self) -> None:
        """Put this copy of the match out of use. The match stays in the store."""
        with self.lock:
            self.is_closed = True
            self._halt()
            self.tell_listeners()

    def tell_listeners(self) -> None:
        for listener in list(self.listeners):
            listener()

    def is_automatic_turn(self) -> bool:
        """Return whether the next move is one that no person makes."""
        turn = self.line.turn
        if self.result or turn is None:
            return False
        return turn == CHANCE or bool(self.script) or turn in self.bots

    def is_solved_puzzle(self) -> bool:
        return isinstance(self.game, Puzzle) and bool(self.game.is_solved(self.line.state))

    def record(self, fault: Fault | None = None) -> Record:
        """Return the record of the match so far. With a `fault`, the seat to move forfeits."""
        names = [occupant.name for occupant in self.sheet.occupants]
        if has_ended(self.line) and self.line.plies and self.line.plies[-1].player == SOLVER:
            names = [SOLVER]
        record = record_of(self.line, names, self.sheet.seed, self.plugins, fault)
        return attrs.evolve(record, game=self.sheet.game)

    def forfeit(self, fault: Fault) -> None:
        """End the match, because the bot that is to move has failed."""
        self.result = self.record(fault)
        self.sheet.forfeit = self.result.to_json()

    def explained(self, error: Exception) -> str:
        """Return a message for the page about an error."""
        if isinstance(error, TurnkitError) and not isinstance(error, RuleError):
            return str(error)
        cause = type(error).__name__
        if not self.line.is_hidden:  # In a hidden game, the error's text may show the whole state.
            cause += f": {error}"
        return f"The rules failed ({cause[:MAX_CAUSE_LENGTH]}). 'engine check' shows where."

    def _end_if_over(self) -> None:
        if has_ended(self.line) and not self.result:
            self.result = self.record()

    def _save(self) -> None:
        sheet = self.sheet
        sheet.waits_for = self.choosers()
        sheet.is_over = self.result is not None
        sheet.payoffs = list(self.result.payoffs) if self.result and self.result.payoffs else None
        new_moves = [(ply.name, ply.player) for ply in self.line.plies[self._stored_plies :]]
        self.version = self._store.save(self.id, self.version, sheet, self._stored_plies, new_moves)
        self._stored_plies = len(self.line.plies)

    def _halt(self) -> None:
        self.script = []
        self._driver.dismiss()
