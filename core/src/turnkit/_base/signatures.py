"""What a player function's parameters mean."""

import inspect
from collections.abc import Callable
from typing import Any

from turnkit._base.errors import TurnkitError


def arity(function: Any, name: str) -> int:
    """1 for `f(view)` and 2 for `f(game, state)`. Parameters with defaults are its options."""
    if isinstance(function, type) or not callable(function):
        raise TurnkitError(
            f"{name} is not a player. A player is a function f(view) or f(game, state), "
            "or a subclass of turnkit.Player."
        )
    parameters = _parameters(function)
    positional = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    needed = sum(p.default is p.empty for p in positional) or len(positional[:1])
    if not needed and any(p.kind is p.VAR_POSITIONAL for p in parameters):
        return 1
    if needed not in (1, 2):
        raise TurnkitError(
            f"{name} takes {needed} arguments. A player takes one (the view of the position) "
            "or two (the game and the state)."
        )
    return needed


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:  # a built-in, such as a table's __getitem__
        return [inspect.Parameter("view", inspect.Parameter.POSITIONAL_ONLY)]


def keyword_defaults(function: Callable[..., Any]) -> dict[str, Any]:
    parameters = _parameters(function)[1:]
    return {p.name: p.default for p in parameters if p.default is not p.empty}
