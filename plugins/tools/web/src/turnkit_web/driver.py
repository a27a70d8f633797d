"""The driver: a thread that makes a table's automatic moves, those of chance, bots and a script."""

import threading
import time
from typing import Any, Protocol

import turnkit
from turnkit import CHANCE, Fault, Process
from turnkit_web.line import Line
from turnkit_web.sheet import SOLVER, Sheet
from turnkit_web.workers import Workers

UNWATCHED_SECONDS = 90
"""Bots stop moving when no browser has asked about the match for so long."""


class Driven(Protocol):
    """What the driver needs of a `Table`, which describes each of these."""

    id: str
    sheet: Sheet
    line: Line
    bots: dict[int, Any]
    workers: Workers
    script: list[str]
    problem: str
    touched: float
    is_closed: bool
    lock: threading.Condition

    @property
    def has_only_bots(self) -> bool: ...
    def is_automatic_turn(self) -> bool: ...
    def forfeit(self, fault: Fault) -> None: ...
    def changed(self) -> None: ...
    def explained(self, error: Exception) -> str: ...
    def tell_listeners(self) -> None: ...


class Driver:
    """The automatic moves of one table. Hold the table's lock to call its public methods."""

    def __init__(self, table: Driven) -> None:
        self._table = table
        self._thread: threading.Thread | None = None
        """The thread that makes the moves. Any other such thread has been dismissed."""

    def start_if_needed(self) -> None:
        if self._thread is None and self._is_move_due():
            self._thread = threading.Thread(target=self._drive, daemon=True)
            self._thread.start()

    def dismiss(self) -> None:
        """Dismiss the thread, and stop a bot that is thinking. Any late answer is ignored."""
        table = self._table
        if self._thread is not None:
            self._thread = None
            table.workers.stop_client(table.id, table.line.turn)
            table.lock.notify_all()

    def _is_move_due(self) -> bool:
        table = self._table
        is_halted = table.is_closed or table.sheet.is_paused or table.problem
        return not is_halted and table.is_automatic_turn()

    def _is_dismissed(self) -> bool:
        """Return whether the calling thread is no longer the driver's."""
        return self._thread is not threading.current_thread()

    def _drive(self) -> None:
        """Make automatic moves, until a person must move or nobody watches."""
        table = self._table
        while True:
            began = time.monotonic()
            with table.lock:
                if self._is_dismissed():
                    return
                if not self._is_move_due() or began - table.touched > UNWATCHED_SECONDS:
                    self._thread = None
                    return
                line, seat, script = table.line, table.line.turn, table.script

            answer: str | Exception
            try:
                # The lock is free meanwhile, so pages get their answers.
                answer = script[0] if script else self._choose(line)
            except Exception as error:
                answer = error

            with table.lock:
                seconds_left = max(0, began + self._seconds_for(seat) - time.monotonic())
                if table.lock.wait_for(self._is_dismissed, seconds_left):
                    return
                touched = table.touched
                self._accept(answer)
                table.touched = touched  # The driver's own moves are no sign that anybody watches.

    def _seconds_for(self, seat: int | None) -> float:
        """Return how long an automatic move of this seat should seem to take."""
        pace = self._table.sheet.pace
        if seat != CHANCE:
            return pace
        if (
            self._table.line.is_hidden
        ):  # A pause for each unseen move would tell how many there are.
            return 0
        return pace / 2

    def _choose(self, line: Line) -> str:
        """Return the name of the next move of chance or of a bot."""
        table, seat = self._table, line.turn
        if seat == CHANCE or seat is None:
            rng = turnkit.stream(table.sheet.seed, "chance", line.chance_number)
            move = turnkit.random_move(line.game, line.state, rng)
            return str(line.game.format_move(line.state, move))
        # Bots that play each other give way to the people who are waiting for something.
        with table.workers.process(
            table.id, seat, line.game, table.bots[seat], in_background=table.has_only_bots
        ) as process:
            return ask_bot(process, line, seat, table.sheet.seed)

    def _accept(self, answer: str | Exception) -> None:
        """Play an automatic move. A bot's fault is a forfeit, and any other error halts play."""
        table = self._table
        try:
            if isinstance(answer, Fault):
                table.forfeit(answer)
            elif isinstance(answer, Exception):
                raise answer
            elif table.script:
                table.line.add(table.script.pop(0), SOLVER)
            else:
                seat = table.line.turn
                player = table.sheet.occupants[seat].name if seat in table.bots else None
                table.line.add(answer, player)
            table.changed()
        except Exception as error:
            table.problem = table.explained(error)
            table.tell_listeners()


def ask_bot(process: Process, line: Line, seat: int, seed: int) -> str:
    """Return the name of the move that a bot makes at the end of a line."""
    rng = turnkit.stream(seed, "bot", seat, len(line.plies))
    bot_seed = rng.getrandbits(64)
    if not line.is_hidden:
        return process.move(line.state, seat, bot_seed, lambda: line.names)
    probabilities = process.odds(line.seen(seat), bot_seed)
    return rng.choices(list(probabilities), list(probabilities.values()))[0]
