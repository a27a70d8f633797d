"""The Tower of Hanoi, as a puzzle and as an exercise for `engine grade`."""

import functools
from collections.abc import Callable
from typing import Any

from turnkit import Game, hookimpl
from turnkit_hanoi.rules import Hanoi

__all__ = ["Hanoi"]


@hookimpl
def turnkit_puzzles() -> dict[str, type]:
    """Offer the puzzle `hanoi`."""
    return {"hanoi": Hanoi}


@hookimpl(optionalhook=True)  # The classroom plugin declares this hook, and may not be installed.
def turnkit_exercise(game: Game[Any, Any]) -> dict[str, Any] | None:
    """Offer the exercise in which a function gives the moves of a whole solution."""
    if not isinstance(game, Hanoi):
        return None
    from turnkit_hanoi.exercise import exercise  # Imported late, to keep start-up quick.

    return exercise(game)


@hookimpl(trylast=True)
def turnkit_drawing(game: object) -> Callable[[int], Any] | None:
    """Offer the drawing of the pegs, unless a subclass draws itself."""
    from turnkit.drawing import Drawable

    if not isinstance(game, Hanoi) or isinstance(game, Drawable):
        return None
    from turnkit_hanoi.drawing import draw  # Imported late, to keep start-up quick.

    return functools.partial(draw, game)
