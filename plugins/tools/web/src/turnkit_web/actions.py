"""The actions: what a browser can do at a table. Each returns the JSON data of its answer."""

import json
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import turnkit
from turnkit import CHANCE, Fault, LimitReached, TurnkitError
from turnkit_web import analysis, views
from turnkit_web.errors import Forbidden
from turnkit_web.line import Line
from turnkit_web.records import MAX_MOVES
from turnkit_web.table import Table
from turnkit_web.views import Json

MAX_PACE = 10
MAX_ANALYSES = 16

_ANALYST = analysis.Analyst()
"""This object is never used here. Each worker gets a copy of it."""
_analysis_slots = threading.BoundedSemaphore(MAX_ANALYSES)


class Call(NamedTuple):
    """One browser's request at one table."""

    table: Table
    token: str
    body: Json

    def view(self) -> Json:
        """Return the browser's view of the match as it stands."""
        seat = self.body.get("seat")
        return views.view(self.table, self.token, seat if type(seat) is int else None, at=None)

    def trial_line(self) -> Line:
        """Return the line that the browser has sent. It is only being tried, and not played."""
        names = read_list(self.body, "moves", str)
        if len(names) > MAX_MOVES:
            raise LimitReached(f"A line may have at most {MAX_MOVES:,} moves.")
        self.table.check_access(self.token)
        if self.table.has_secrets():
            raise Forbidden("Other lines can be tried once the match is over.")
        return Line(self.table.game, names)


def read_value(body: Json, name: str, kind: type) -> Any:
    """Return a value of this type from a request's body. If it is missing, return an empty one."""
    value = body.get(name, kind())
    if not isinstance(value, kind):
        raise TurnkitError(f"'{name}' is of the wrong kind.")
    return value


def read_list(body: Json, name: str, item_kind: type) -> list[Any]:
    """Return a list from a request's body, whose items must all have one type."""
    items: list[Any] = read_value(body, name, list)
    if not all(isinstance(item, item_kind) for item in items):
        raise TurnkitError(f"'{name}' is of the wrong kind.")
    return items


def join(call: Call) -> Json:
    """Take the seat that an invitation is for."""
    return {"token": call.table.join(read_value(call.body, "invitation", str))}


def move(call: Call) -> Json:
    call.table.move(call.token, read_value(call.body, "move", str))
    return call.view()


def undo(call: Call) -> Json:
    call.table.undo(call.token)
    return call.view()


def control(call: Call) -> Json:
    """Pause the automatic moves or let them go on, and set their pace."""
    call.table.check_access(call.token)
    pace = call.body.get("pace", call.table.pace)
    if not (isinstance(pace, int | float) and 0 <= pace <= MAX_PACE):
        raise TurnkitError(f"The pace must be from 0 to {MAX_PACE} seconds.")
    call.table.control(is_paused=read_value(call.body, "isPaused", bool), pace=pace)
    return call.view()


def record(call: Call) -> Json:
    """Return the match's record. It goes as text, since a browser would round a long seed."""
    table = call.table
    with table.lock:
        table.check_access(call.token)
        if table.has_secrets():
            raise Forbidden("The record holds every secret, so it is given once the match is over.")
        so_far = table.result or table.record()
        return {"text": json.dumps(so_far.to_json()) + "\n"}


def line(call: Call) -> Json:
    """Return the picture at the end of a line that is being tried."""
    trial = call.trial_line()
    frame = views.frame_of(call.table.artist, trial, len(trial.plies), with_moves=True)
    return {"frame": frame, "turn": trial.turn}


def values(call: Call) -> Json:
    """Return what each move is worth, with the best move first."""
    analysed = _line_to_analyse(call)
    if analysed.turn in (None, CHANCE):
        return {"caption": "", "values": []}
    if analysed.is_hidden:
        caption, rows = _ask_analyst(call, "probabilities", analysed.seen(), analysed.names)
    else:
        caption, rows = _ask_analyst(call, "values", analysed.names)
    moves = [analysis.MoveValue(*row) for row in rows]
    moves.sort(key=lambda value: value.rank, reverse=True)
    listed = [
        {"name": value.name, "text": value.text, "isBest": value.rank == moves[0].rank}
        for value in moves
    ]
    return {"caption": caption, "values": listed}


def _line_to_analyse(call: Call) -> Line:
    """Return the line that is being tried. While there are secrets, return the match's own."""
    table = call.table
    with table.lock:
        if not table.may_get_help(call.token):
            raise Forbidden("Against another person, analysis waits until the match is over.")
        if not table.has_secrets():
            return call.trial_line()
        if table.line.turn not in table.seats_of(call.token):
            raise Forbidden("It is not your turn.")
        return Line(table.game, table.line.names)


def solve(call: Call) -> Json:
    """Play a puzzle's solution from the current position, at the table's pace."""
    table = call.table
    if not turnkit.traits(table.game).is_puzzle or not table.seats_of(call.token) or table.result:
        raise Forbidden("There is nothing to solve here.")
    played = table.line.names
    solution = _ask_analyst(call, "solution", played)
    if solution is None:
        raise TurnkitError("There is no solution from here.")
    with table.lock:
        if table.line.names == played:  # The person may have moved during the search.
            table.control(is_paused=False, pace=table.pace, script=solution)
    return call.view()


def _ask_analyst(call: Call, method: str, *arguments: Any) -> Any:
    """Return what a method of `Analyst` returns in this browser's worker."""
    table = call.table
    if not _analysis_slots.acquire(blocking=False):
        raise LimitReached("The server is busy with other analyses. Try again in a moment.")
    try:
        with table.workers.process(
            table.id, call.token, table.game, _ANALYST, as_player=False
        ) as worker:
            worker.grace = analysis.SOLUTION_SECONDS
            return worker.call((method, *arguments), through=analysis.ask)
    except Fault as fault:
        if table.line.is_hidden:  # The fault's text may show a secret.
            raise TurnkitError("The analysis did not finish") from fault
        raise TurnkitError(f"The analysis did not finish: {fault}") from fault
    finally:
        _analysis_slots.release()


ACTIONS: dict[str, Callable[[Call], Json]] = {
    "join": join,
    "move": move,
    "undo": undo,
    "control": control,
    "record": record,
    "line": line,
    "values": values,
    "solve": solve,
}
