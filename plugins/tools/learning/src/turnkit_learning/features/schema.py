"""A game's schema: how its states become codes. A model's file holds it."""

import functools
from collections.abc import Callable
from typing import Any

import attrs

from turnkit import Featured, Game, Unsupported
from turnkit_learning.features.inference import MAX_INPUTS, Inference
from turnkit_learning.features.readers import KINDS, Reader

Encode = Callable[[Game[Any, Any], Any], list[int]]
"""A function of a game and an unfinished position, which returns its codes."""

_KINDS_BY_NAME = {kind.__name__: kind for kind in KINDS}


def features_of(game: Game[Any, Any], state: Any) -> Any:
    """Return what the learner looks at: the game's own `features`, or else the state."""
    if isinstance(game, Featured):
        return game.features(state, max(0, game.turn(state)))
    return state


def infer(game: Game[Any, Any], states: list[Any]) -> tuple[Reader, dict[str, str]]:
    """Return a reader for these positions, and the reason for each part that it leaves out."""
    name = "features" if isinstance(game, Featured) else "state"
    reader, left_out = reader_for([features_of(game, state) for state in states], name)
    if reader is None:
        reasons = [f" {path} is left out: {why}." for path, why in left_out.items()]
        raise Unsupported(
            f"Nothing was found that tells this game's positions apart.{''.join(reasons)} "
            "Inherit turnkit.Featured, and return a tuple of numbers from features(state, seat)."
        )
    return reader, left_out


def reader_for(values: list[Any], name: str) -> tuple[Reader | None, dict[str, str]]:
    """Return a reader for values like these, if they differ, and the parts that it leaves out."""
    inference = Inference()
    return inference.reader_for(values, name, MAX_INPUTS), inference.left_out


@functools.lru_cache(maxsize=16)
def encoder(reader: Any) -> Encode:
    """Return the reader as a function. To the compiler, that makes it a constant."""

    def encode(game: Game[Any, Any], state: Any) -> list[int]:
        codes: list[int] = []
        reader.read(features_of(game, state), codes)
        return codes

    return encode


def to_json(reader: Any) -> dict[str, Any]:
    """Return a reader as data: its kind and its fields."""
    fields = attrs.asdict(reader, recurse=False)
    for name, value in fields.items():
        if isinstance(value, KINDS):
            fields[name] = to_json(value)
    return {"kind": type(reader).__name__, **fields}


def from_json(data: dict[str, Any]) -> Reader:
    """Return the reader that `to_json` has described."""
    fields = {name: value for name, value in data.items() if name != "kind"}
    for name, value in fields.items():
        if isinstance(value, dict):
            fields[name] = from_json(value)
        elif isinstance(value, list):
            fields[name] = tuple(value)
    reader: Reader = _KINDS_BY_NAME[data["kind"]](**fields)
    return reader
