"""What the engine reads from a command's function: who it is for, and which games it takes."""

import inspect
import typing
from collections.abc import Callable
from types import SimpleNamespace, UnionType
from typing import Any, TypeVar

from turnkit._api.game import Game, Rules
from turnkit._api.hidden import AnyGame, HiddenGame

Command = TypeVar("Command", bound=Callable[..., Any])

AUDIENCES = ("players", "students", "teachers", "bot writers", "game authors")
"""The audiences, in the order of `engine --help`. Any other audience follows these."""
_MARK = "_turnkit_audience"


def command_for(audience: str) -> Callable[[Command], Command]:
    """Return a decorator: `@command_for("teachers")` lists a command under "For teachers"."""

    def mark(function: Command) -> Command:
        setattr(function, _MARK, audience)
        return function

    return mark


def audience_of(function: object) -> str | None:
    """Return the audience that `command_for` gave a command, or None."""
    return getattr(function, _MARK, None)


def takes_hidden_games(command: Callable[..., object]) -> bool:
    """Return whether the annotation of a command's parameter `game` allows a `HiddenGame`.

    A command without that annotation is never given one, since it would read the whole state.
    """
    parameter = inspect.signature(command).parameters.get("game")
    if parameter is None:
        return False
    # The command's module may import these names for type checkers alone.
    our_names = {"Any": Any, "AnyGame": AnyGame, "Game": Game}
    our_names |= {"HiddenGame": HiddenGame, "Rules": Rules}
    its_names = getattr(inspect.unwrap(command), "__globals__", {})
    holder = SimpleNamespace(__annotations__={"game": parameter.annotation})
    try:
        annotation = typing.get_type_hints(holder, our_names | its_names)["game"]
    except NameError:
        return False
    is_union = typing.get_origin(annotation) in (typing.Union, UnionType)
    choices = typing.get_args(annotation) if is_union else [annotation]
    classes = [typing.get_origin(choice) or choice for choice in choices]
    return any(
        cls is Rules or (isinstance(cls, type) and issubclass(cls, HiddenGame)) for cls in classes
    )
