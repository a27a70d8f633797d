"""The questions that take long: the server checks each, and passes it on to a worker.

The page asks the same question again and again, and each time gets the answer as it then stands.
Each tab has a worker of its own, and a new question there stops the work on the one before.
"""

import contextlib
import json
import threading
from collections.abc import Iterator
from typing import Any

from cachetools import LRUCache

import turnkit
from turnkit import Fault, LimitReached, TurnkitError
from turnkit_web import analysis
from turnkit_web.calls import Call, Json, read_value
from turnkit_web.errors import Forbidden

MAX_AT_ONCE = 16
REMEMBERED_ANSWERS = 200
STEP_SECONDS = 3_600
"""The work is limited by counting positions. This only ends a step whose rules are stuck."""
MAX_TAB_NAME = 40

_DESK = analysis.Desk()
"""This object is never used here. Each worker gets a copy of it."""


class Questions:
    """The questions of one server."""

    def __init__(self) -> None:
        self._slots = threading.BoundedSemaphore(MAX_AT_ONCE)
        self._finished: LRUCache[tuple[str, str], Json] = LRUCache(REMEMBERED_ANSWERS)
        self._lock = threading.Lock()

    def values(self, call: Call) -> Json:
        """Return what each move is worth in a line. While there are secrets, it is the match's."""
        table = call.table
        with table.lock:
            if not table.may_get_help(call.token):
                raise Forbidden("Against another person, analysis waits until the match is over.")
            if table.has_secrets():
                own_seats = table.seats_of(call.token)
                line, seats = table.line, [each for each in table.choosers() if each in own_seats]
            else:
                line = call.trial_line()
                seats = line.choosers()
            if not seats:
                raise TurnkitError("There is no move to choose here.")
            question = (
                ["probabilities", line.names, seats[0]]
                if line.is_hidden
                else ["values", line.names]
            )
        return self._ask(call, question)

    def solve(self, call: Call) -> Json:
        """Look for a puzzle's solution, and then play it at the table's pace."""
        table = call.table
        with table.lock:
            is_puzzle = turnkit.traits(table.game).is_puzzle
            if not table.seats_of(call.token) or not is_puzzle or table.result:
                raise Forbidden("There is nothing to solve here.")
            played = table.line.names
        answer = self._ask(call, ["solution", played])
        with table.lock:
            is_unchanged = table.line.names == played and not (table.script or table.is_closed)
            if "moves" in answer and is_unchanged:
                table.play_out(answer["moves"])
        return answer

    def shortest(self, call: Call) -> Json:
        """Return whether a puzzle was solved in the best way."""
        table = call.table
        with table.lock:
            table.check_access(call.token)
            if not table.is_solved_puzzle():
                raise Forbidden("No puzzle has been solved here.")
            played = table.line.names
        return self._ask(call, ["shortest", played])

    def review(self, call: Call) -> Json:
        """Return the review of a finished match."""
        table = call.table
        with table.lock:
            own_seats = table.seats_of(call.token)
            if not table.result:
                raise Forbidden("A match is reviewed once it is over.")
            record = json.dumps(table.result.to_json())
        seat = own_seats[0] if own_seats else 0
        return self._ask(call, ["review", record, seat]) | {"seat": seat}

    def stop(self, call: Call) -> Json:
        """Stop the work for one tab."""
        call.table.check_access(call.token)
        call.table.workers.stop_client(call.table.id, _client_of(call))
        return {}

    @contextlib.contextmanager
    def slot(self) -> Iterator[None]:
        """Hold one of the places for long work, for the length of a `with` block."""
        if not self._slots.acquire(blocking=False):
            raise LimitReached("The server is busy with other analyses. Try again in a moment.")
        try:
            yield
        finally:
            self._slots.release()

    def _ask(self, call: Call, question: list[Any]) -> Json:
        """Return the answer as it stands, after one more step of work."""
        table = call.table
        text = json.dumps(question)
        with self._lock:
            if (table.id, text) in self._finished:
                return self._finished[table.id, text]
        lending = table.workers.process(
            table.id, _client_of(call), table.game, _DESK, as_player=False
        )
        try:
            with self.slot(), lending as worker:
                worker.grace = STEP_SECONDS
                answer: Json = json.loads(worker.call((text,), through=analysis.ask))
        except Fault as fault:
            if table.line.is_hidden:  # The fault's text may show a secret.
                raise TurnkitError("The analysis failed. 'engine check' may show why.") from fault
            raise TurnkitError(f"The analysis failed: {fault}") from fault
        if answer["isDone"]:
            with self._lock:
                self._finished[table.id, text] = answer
        return answer


def _client_of(call: Call) -> tuple[str, str]:
    return call.token, read_value(call.body, "tab", str)[:MAX_TAB_NAME]
