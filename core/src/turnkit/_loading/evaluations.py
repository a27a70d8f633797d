"""A bot writer's own evaluation, in the place of the game's."""

import copy
import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

from turnkit._api.game import Game
from turnkit._api.player import Fault
from turnkit._base.errors import TurnkitError, Unsupported
from turnkit._base.text import shorten
from turnkit._loading.files import Files, missing
from turnkit._loading.functions import read_keywords
from turnkit._loading.specs import parse_spec

_SUFFIX = " with this evaluation"


def evaluated_by(game: Game[Any, Any], given: Any, files: Files) -> Game[Any, Any]:
    """Return a copy of the game whose `evaluate` calls the given function.

    The copy belongs to a new subclass, so that a compiler sees the function as one of the rules.
    """
    try:
        function = _vetted(load_function(given, files, "evaluate="))
    except TurnkitError as error:
        raise Unsupported(str(error)) from error

    title = given if isinstance(given, str) else getattr(given, "__name__", "it")
    complaint = f"the evaluation must return a number, and {title} gave None or NaN"

    def evaluate(self: object, state: Any, seat: int) -> float:
        estimate = function(game, state, seat)
        if estimate is None or estimate != estimate:  # Only NaN differs from itself.
            raise Fault(complaint)
        return float(estimate)

    base: Any = type(game)
    name = base.__name__.removesuffix(_SUFFIX) + _SUFFIX
    body = {"__slots__": (), "__module__": __name__, "evaluate": evaluate}
    copied = copy.copy(game)
    object.__setattr__(copied, "__class__", type(base)(name, (base,), body))
    return copied


def load_function(given: Any, files: Files, option: str) -> Any:
    """Return the function that `file.py:name:options` names. The user typed it after `option`."""
    if not isinstance(given, str):
        return given
    spec = parse_spec(given)
    if not spec.file:
        raise TurnkitError(f"Write {option}file.py:function, not {option}{shorten(given)}.")
    thing = files.take(spec.file, spec.name)
    if not spec.name:
        raise missing(thing, spec.file, "")
    if not spec.options:
        return thing
    return _with_defaults(thing, read_keywords(thing, spec.name, spec.options))


def _with_defaults(function: Any, keywords: dict[str, Any]) -> Any:
    """Return a copy of the function with these defaults. It compiles just as the original does."""
    if not isinstance(function, FunctionType) or hasattr(function, "__wrapped__"):
        return functools.partial(function, **keywords)
    positional, named = [], {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.default is parameter.empty:
            continue
        if parameter.kind is parameter.KEYWORD_ONLY:
            named[name] = keywords.get(name, parameter.default)
        else:
            positional.append(keywords.get(name, parameter.default))
    copied = FunctionType(
        function.__code__, function.__globals__, None, tuple(positional), function.__closure__
    )
    copied.__kwdefaults__ = named or None
    return copied


def _vetted(function: Any) -> Callable[..., float]:
    """Return the function, after checking that it takes the game, the state and the seat."""
    try:
        inspect.signature(function).bind("game", "state", "seat")
    except (TypeError, ValueError):
        raise TurnkitError(
            f"{getattr(function, '__name__', 'It')} can't be called with three arguments. "
            "An evaluation is a function of (game, state, seat), which returns a number: "
            "the higher, the better for that seat."
        ) from None
    vetted: Callable[..., float] = function
    return vetted
