"""Reads the parameters of a player function: which get the position, and which are options."""

import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Any

from turnkit._base.errors import TurnkitError


def arity(function: Any, name: str) -> int:
    """Return 1 for a player `f(view)` and 2 for `f(game, state)`, and refuse anything else.

    Parameters with defaults don't count, since they are the player's options.
    """
    if isinstance(function, type) or not callable(function):
        raise TurnkitError(
            f"{name} is not a player. A player is a function f(view) or f(game, state), "
            "or a subclass of turnkit.Player."
        )
    needed = _arguments_needed(_parameters(function))
    if needed not in (1, 2):
        raise TurnkitError(
            f"{name} takes {needed} arguments. A player takes one (the view of the position) "
            "or two (the game and the state)."
        )
    return needed


def _arguments_needed(parameters: list[Parameter]) -> int:
    """Return how many positional arguments to give a function with these parameters."""
    positional = [
        parameter
        for parameter in parameters
        if parameter.kind in (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
    ]
    required = [parameter for parameter in positional if parameter.default is Parameter.empty]
    if required:
        return len(required)
    # `f(view=None)` and `f(*args)` need no argument, but can be given the view.
    takes_any_number = any(parameter.kind is Parameter.VAR_POSITIONAL for parameter in parameters)
    return 1 if positional or takes_any_number else 0


def keyword_defaults(function: Callable[..., Any]) -> dict[str, Any]:
    """Return a player function's options: the defaults of its parameters after the first."""
    return {
        parameter.name: parameter.default
        for parameter in _parameters(function)[1:]
        if parameter.default is not Parameter.empty
    }


def _parameters(function: Callable[..., Any]) -> list[Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:  # A built-in, such as a table's `__getitem__`, may not tell its parameters.
        return [Parameter("view", Parameter.POSITIONAL_ONLY)]
