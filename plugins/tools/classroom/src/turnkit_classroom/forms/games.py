"""Recognises a course's game by the methods that it has."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import attrs

from turnkit import Game, Unsupported
from turnkit_classroom.forms import aima, berkeley, cs50, cs221, easyai
from turnkit_classroom.forms.adapted import Adapted, Methods, game_class, missing_methods


@attrs.frozen
class GameForm:
    """One way in which a course writes a game or a puzzle."""

    title: str
    """The form's name in a message."""
    methods: Methods
    base: type[Adapted]
    make_class: Callable[[Any, type[Adapted]], type[Adapted]] = game_class
    """Returns a subclass of `base` around the course's class, object or module."""


FORMS = [
    GameForm(
        "a classroom game",
        cs221.SIX_METHODS,
        cs221.SixMethodGame,
        functools.partial(game_class, reads_literals=False),
    ),
    GameForm("a CS221 game", cs221.SUCCESSORS, cs221.SuccessorsGame),
    GameForm("an aima game", aima.STOCHASTIC_GAME, aima.StochasticGame),
    GameForm("an aima game", aima.GAME, aima.AimaGame),
    GameForm("a CS50 game", cs50.GAME, cs50.ModuleGame),
    GameForm("an easyAI game", easyai.GAME, easyai.InPlaceGame, easyai.adapt),
    GameForm("an aima problem", aima.PROBLEM, aima.Problem),
    GameForm("a CS221 search problem", cs221.PROBLEM, cs221.Problem),
    GameForm("a Berkeley search problem", berkeley.PROBLEM, berkeley.Problem),
]
"""Every known form. Where one form's methods include another's, the larger comes first."""


def adapt(thing: Any) -> type[Adapted] | None:
    """Return a `Game` class for a course's class, object or module; None if it is in no form.

    Raises `Unsupported` if it has at least half the methods of a form, and names the others.
    """
    if inspect.isfunction(thing):  # Any of a module's functions stands for the module.
        thing = sys.modules.get(thing.__module__)
    thing_class = thing if isinstance(thing, type) else type(thing)
    if issubclass(thing_class, Game):
        return None
    for form in FORMS:
        if not missing_methods(thing, form.methods):
            return form.make_class(thing, form.base)

    def share_missing(form: GameForm) -> float:
        return len(missing_methods(thing, form.methods)) / len(form.methods)

    nearest = min(FORMS, key=share_missing)
    if share_missing(nearest) > 1 / 2:
        return None
    name = (
        "The file" if inspect.ismodule(thing) else getattr(thing, "__name__", thing_class.__name__)
    )
    missing = ", ".join(missing_methods(thing, nearest.methods))
    raise Unsupported(f"{name} is nearly {nearest.title}. Add {missing}.")
