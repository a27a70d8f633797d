"""A table: one match, with who sits where, and a thread that moves for the bots and for chance.

A browser proves who it is with a token, which is a random text. The browser that opens a table
gets the owner's token. A guest exchanges an invitation for a token of its own.
"""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

import attrs

import turnkit
from turnkit import CHANCE, Fault, Plugins, Record, RuleError, TurnkitError
from turnkit.drawing import Artist
from turnkit_web.errors import Forbidden
from turnkit_web.line import Line
from turnkit_web.records import has_ended, record_of
from turnkit_web.workers import Workers

DEFAULT_PACE = 0.8
UNWATCHED_SECONDS = 90
"""Bots stop moving when no browser has asked about the match for so long."""
MAX_CAUSE_LENGTH = 300


def new_token() -> str:
    return secrets.token_urlsafe(16)


@attrs.define
class Occupant:
    """Whoever sits in one seat: a bot, or a person at a browser."""

    name: str
    bot: Any = None
    """What to load, if this is a bot."""
    token: str = ""
    """The token of the browser that moves for this seat."""
    invitation: str = ""
    """A secret that can be exchanged, once, for the seat."""

    @property
    def is_bot(self) -> bool:
        return self.bot is not None


class Table:
    """One match. The threads that use it hold `lock` while they read or change it."""

    def __init__(
        self,
        name: str,
        line: Line,
        occupants: list[Occupant],
        owner: str,
        plugins: Plugins,
        workers: Workers,
    ) -> None:
        self.id = secrets.token_urlsafe(9)
        self.name = name
        """The game's name."""
        self.owner = owner
        """The token of the browser that opened the table."""
        self.game = line.game
        self.line = line
        self.occupants = occupants
        self.plugins = plugins
        self.workers = workers
        self.artist = Artist(line.game, plugins)
        self.seed = turnkit.new_seed(secret=line.is_hidden)
        self.result: Record | None = None
        """The record, once the match is over."""
        self.pace = DEFAULT_PACE
        """The least number of seconds that an automatic move takes."""
        self.is_paused = False
        self.problem = ""
        """The error that has paused the match, if any."""
        self.script: list[str] = []
        """The remaining moves of a puzzle's solution, while it is being shown."""
        self.lock = threading.Condition(threading.RLock())
        self.listeners: set[Callable[[], object]] = set()
        """The functions to call after each change. They wake the requests that wait for one."""
        self.touched = time.monotonic()
        """When a browser last asked about the match."""
        self._driver: threading.Thread | None = None
        """The thread that makes the automatic moves. Any other such thread has been dismissed."""

    # Who may do what

    def seats_of(self, token: str) -> list[int]:
        """Return the seats that a browser moves for, or raise `Forbidden` for a stranger."""
        seats = [seat for seat, occupant in enumerate(self.occupants) if occupant.token == token]
        if not token or (not seats and token != self.owner):
            raise Forbidden("This match is somebody else's. Ask for a link, or start your own.")
        return seats

    def check_access(self, token: str) -> None:
        """Raise `Forbidden` unless the browser owns the table or sits at it."""
        self.seats_of(token)

    def has_everyone(self, token: str) -> bool:
        """Return whether all the people in this match are at that browser."""
        return all(occupant.is_bot or occupant.token == token for occupant in self.occupants)

    def may_get_help(self, token: str) -> bool:
        """Return whether a browser gets hints. It doesn't while it plays another browser."""
        return bool(self.result) or not self.seats_of(token) or self.has_everyone(token)

    def has_secrets(self) -> bool:
        """Return whether the game is hidden, a person plays in it, and the match is not over."""
        only_bots_play = all(occupant.is_bot for occupant in self.occupants)
        return self.line.is_hidden and not self.result and not only_bots_play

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

    def join(self, invitation: str) -> str:
        """Exchange an invitation for its seat, and return the seat's token."""
        with self.lock:
            for occupant in self.occupants:
                if invitation and occupant.invitation == invitation:
                    occupant.invitation = ""
                    occupant.token = new_token()
                    self.changed()
                    return occupant.token
        raise Forbidden("This link has been used already. Each seat's link works once.")

    def move(self, token: str, name: str) -> None:
        with self.lock:
            if self.result or self.script or self.line.turn not in self.seats_of(token):
                raise Forbidden("It is not your turn.")
            self.line.add(name)
            self.is_paused = False
            self.changed()

    def undo(self, token: str) -> None:
        """Take back the last move that a person made, and all the moves after it."""
        with self.lock:
            kept = self.undo_point(token)
            if kept is None:
                raise Forbidden("There is no move that you may take back.")
            self._halt()
            self.line = Line(self.game, self.line.names[:kept])
            self.result = None
            self.problem = ""
            self.changed()

    def control(self, *, is_paused: bool, pace: float, script: Sequence[str] = ()) -> None:
        """Pause or go on, set the pace, or begin to play the moves of a `script`."""
        with self.lock:
            if is_paused or script:
                self._halt()
                self.script = list(script)
            self.is_paused = is_paused
            self.pace = pace
            self.problem = ""
            self.changed()

    def changed(self) -> None:
        """Follow up a change: end the match if it is over, and tell the listeners."""
        with self.lock:
            if has_ended(self.line) and not self.result:
                self.result = self.record()
            self.touch()
            self._tell_listeners()

    def touch(self) -> None:
        """Note that somebody is watching, and start the driver if an automatic move is due."""
        with self.lock:
            self.touched = time.monotonic()
            if self._driver is None and self._is_automatic_move_due():
                self._driver = threading.Thread(target=self._drive, daemon=True)
                self._driver.start()

    def record(self, fault: Fault | None = None) -> Record:
        """Return the record of the match so far. With a `fault`, the seat to move forfeits."""
        names = [occupant.name for occupant in self.occupants]
        record = record_of(self.line, names, self.seed, self.plugins, fault)
        return attrs.evolve(record, game=self.name)

    def explained(self, error: Exception) -> str:
        """Return a message for the page about an error."""
        if isinstance(error, TurnkitError) and not isinstance(error, RuleError):
            return str(error)
        cause = type(error).__name__
        if not self.line.is_hidden:  # In a hidden game, the error's text may show the whole state.
            cause += f": {error}"
        return f"The rules failed ({cause[:MAX_CAUSE_LENGTH]}). 'engine check' shows where."

    # The automatic moves: those of chance, of bots, and of a script

    def is_automatic_turn(self) -> bool:
        """Return whether the next move is one that no person makes."""
        turn = self.line.turn
        if self.result or turn is None:
            return False
        return turn == CHANCE or bool(self.script) or self.occupants[turn].is_bot

    def _is_automatic_move_due(self) -> bool:
        return self.is_automatic_turn() and not self.is_paused

    def _halt(self) -> None:
        """Dismiss the driver and stop a bot that is thinking. Any late answer is ignored."""
        with self.lock:
            self._driver = None
            self.script = []
            self.workers.stop_client(self.id, self.line.turn)
            self.lock.notify_all()

    def _is_dismissed(self) -> bool:
        """Return whether the calling thread is no longer the driver."""
        return self._driver is not threading.current_thread()

    def _drive(self) -> None:
        """Make automatic moves, until a person must move or nobody watches."""
        while True:
            began = time.monotonic()
            with self.lock:
                if self._is_dismissed():
                    return
                if not self._is_automatic_move_due() or began - self.touched > UNWATCHED_SECONDS:
                    self._driver = None
                    return
                line, seat = self.line, self.line.turn

            answer: str | Exception
            try:
                answer = self._choose(line)  # The lock is free meanwhile, so pages get answers.
            except Exception as error:
                answer = error

            with self.lock:
                seconds_left = max(0, began + self._seconds_for(seat) - time.monotonic())
                if self.lock.wait_for(self._is_dismissed, seconds_left):
                    return
                touched = self.touched
                self._accept(answer)
                self.touched = touched  # The driver's own moves are no sign that anybody watches.

    def _seconds_for(self, seat: int | None) -> float:
        """Return how long an automatic move of this seat should seem to take."""
        if seat != CHANCE:
            return self.pace
        if self.line.is_hidden:  # A pause for each unseen move would tell how many there were.
            return 0
        return self.pace / 2

    def _choose(self, line: Line) -> str:
        """Return the name of the next automatic move."""
        seat = line.turn
        if seat == CHANCE or seat is None:
            rng = turnkit.stream(self.seed, "chance", line.chance_number)
            move = turnkit.random_move(self.game, line.state, rng)
            return str(self.game.format_move(line.state, move))
        if self.script:
            return self.script.pop(0)
        return self._ask_bot(line, seat)

    def _ask_bot(self, line: Line, seat: int) -> str:
        rng = turnkit.stream(self.seed, "bot", seat, len(line.plies))
        bot_seed = rng.getrandbits(64)
        with self.workers.process(self.id, seat, self.game, self.occupants[seat].bot) as process:
            if not line.is_hidden:
                return process.move(line.state, seat, bot_seed, lambda: line.names)
            probabilities = process.odds(line.seen(), bot_seed)
        return rng.choices(list(probabilities), list(probabilities.values()))[0]

    def _accept(self, answer: str | Exception) -> None:
        """Play an automatic move. A bot's fault is a forfeit, and any other error pauses."""
        try:
            if isinstance(answer, Fault):
                self.result = self.record(answer)
            elif isinstance(answer, Exception):
                raise answer
            else:
                self.line.add(answer)
            self.changed()
        except Exception as error:
            self.is_paused = True
            self.problem = self.explained(error)
            self._tell_listeners()

    def _tell_listeners(self) -> None:
        for listener in list(self.listeners):
            listener()
