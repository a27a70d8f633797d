"""One match: who sits where, its moves, and a thread that moves for bots and chance."""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

import attrs

import turnkit
from turnkit import CHANCE, Chooser, Fault, HiddenPlayer, Plugins, Record, Seat, TurnkitError
from turnkit.drawing import Artist
from turnkit_web.line import Line
from turnkit_web.workers import Workers

MAX_MOVES = 5_000
UNWATCHED_SECONDS = 90
"""Bots stop moving when no browser has asked for so long."""


class Forbidden(TurnkitError):
    """This browser may not do that."""


def new_token() -> str:
    return secrets.token_urlsafe(16)


@attrs.define
class Occupant:
    name: str
    bot: Any = None
    token: str = ""
    """Of the browser that moves for this seat."""
    invitation: str = ""
    """It can be exchanged, once, for the seat."""


class Table:
    def __init__(
        self,
        name: str,
        line: Line,
        occupants: list[Occupant],
        owner: str,
        plugins: Plugins,
        workers: Workers,
    ) -> None:
        self.id, self.name, self.owner = secrets.token_urlsafe(9), name, owner
        self.game, self.line, self.occupants = line.game, line, occupants
        self.plugins, self.workers, self.artist = plugins, workers, Artist(line.game, plugins)
        self.seed = turnkit.new_seed(secret=bool(line.memories))
        self.result: Record | None = None
        self.pace, self.is_paused, self.problem = 0.8, False, ""
        self.script: list[str] = []
        """A puzzle's solution, while it is being shown."""
        self.lock = threading.Condition(threading.RLock())
        self.listeners: set[Callable[[], object]] = set()
        self.touched = time.monotonic()
        self._driver: threading.Thread | None = None

    def seats_of(self, token: str) -> list[int]:
        seats = [seat for seat, occupant in enumerate(self.occupants) if occupant.token == token]
        if not (token and (seats or token == self.owner)):
            raise Forbidden("This match is somebody else's. Ask for a link, or start your own.")
        return seats

    def has_everyone(self, token: str) -> bool:
        """Are all the people in this match at that browser?"""
        return all(
            occupant.bot is not None or occupant.token == token for occupant in self.occupants
        )

    def may_get_help(self, token: str) -> bool:
        """Not while it plays somebody at another browser."""
        return bool(self.result) or not self.seats_of(token) or self.has_everyone(token)

    def join(self, invitation: str) -> str:
        with self.lock:
            for occupant in self.occupants:
                if invitation and occupant.invitation == invitation:
                    occupant.invitation, occupant.token = "", new_token()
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
        """Back to before the last move of a person's."""
        with self.lock:
            if (back := self.undo_point(token)) is None:
                raise Forbidden("There is no move that you may take back.")
            self.halt()
            self.line, self.result, self.problem = Line(self.game, self.line.names[:back]), None, ""
            self.changed()

    def undo_point(self, token: str) -> int | None:
        if self.line.memories or not self.has_everyone(token):
            return None
        seats, plies = self.seats_of(token), self.line.plies
        return next((i for i in reversed(range(len(plies))) if plies[i].seat in seats), None)

    def control(self, *, is_paused: bool, pace: float, script: Sequence[str] = ()) -> None:
        with self.lock:
            if is_paused or script:
                self.halt()
                self.script = list(script)
            self.is_paused, self.pace, self.problem = is_paused, pace, ""
            self.changed()

    def halt(self) -> None:
        """A bot that is thinking is stopped, and whatever it would have answered is ignored."""
        with self.lock:
            self._driver, self.script = None, []
            self.workers.stop(self.id, lambda job: job == self.line.turn)
            self.lock.notify_all()

    def changed(self) -> None:
        with self.lock:
            if self.line.turn is None or len(self.line.plies) >= MAX_MOVES:
                self.result = self.result or self.record()
            self.touch()
            for listener in list(self.listeners):
                listener()

    def touch(self) -> None:
        with self.lock:
            self.touched = time.monotonic()
            if self._driver is None and self._is_automatic():
                self._driver = threading.Thread(target=self._drive, daemon=True)
                self._driver.start()

    def record(self, fault: Fault | None = None) -> Record:
        """The engine's own referee goes over the moves, so this is a record like any other."""
        players, names = (
            [_StandIn(occupant.name, fault) for occupant in self.occupants],
            self.line.names,
        )
        settings: dict[str, Any] = {"seed": self.seed, "moves": names, "plugins": self.plugins}
        with turnkit.Match(self.game, players, max_moves=MAX_MOVES, **settings) as match:
            if fault or self.line.turn is None or len(names) >= MAX_MOVES:
                match.run()
            return attrs.evolve(match.record, game=self.name)

    def _is_automatic(self) -> bool:
        turn = self.line.turn
        if self.result or self.is_paused or turn is None:
            return False
        return turn == CHANCE or bool(self.script) or self.occupants[turn].bot is not None

    def _drive(self) -> None:
        def is_dismissed() -> bool:
            return self._driver is not threading.current_thread()

        while True:
            began = time.monotonic()
            with self.lock:
                if is_dismissed():
                    return
                if not self._is_automatic() or began - self.touched > UNWATCHED_SECONDS:
                    self._driver = None
                    return
                line, seat = self.line, self.line.turn
            answer = self._choose(line)
            with self.lock:
                # In a hidden game, a pause for each unseen move would tell how many there were.
                pace = 0 if line.memories and seat == CHANCE else self.pace / (1 + (seat == CHANCE))
                if self.lock.wait_for(is_dismissed, max(0, began + pace - time.monotonic())):
                    return
                watched = self.touched
                self._accept(answer)
                self.touched = watched

    def _choose(self, line: Line) -> str | Exception:
        game, state, seat = self.game, line.state, line.turn
        try:
            if seat == CHANCE or seat is None:
                rng = turnkit.stream(self.seed, "chance", line.rolls)
                return str(game.format_move(state, turnkit.random_move(game, state, rng)))
            if self.script:
                return self.script.pop(0)
            rng = turnkit.stream(self.seed, "bot", seat, len(line.plies))
            with self.workers.process(self.id, seat, game, self.occupants[seat].bot) as process:
                if not line.memories:
                    return process.move(state, seat, rng.getrandbits(64), lambda: line.names)
                odds = process.odds(line.seen(), rng.getrandbits(64))
            return rng.choices(list(odds), list(odds.values()))[0]
        except Exception as error:
            return error

    def _accept(self, answer: str | Exception) -> None:
        try:
            if isinstance(answer, Fault):
                self.result = self.record(answer)
            elif isinstance(answer, Exception):
                raise answer
            else:
                self.line.add(answer)
            self.changed()
        except Exception as error:
            self.is_paused, self.problem = True, self.explained(error)
            for listener in list(self.listeners):
                listener()

    def explained(self, error: Exception) -> str:
        """An error in the rules of a hidden game may show the whole state."""
        if isinstance(error, TurnkitError) and not isinstance(error, turnkit.RuleError):
            return str(error)
        cause = type(error).__name__ + ("" if self.line.memories else f": {error}")
        return f"The rules failed ({cause[:300]}). 'engine check' shows where."


class _StandIn(HiddenPlayer):
    def __init__(self, name: str, fault: Fault | None) -> None:
        self.__name__, self._fault = name, fault

    def start(self, seat: Seat) -> Chooser:
        def choose(state: Any) -> Any:
            raise self._fault or turnkit.Quit

        return choose

    start_hidden = start
