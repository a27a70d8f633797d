"""Nim functions that are also told the most that they may take: `f(sticks, limit)`."""

import functools
from typing import Any

from turnkit.toolkit import legal_move
from turnkit_classroom.forms.calls import Form

LIMIT = "max_take"


def is_nim(game: Any) -> bool:
    """Is this a game whose position is one number, and which has an option `max_take`?"""
    return hasattr(game, LIMIT) and isinstance(game.view(game.start()), int)


def with_limit(game: Any) -> Form:
    """Return the form `f(sticks, limit)`."""

    def arguments(state: Any) -> tuple[Any, ...]:
        return game.view(state), getattr(game, LIMIT)

    return Form("limit", "f(sticks, limit)", arguments, functools.partial(legal_move, game))
