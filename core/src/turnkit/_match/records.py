"""Reads a saved match, and replays it against the rules."""

import json
import math
import os
from collections.abc import Iterator
from typing import Any

import attrs

from turnkit._api.events import Ended, Event, Moved, Record, Started
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.moves import checked_payoffs, follow, position
from turnkit._api.player import is_player_class
from turnkit._base.errors import IllegalMove, TurnkitError
from turnkit._base.text import command_line, shorten
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins, session_of
from turnkit._loading.reading import read_text
from turnkit._loading.specs import parse_spec
from turnkit._match.record_format import NO_RECORD, record_from_json

MAX_MEGABYTES = 100


def read_record(source: str | os.PathLike[str] | dict[str, Any]) -> Record:
    """Return the record in a file, or in the data that `Record.to_json` made."""
    if isinstance(source, dict):
        return record_from_json(source)
    text = read_text(source, MAX_MEGABYTES)
    try:
        return record_from_json(json.loads(text))
    except json.JSONDecodeError as error:
        cause = f"{_why_not_json(text, error)}. Use a whole file that --save wrote."
    except (ValueError, RecursionError):
        cause = NO_RECORD
    except TurnkitError as error:
        cause = str(error)
    raise TurnkitError(f"Can't open {source}: {cause}")


def _why_not_json(text: str, error: json.JSONDecodeError) -> str:
    if not text.strip():
        return "it is empty"
    if text.lstrip().startswith("{") and text.count("{") > text.count("}"):
        return "it is cut short"
    return f"line {error.lineno} is not JSON ({error.msg})"


def game_of(record: Record, plugins: Plugins, spec: str | None = None) -> AnyGame:
    """Return the record's game with its options. A game in a file runs only if `spec` names it."""
    if spec is None and parse_spec(record.game).file:
        raise TurnkitError(
            f"This match's game is in a file, and opening a record never runs a file by itself. "
            f"If you trust it, name it: --game {command_line([shorten(record.game, 200)])}"
        )
    try:
        session_of(plugins).loader.game_class(spec or record.game)
    except TurnkitError as error:
        fix = "" if spec else " The record needs the plugin that brings this game; install it."
        raise TurnkitError(f"{error}{fix}") from error
    if spec is None:
        _check_namesakes(record, plugins)
    try:
        game = plugins.restore(spec or record.game, record.options)
    except TurnkitError as error:
        if spec in (None, record.game):
            raise
        played = shorten(record.game, 200)
        raise TurnkitError(
            f"This is a match of {played}, and doesn't fit {spec}. {error}"
        ) from error
    if game.seats != len(record.players):
        raise TurnkitError(f"The record has {len(record.players)} players for {game.seats} seats.")
    return game


def with_people(record: Record, game: AnyGame, plugins: Plugins) -> Record:
    """Return the record with its `people`, and checked without giving a secret away.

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
            "This match's moves don't fit these rules, which may have changed. Use the rules as "
            "they were when it was played."
        ) from None
    assert isinstance(last, Ended)
    return last.record


def _is_person(name: str, plugins: Plugins) -> bool:
    """Return whether the installed player of this name asks a person for its moves."""
    entry = session_of(plugins).registry.find("player", name.partition(":")[0])
    return bool(entry and is_player_class(entry.thing) and entry.thing.interactive)


def _check_namesakes(record: Record, plugins: Plugins) -> None:
    """Raise an error that names the other games of this name, if the moves don't fit this one.

    The record's game may have given way to another plugin's, since the match was played.
    """
    games = session_of(plugins).registry.candidates("game")
    names = [entry.name for entry in games if entry.name.startswith(f"{record.game}@")]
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
    """Yield the events of a recorded match, checked against the rules of `game`, or its own."""
    plugins = plugins or Plugins()
    game = game_of(record, plugins) if game is None else plugins.game(game)
    state = game.start()
    yield Started(game, state, attrs.evolve(record, moves=()))
    for number, (before, move, state) in enumerate(follow(game, record.moves), start=1):
        yield Moved(game, state, game.turn(before), game.format_move(before, move), number, {})
    outcome = game.outcome(state)
    payoffs = None if outcome is None else checked_payoffs(game, outcome)
    if record.payoffs is None and payoffs is not None:  # It was cut off just after its last move.
        record = attrs.evolve(record, payoffs=payoffs, ending="finished", reason="It is over.")
    elif record.ending == "finished" and not _are_close(record.payoffs, payoffs):
        raise TurnkitError(
            f"The record gives the payoffs {record.payoffs}, but by the rules its moves lead to "
            f"{payoffs or 'an unfinished position'}. The record or the rules have been changed."
        )
    yield Ended(game, state, record)


def _are_close(recorded: tuple[float, ...] | None, replayed: tuple[float, ...] | None) -> bool:
    if not recorded or not replayed:
        return False
    return all(map(math.isclose, recorded, replayed))
