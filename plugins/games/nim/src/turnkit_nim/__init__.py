"""Nim, with one heap or many."""

from typing import Any

from turnkit import Formula, Game, hookimpl
from turnkit_nim.multinim import MultiNim
from turnkit_nim.nim import Nim

__all__ = ["MultiNim", "Nim"]


@hookimpl
def turnkit_games() -> dict[str, type]:
    return {"nim": Nim, "multinim": MultiNim}


@hookimpl
def turnkit_formula(game: Game[Any, Any]) -> Formula | None:
    # Not isinstance: a subclass may change the rules, and the formula would then be wrong.
    if type(game) is Nim or type(game) is MultiNim:
        return game.formula
    return None
