"""The quick actions at a table. Each returns the JSON data of its answer."""

import json
from collections.abc import Callable

import attrs

from turnkit import TurnkitError, new_seed
from turnkit.toolkit import printable
from turnkit_web import views
from turnkit_web.calls import Call, Json, read_value
from turnkit_web.errors import Forbidden
from turnkit_web.wording import side_of

MAX_PACE = 10
TOKEN_LENGTHS = range(20, 101)


def invitation(call: Call) -> Json:
    """Return what an invitation is for. That leaves it unused."""
    table = call.table
    with table.lock:
        seat = table.invited_seat(read_value(call.body, "invitation", str))
        side = printable(side_of(table.narrator, seat))
        rules = table.narrator.rules()
        return {"game": table.sheet.game, "rules": rules, "seat": seat, "side": side}


def join(call: Call) -> Json:
    """Take the seat that an invitation is for. The browser has made up its own token."""
    if len(call.token) not in TOKEN_LENGTHS:
        raise Forbidden("That is no token.")
    call.table.join(read_value(call.body, "invitation", str), call.token)
    return {}


def invite(call: Call) -> Json:
    """Replace the link to a free seat."""
    call.table.invite_again(call.token, read_value(call.body, "guest", int))
    return call.view()


def move(call: Call) -> Json:
    name, step = read_value(call.body, "move", str), read_value(call.body, "step", int)
    call.table.move(call.token, name, step)
    return call.view()


def undo(call: Call) -> Json:
    call.table.undo(call.token)
    return call.view()


def control(call: Call) -> Json:
    """Pause the automatic moves or let them go on, and set their pace."""
    call.table.check_access(call.token)
    pace = call.body.get("pace", call.table.sheet.pace)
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
        if not table.result and not table.has_everyone(call.token):
            so_far = attrs.evolve(so_far, seed=new_seed())  # The real one would foretell the dice.
        return {"text": json.dumps(so_far.to_json()) + "\n"}


def line(call: Call) -> Json:
    """Return the view of a line that is being tried."""
    return views.trial_view(call.table, call.trial_line(), max(0, read_value(call.body, "at", int)))


ACTIONS: dict[str, Callable[[Call], Json]] = {
    action.__name__: action
    for action in (invitation, join, invite, move, undo, control, record, line)
}
