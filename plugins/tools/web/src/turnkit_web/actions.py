"""What a browser can do at a table."""

import json
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from turnkit import CHANCE, Fault, LimitReached, Puzzle, TurnkitError
from turnkit_web import analysis, views
from turnkit_web.line import Line
from turnkit_web.table import MAX_MOVES, Forbidden, Table

MAX_PACE = 10
MAX_ANALYSES = 16
_ANALYST = analysis.Analyst()  # It is never used here: each worker gets a copy.
_analysing = threading.BoundedSemaphore(MAX_ANALYSES)


class Asking(NamedTuple):
    table: Table
    token: str
    body: dict[str, Any]

    def view(self) -> Any:
        seat = self.body.get("seat")
        return views.view(self.table, self.token, seat if type(seat) is int else None, None)

    def names(self) -> list[str]:
        names: list[str] = field(self.body, "moves", list, str)
        if len(names) > MAX_MOVES:
            raise LimitReached(f"A line may have at most {MAX_MOVES:,} moves.")
        return names


def field(body: dict[str, Any], name: str, kind: type, items: type = object) -> Any:
    value = body.get(name, kind())
    if not isinstance(value, kind) or (
        kind is list and not all(isinstance(i, items) for i in body.get(name, ()))
    ):
        raise TurnkitError(f"'{name}' is of the wrong kind.")
    return value


def join(asking: Asking) -> Any:
    return {"token": asking.table.join(field(asking.body, "invitation", str))}


def move(asking: Asking) -> Any:
    asking.table.move(asking.token, field(asking.body, "move", str))
    return asking.view()


def undo(asking: Asking) -> Any:
    asking.table.undo(asking.token)
    return asking.view()


def control(asking: Asking) -> Any:
    asking.table.seats_of(asking.token)
    pace = asking.body.get("pace", asking.table.pace)
    if not (isinstance(pace, int | float) and 0 <= pace <= MAX_PACE):
        raise TurnkitError(f"The pace must be from 0 to {MAX_PACE} seconds.")
    asking.table.control(is_paused=field(asking.body, "isPaused", bool), pace=pace)
    return asking.view()


def record(asking: Asking) -> Any:
    """As text, since a browser would round a long seed."""
    table = asking.table
    with table.lock:
        table.seats_of(asking.token)
        if not views.may_see_all(table):
            raise Forbidden("The record holds every secret, so it is given once the match is over.")
        return {"text": json.dumps((table.result or table.record()).to_json()) + "\n"}


def line(asking: Asking) -> Any:
    tried = views.tried(asking.table, asking.token, asking.names())
    frame = views.frame_of(asking.table.artist, tried, len(tried.plies), is_open=True)
    return {"frame": frame, "turn": tried.turn}


def values(asking: Asking) -> Any:
    """Of a line that is being tried; or, while there are secrets, of this seat's own decision."""
    table = asking.table
    with table.lock:
        if not table.may_get_help(asking.token):
            raise Forbidden("Against another person, analysis waits until the match is over.")
        if views.may_see_all(table):
            tried = views.tried(table, asking.token, asking.names())
        elif table.line.turn in table.seats_of(asking.token):
            tried = Line(table.game, table.line.names)
        else:
            raise Forbidden("It is not your turn.")
    if tried.turn in (None, CHANCE):
        return {"caption": "", "values": []}
    job = ("odds", tried.seen(), tried.names) if tried.memories else ("values", tried.names)
    caption, rows = _analyse(asking, *job)
    rows.sort(key=lambda row: -row[2])
    ranked = [
        {"name": name, "text": text, "isBest": rank == rows[0][2]} for name, text, rank in rows
    ]
    return {"caption": caption, "values": ranked}


def solve(asking: Asking) -> Any:
    """Plays a puzzle's solution from here, at the table's pace."""
    table = asking.table
    if not (isinstance(table.game, Puzzle) and table.seats_of(asking.token)) or table.result:
        raise Forbidden("There is nothing to solve here.")
    steps = _analyse(asking, "solution", names := table.line.names)
    if steps is None:
        raise TurnkitError("There is no solution from here.")
    with table.lock:
        if table.line.names == names:
            table.control(is_paused=False, pace=table.pace, script=steps)
    return asking.view()


def _analyse(asking: Asking, *job: Any) -> Any:
    table = asking.table
    if not _analysing.acquire(blocking=False):
        raise LimitReached("The server is busy with other analyses. Try again in a moment.")
    try:
        with table.workers.process(
            table.id, asking.token, table.game, _ANALYST, as_player=False
        ) as worker:
            worker.grace = analysis.SOLUTION_SECONDS
            return worker.call(job, through=analysis.ask)
    except Fault as fault:
        cause = "" if table.line.memories else f": {fault}"
        raise TurnkitError(f"The analysis did not finish{cause}") from fault
    finally:
        _analysing.release()


ACTIONS: dict[str, Callable[[Asking], Any]] = {
    action.__name__: action for action in (join, move, undo, control, record, line, values, solve)
}
