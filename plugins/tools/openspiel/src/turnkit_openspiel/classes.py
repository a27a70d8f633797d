"""Makes a Turnkit game class for one of OpenSpiel's games, with its parameters as options."""

import difflib
import functools
from inspect import Parameter
from typing import Any

import attrs
import pyspiel

from turnkit import Unsupported
from turnkit.toolkit import options_class
from turnkit_openspiel import kinds
from turnkit_openspiel.adapter import HiddenSpielGame, SpielGame

_NOT_GIVEN = attrs.Factory(lambda: None)
"""The default of every option. Its value is None, but the help doesn't show that as a default."""


@functools.cache
def game_class(name: str) -> type:
    """Return the class for the game that OpenSpiel calls `name`."""
    kind = _kind_named(name)
    kinds.check_playable(kind)
    defaults = {
        parameter: default
        for parameter, default in kind.parameter_specification.items()
        if parameter.isidentifier() and isinstance(default, int | float | str)
    }
    options = [
        Parameter(key, Parameter.KEYWORD_ONLY, default=_NOT_GIVEN, annotation=type(default) | None)
        for key, default in defaults.items()
    ]
    listed = ", ".join(f"{parameter}={default}" for parameter, default in defaults.items())

    def load(self: Any) -> Any:
        return _load(self, name, defaults)

    return options_class(
        f"spiel.{name}",
        HiddenSpielGame if kinds.is_hidden(kind) else SpielGame,
        options,
        flag=lambda parameter: parameter.replace("_", "-"),
        doc=f"{kind.long_name}, from OpenSpiel.\n\nThe defaults: {listed or 'none'}.",
        load=load,
    )


def _kind_named(name: str) -> pyspiel.GameType:
    """Return the game's type. For an unknown name, raise an error that suggests others."""
    registered = kinds.registered_kinds()
    if name in registered:
        return registered[name]
    playable = [other for other, kind in registered.items() if not kinds.objection(kind)]
    suggestions = difflib.get_close_matches(name, playable) or sorted(playable)
    listed = ", ".join(f"spiel.{suggestion}" for suggestion in suggestions)
    raise Unsupported(f"OpenSpiel has no game '{name}'. Try {listed}.")


def _load(game: Any, name: str, defaults: dict[str, Any]) -> Any:
    """Return OpenSpiel's game object for the options of `game`.

    A default may depend on other parameters, so giving it can differ from leaving it out. Where it
    does, the options that were left out stay None, and a record has null for them. Elsewhere they
    are filled in, so that a record has every value.
    """
    given = {key: value for key, value in game.arguments().items() if value is not None}
    changed = {key: value for key, value in given.items() if value != defaults[key]}
    rules = pyspiel.load_game(name, changed)
    # If every option is given, they come from such a filled-in record.
    rules_as_given = rules if given.keys() == defaults.keys() else pyspiel.load_game(name, given)
    if rules_as_given.get_parameters() == rules.get_parameters():
        _fill_in_defaults(game, defaults)
    else:
        rules = rules_as_given

    if rules.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS:
        return pyspiel.convert_to_turn_based(rules)
    return rules


def _fill_in_defaults(game: Any, defaults: dict[str, Any]) -> None:
    for field in attrs.fields(type(game)):
        if field.init and getattr(game, field.name) is None:
            # A field has an underscore added if its name is that of a method, such as `start`.
            vars(game)[field.name] = defaults[field.name.removesuffix("_")]
