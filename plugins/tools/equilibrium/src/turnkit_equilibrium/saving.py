"""A strategy as JSON: for each seat, from a memory in words to each move's probability."""

import dataclasses
import enum
import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from turnkit import HiddenGame, LimitReached, Plugins, Seen, TurnkitError, Unsupported

FORMAT = 1
MAX_MEGABYTES = 500

Table = dict[str, dict[str, dict[str, float]]]


def key(seen: Seen) -> str:
    """Return the text under which a file holds an information set."""
    return " > ".join(f"{kind} {_written(fact)}" for kind, fact in seen.memory)


def _written(value: Any) -> str:
    """Return a text like `repr`'s, but the same in every process, and for equal numbers."""
    if isinstance(value, tuple):
        return f"({', '.join(map(_written, value))})"
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(_written, value)))}}}"
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, int | float) and math.isfinite(value):
        return str(int(value) if value == int(value) else float(value))
    if dataclasses.is_dataclass(value):
        return _written(
            tuple(getattr(value, f.name) for f in dataclasses.fields(value) if f.compare)
        )
    if attrs.has(type(value)):
        return _written(tuple(getattr(value, f.name) for f in attrs.fields(type(value)) if f.eq))
    return repr(value)


def _identity(game: HiddenGame[Any, Any]) -> dict[str, Any]:
    """Return what a file says of the game that it is for."""
    options = Plugins(installed=False).options_of(game)
    return {"game": type(game).__name__, "options": options}


def to_json(
    game: HiddenGame[Any, Any], rows: Iterable[tuple[Seen, Mapping[str, float]]]
) -> dict[str, Any]:
    """Return a strategy as a file holds it."""
    table: Table = {"p1": {}, "p2": {}}
    for seen, probabilities in rows:
        own, words = table[f"p{seen.seat + 1}"], key(seen)
        if words in own or " at 0x" in words:
            raise Unsupported(
                f"The strategy can't be saved, because views like {seen.view!r} don't print as "
                "what they hold. Make them of tuples, or give their class a __repr__."
            )
        own[words] = dict(probabilities)
    return {"format": FORMAT, **_identity(game), "strategy": table}


def load(path: str, game: HiddenGame[Any, Any]) -> Table:
    """Read a saved strategy, and check that it is whole and for this game."""
    try:
        if Path(path).expanduser().stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise LimitReached(
                f"{path} is larger than the limit of {MAX_MEGABYTES} MB. Check that it is the "
                "right file."
            )
        data = json.loads(Path(path).expanduser().read_bytes())
        version, made_for = int(data["format"]), {name: data[name] for name in ("game", "options")}
        table: Table = {seat: dict(data["strategy"][seat]) for seat in ("p1", "p2")}
    except OSError as error:
        raise Unsupported(f"Can't read {path}: {error.strerror}. Check the path.") from error
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        place = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise Unsupported(
            f"{path} is not a whole strategy{place}. "
            "Use a file that 'engine solve --strategy' wrote."
        ) from error
    if version != FORMAT:
        raise Unsupported(f"{path} has format {version}. Upgrade Turnkit to open it.")
    if made_for != _identity(game):
        raise Unsupported(
            f"{path} is for {made_for['game']} with the options {made_for['options']}. "
            "Play that game, or solve this one."
        )
    for memory, probabilities in (row for rows in table.values() for row in rows.items()):
        if not _are_probabilities(probabilities):
            raise Unsupported(
                f"{path} has {probabilities} at '{memory}'. Give each move a number from 0 to 1."
            )
    return table


def _are_probabilities(probabilities: Any) -> bool:
    shares = list(probabilities.values()) if isinstance(probabilities, dict) else []
    return all(type(p) in (int, float) and 0 <= p < math.inf for p in shares) and any(shares)


def look_up(table: Table, seen: Seen, path: str) -> dict[str, float]:
    """Return the probabilities that a saved strategy gives the moves in one information set."""
    probabilities = table[f"p{seen.seat + 1}"].get(key(seen))
    if not isinstance(probabilities, dict):
        raise TurnkitError(f"{path} lacks this position. If the rules have changed, solve again.")
    # In the game's order, so that a seed repeats a match however the file's keys are sorted.
    return {
        name: probabilities[name] for name in seen.names if name in probabilities
    } | probabilities
