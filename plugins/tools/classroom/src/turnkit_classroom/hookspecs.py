"""The hook that this plugin declares, so that other plugins can set exercises."""

from collections.abc import Mapping
from typing import Any

from turnkit import Game
from turnkit.toolkit import hookspec
from turnkit_classroom.exercise import Exercise


@hookspec(firstresult=True)
def turnkit_exercise(game: Game[Any, Any]) -> Exercise | Mapping[str, Any] | None:
    """Offer the exercise that `engine grade` sets for this game, in place of grading moves.

    Return an `Exercise`, or None for another plugin's game. The game is never a hidden one.

    A plugin that should also work without this one imports nothing from here. It marks its
    function `@hookimpl(optionalhook=True)` and returns a dict of the exercise's fields, and its
    judge returns a dict of a `Verdict`'s fields.
    """
