"""Sorting four numbers with five comparisons, as a puzzle and as an exercise for `engine grade`."""

import functools
from collections.abc import Callable
from typing import Any

from turnkit import Game, hookimpl
from turnkit_sort4.rules import Sort4, State, sort4

__all__ = ["Sort4", "sort4"]


@hookimpl
def turnkit_puzzles() -> dict[str, type]:
    """Offer the puzzle `sort4`."""
    return {"sort4": Sort4}


@hookimpl(optionalhook=True)  # The classroom plugin declares this hook, and may not be installed.
def turnkit_exercise(game: Game[Any, Any]) -> dict[str, Any] | None:
    """Offer the exercise in which `f(x, y, z, u)` returns its four numbers in order."""
    if not isinstance(game, Sort4):
        return None
    from turnkit_sort4.exercise import exercise  # Imported late, to keep start-up quick.

    return exercise()


@hookimpl(trylast=True)
def turnkit_drawing(game: object) -> Callable[[State], Any] | None:
    """Offer the drawing of the four numbers, unless a subclass draws itself."""
    from turnkit.drawing import Drawable

    if not isinstance(game, Sort4) or isinstance(game, Drawable):
        return None
    from turnkit_sort4.drawing import draw  # Imported late, to keep start-up quick.

    return functools.partial(draw, game)
