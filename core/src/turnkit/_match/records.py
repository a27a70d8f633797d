"""Reads a saved match, and replays it against the rules."""

import json
import math
import os
from collections.abc import Iterator
from typing import Any, get_args

import attrs

from turnkit._api.events import (
    FORMAT,
    SEALED_FORMAT,
    Cause,
    Ended,
    Ending,
    Event,
    Moved,
    Record,
    Started,
)
from turnkit._api.game import Game, seat_name
from turnkit._api.hidden import HiddenGame
from turnkit._api.moves import checked_payoffs, follow, position
from turnkit._api.player import is_player_class
from turnkit._base.errors import IllegalMove, TurnkitError
from turnkit._base.text import command_line, shorten
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins
from turnkit._loading.reading import read_text
from turnkit._loading.specs import parse_spec

MAX_MEGABYTES = 100
_OLD_CAUSES = {
    "illegal-move": ("illegal move",),
    "time": ("it passed the time limit",),
    "memory": ("it needed more than",),
    "crash": ("its process", "it called exit()"),
    "input": ("it asked for input",),
    "output": ("it printed more than",),
    "request": ("it asked to", "asked to undo"),
    "not-loaded": ("it did not load",),
}


def read_record(source: str | os.PathLike[str] | dict[str, Any]) -> Record:
    """The record in a file, or in the data that `Record.to_json` made."""
    if isinstance(source, dict):
        return _from_json(source)
    text = read_text(source, MAX_MEGABYTES)
    try:
        return _from_json(json.loads(text))
    except json.JSONDecodeError as error:
        cut = text.lstrip().startswith("{") and text.count("{") > text.count("}")
        cause = "it is cut short" if cut else f"line {error.lineno} is not JSON ({error.msg})"
        cause = cause if text.strip() else "it is empty"
        cause += ". Use a whole file that --save wrote."
    except (ValueError, RecursionError):
        cause = "it is not a match record. Use a file that --save wrote."
    except TurnkitError as error:
        cause = str(error)
    raise TurnkitError(f"Can't open {source}: {cause}")


def _from_json(data: Any) -> Record:
    if not isinstance(data, dict) or "format" not in data:
        raise TurnkitError("it is not a match record. Use a file that --save wrote.")

    def field(key: str, kind: Any, noun: str, default: Any = ..., items: Any = None) -> Any:
        value = data.get(key)
        if value is None and default is not ...:
            return default
        fits = isinstance(value, kind) and not isinstance(value, bool)
        if not fits or (items and not all(type(item) in items for item in value or ())):
            raise TurnkitError(f"its '{key}' should be {noun}. Fix it, or use an unedited file.")
        return value

    version = field("format", int, "a number")
    is_sealed = version == SEALED_FORMAT and "sealed" in data
    if version != FORMAT and not is_sealed:
        fix = "Upgrade Turnkit to open it." if version > FORMAT else "No such format exists."
        raise TurnkitError(
            f"it has format {version}, and this Turnkit reads {FORMAT}, or {SEALED_FORMAT} with "
            f"sealed moves. {fix}"
        )
    if is_sealed:
        from turnkit._base.sealing import unseal  # Most runs never need it.

        try:
            data = data | unseal(field("sealed", str, "text"))
        except (ValueError, TypeError):
            raise TurnkitError(
                "its sealed moves have been changed. Use an unedited file."
            ) from None
    people = field("people", list, "a list of seats", [])
    players = tuple(field("players", list, "a list of names", items=[str]))
    payoffs = field("payoffs", list, "a list of numbers", None, items=[int, float])
    if payoffs is not None and not (
        0 < len(payoffs) == len(players) and all(abs(payoff) < 1e308 for payoff in payoffs)
    ):
        raise TurnkitError("its 'payoffs' should be one finite number for each player.")
    ending: Any = data.get("ending")
    if ending not in get_args(Ending):
        ending = "unfinished" if payoffs is None else "finished"
    seats = [seat_name(seat) for seat in range(len(players))]
    record = Record(
        game=field("game", str, "a name"),
        options=field("options", dict, "an object", {}),
        players=players,
        seed=field("seed", int, "a whole number"),
        moves=tuple(map(str, field("moves", list, "a list of names", items=[str, int]))),
        payoffs=None if payoffs is None else tuple(map(float, payoffs)),
        ending=ending,
        reason=field("reason", str, "text", ""),
        forfeit=seats.index(data["forfeit"]) if data.get("forfeit") in seats else None,
        people=tuple(number for number, seat in enumerate(seats) if seat in people),
    )
    return attrs.evolve(record, cause=_cause(record, data.get("cause")))


def _cause(record: Record, stored: Any) -> Cause | None:
    if record.forfeit is None:
        return None
    if isinstance(stored, dict):
        return Cause(str(stored.get("kind")), str(stored.get("message")))
    # A record without `cause` has the forfeit only as a sentence, in one of a few wordings.
    message = record.reason.partition(f"({record.players[record.forfeit]}) forfeits: ")[2]
    kinds = (kind for kind, openings in _OLD_CAUSES.items() if message.startswith(openings))
    return Cause(next(kinds, "exception"), message or record.reason)


def game_of(record: Record, plugins: Plugins, spec: str | None = None) -> Game[Any, Any]:
    """The record's game with its options. A game in a file runs only if `spec` names that file."""
    if spec is None and parse_spec(record.game).file:
        raise TurnkitError(
            f"This match's game is in a file, and opening a record never runs a file by itself. "
            f"If you trust it, name it: --game {command_line([shorten(record.game, 200)])}"
        )
    try:
        plugins._loader.game_class(spec or record.game)
    except TurnkitError as error:
        fix = "" if spec else " The record needs the plugin that brings this game; install it."
        raise TurnkitError(f"{error}{fix}") from error
    if spec is None:
        _check_namesakes(record, plugins)
    game = plugins.restore(spec or record.game, record.options)
    if game.seats != len(record.players):
        raise TurnkitError(f"The record has {len(record.players)} players for {game.seats} seats.")
    return game


def with_people(record: Record, game: Any, plugins: Plugins) -> Record:
    """The record with its `people`, and checked without giving a secret away.

    A record that doesn't list them has its players' names, which say who was a person.
    """
    if not isinstance(game, HiddenGame):
        return record
    named = [seat for seat, name in enumerate(record.players) if _is_person(name, plugins)]
    record = attrs.evolve(record, people=record.people or tuple(named))
    if not record.is_secret:
        return record
    try:
        *_, last = replay(record, game, plugins=plugins)
    except IllegalMove:  # The message would name the move, which may be a card.
        raise TurnkitError(
            "This match's moves don't fit these rules, which may have changed."
        ) from None
    assert isinstance(last, Ended)
    return last.record


def _is_person(name: str, plugins: Plugins) -> bool:
    entry = plugins._registry.find("player", name.partition(":")[0])
    return bool(entry and is_player_class(entry.thing) and entry.thing.interactive)


def _check_namesakes(record: Record, plugins: Plugins) -> None:
    """The record's game may since have given way to another, whose rules its moves don't fit."""
    names = [
        e.name for e in plugins._registry.candidates("game") if e.name.startswith(f"{record.game}@")
    ]
    if not names:
        return
    try:
        position(plugins.restore(record.game, record.options), record.moves)
    except TurnkitError as error:
        flags = " or ".join(f"--game {name}" for name in names)
        raise TurnkitError(
            f"{error} If the match was of another plugin's {record.game}, add {flags}."
        ) from error


def replay(
    record: Record, game: GameLike = None, *, plugins: Plugins | None = None
) -> Iterator[Event]:
    """The events of a recorded match, each checked against the rules of `game`, or the record's."""
    plugins = plugins or Plugins()
    game = game_of(record, plugins) if game is None else plugins.game(game)
    state = game.start()
    yield Started(game, state, attrs.evolve(record, moves=()))
    for number, (before, move, state) in enumerate(follow(game, record.moves), 1):
        yield Moved(game, state, game.turn(before), game.format_move(before, move), number, {})
    outcome = game.outcome(state)
    payoffs = None if outcome is None else checked_payoffs(game, outcome)
    if record.payoffs is None and payoffs is not None:  # It was cut off just after its last move.
        record = attrs.evolve(record, payoffs=payoffs, ending="finished", reason="It is over.")
    elif record.ending == "finished" and not _alike(record.payoffs, payoffs):
        raise TurnkitError(
            f"The record gives the payoffs {record.payoffs}, but by the rules its moves lead to "
            f"{payoffs or 'an unfinished position'}. The record or the rules have been changed."
        )
    yield Ended(game, state, record)


def _alike(ours: tuple[float, ...] | None, theirs: tuple[float, ...] | None) -> bool:
    return bool(ours and theirs and all(map(math.isclose, ours, theirs)))
