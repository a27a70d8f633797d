"""Checks the JSON data of a saved match, and makes a `Record` of it."""

from typing import Any, get_args

import attrs

from turnkit._api.events import FORMAT, SEALED_FORMAT, Cause, Ending, Record, Stint
from turnkit._api.game import seat_name
from turnkit._base.errors import TurnkitError

NO_RECORD = "it is not a match record. Use a file that --save wrote."
_LARGEST_PAYOFF = 1e308


@attrs.frozen
class _Shape:
    """What a field must hold. To Python `True` is a number, but here it is not."""

    description: str
    kind: type
    item_kinds: tuple[type, ...] = ()

    def fits(self, value: Any) -> bool:
        if isinstance(value, list) and self.item_kinds:
            return all(type(item) in self.item_kinds for item in value)
        return isinstance(value, self.kind) and not isinstance(value, bool)


_SHAPES = {
    "format": _Shape("a number", int),
    "sealed": _Shape("text", str),
    "game": _Shape("a name", str),
    "options": _Shape("an object", dict),
    "players": _Shape("a list of names", list, (str,)),
    "people": _Shape("a list of seats", list),
    "seed": _Shape("a whole number", int),
    "moves": _Shape("a list of names", list, (str, int)),
    "payoffs": _Shape("a list of numbers", list, (int, float)),
    "reason": _Shape("text", str),
    "earlier": _Shape("a list of objects", list, (dict,)),
    "until": _Shape("a whole number", int),
}


def record_from_json(data: Any) -> Record:
    """Return the record that `Record.to_json` made this data of, or say what is wrong with it."""
    if not isinstance(data, dict) or "format" not in data:
        raise TurnkitError(NO_RECORD)
    data = _unsealed(data)
    people = _optional(data, "people", [])
    players = tuple(_required(data, "players"))
    payoffs = _payoffs(data, len(players))
    seats = [seat_name(seat) for seat in range(len(players))]
    record = Record(
        game=_required(data, "game"),
        options=_optional(data, "options", {}),
        players=players,
        seed=_required(data, "seed"),
        moves=tuple(str(move) for move in _required(data, "moves")),
        payoffs=payoffs,
        ending=_ending(data, payoffs),
        reason=_optional(data, "reason", ""),
        forfeit=seats.index(data["forfeit"]) if data.get("forfeit") in seats else None,
        people=tuple(seat for seat, name in enumerate(seats) if name in people),
        earlier=tuple(_stint(each, len(players)) for each in _optional(data, "earlier", [])),
    )
    return attrs.evolve(record, cause=_cause(record, data.get("cause")))


def _required(data: dict[str, Any], key: str) -> Any:
    shape = _SHAPES[key]
    if not shape.fits(data.get(key)):
        raise TurnkitError(
            f"its '{key}' should be {shape.description}. Fix it, or use an unedited file."
        )
    return data[key]


def _optional(data: dict[str, Any], key: str, default: Any) -> Any:
    return default if data.get(key) is None else _required(data, key)


def _unsealed(data: dict[str, Any]) -> dict[str, Any]:
    """Return the data with any sealed fields opened. Raises an error for an unknown format."""
    version = _required(data, "format")
    if version == FORMAT:
        return data
    if version != SEALED_FORMAT or "sealed" not in data:
        fix = "Upgrade Turnkit to open it." if version > FORMAT else "No such format exists."
        raise TurnkitError(
            f"it has format {version}, and this Turnkit reads {FORMAT}, or {SEALED_FORMAT} with "
            f"sealed moves. {fix}"
        )
    from turnkit._base.sealing import unseal  # Most runs never need it.

    try:
        return data | unseal(_required(data, "sealed"))
    except (ValueError, TypeError):
        raise TurnkitError("its sealed moves have been changed. Use an unedited file.") from None


def _payoffs(data: dict[str, Any], seats: int) -> tuple[float, ...] | None:
    payoffs = _optional(data, "payoffs", None)
    if payoffs is None:
        return None
    are_finite = all(abs(payoff) < _LARGEST_PAYOFF for payoff in payoffs)
    if not (payoffs and len(payoffs) == seats and are_finite):
        raise TurnkitError("its 'payoffs' should be one finite number for each player.")
    return tuple(float(payoff) for payoff in payoffs)


def _stint(data: dict[str, Any], seats: int) -> Stint:
    players = data.get("players")
    are_names = isinstance(players, list) and all(isinstance(each, str | None) for each in players)
    if not (are_names and len(data["players"]) == seats):
        raise TurnkitError("its 'earlier' should list a name or null for each seat.")
    return Stint(_required(data, "until"), tuple(data["players"]))


def _ending(data: dict[str, Any], payoffs: tuple[float, ...] | None) -> Ending:
    """Return the ending that is stored, or else the one that the payoffs imply."""
    if data.get("ending") in get_args(Ending):
        ending: Ending = data["ending"]
        return ending
    return "unfinished" if payoffs is None else "finished"


def _cause(record: Record, stored: Any) -> Cause | None:
    """Return why a seat forfeited. A record of release 0.1 tells that only in its `reason`."""
    if record.forfeit is None:
        return None
    if isinstance(stored, dict):
        return Cause(str(stored.get("kind")), str(stored.get("message")))
    _, _, message = record.reason.partition(f"({record.players[record.forfeit]}) forfeits: ")
    return Cause("unknown", message or record.reason)
