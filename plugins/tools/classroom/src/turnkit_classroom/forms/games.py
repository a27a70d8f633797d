"""Recognises a course's game by the methods that it has."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

from turnkit import Game, Unsupported
from turnkit_classroom.forms import aima, berkeley, cs50, cs221, easyai
from turnkit_classroom.forms.adapted import Adapted, Shape, game_class, lacking

Adapter = Callable[[Any, type[Adapted]], type[Adapted]]

FORMS: list[tuple[str, Shape, type[Adapted], Adapter]] = [
    (
        "a classroom game",
        cs221.SIX_METHODS,
        cs221.SixMethodGame,
        functools.partial(game_class, reads_literals=False),
    ),
    ("a CS221 game", cs221.SUCCESSORS, cs221.SuccessorsGame, game_class),
    ("an aima game", aima.STOCHASTIC_GAME, aima.StochasticGame, game_class),
    ("an aima game", aima.GAME, aima.AimaGame, game_class),
    ("a CS50 game", cs50.GAME, cs50.ModuleGame, game_class),
    ("an easyAI game", easyai.GAME, easyai.InPlaceGame, easyai.adapt),
    ("an aima problem", aima.PROBLEM, aima.Problem, game_class),
    ("a CS221 search problem", cs221.PROBLEM, cs221.Problem, game_class),
    ("a Berkeley search problem", berkeley.PROBLEM, berkeley.Problem, game_class),
]
"""Where one form's methods include another's, the larger comes first."""


def adapt(thing: Any) -> type[Adapted] | None:
    if inspect.isfunction(thing):  # Any of a module's functions stands for the module.
        thing = sys.modules.get(thing.__module__)
    if issubclass(thing if isinstance(thing, type) else type(thing), Game):
        return None
    for _, shape, base, adapter in FORMS:
        if not lacking(thing, shape):
            return adapter(thing, base)
    title, shape, *_ = min(FORMS, key=lambda form: len(lacking(thing, form[1])) / len(form[1]))
    absent = lacking(thing, shape)
    if 2 * len(absent) <= len(shape):
        is_module = inspect.ismodule(thing)
        name = "The file" if is_module else getattr(thing, "__name__", type(thing).__name__)
        raise Unsupported(f"{name} is nearly {title}. Add {', '.join(absent)}.")
    return None
