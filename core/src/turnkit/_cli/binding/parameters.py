"""Makes the parameters from which typer builds a command.

typer reads a function's signature, and makes a flag or an argument of each parameter. What the help
shows goes into the parameter's annotation, as in `Annotated[int, typer.Option(help="...")]`.
"""

import inspect
import typing
from collections.abc import Callable
from enum import Enum
from inspect import Parameter
from pathlib import Path
from types import GenericAlias, SimpleNamespace
from typing import Annotated, Any

import typer

from turnkit._api import values
from turnkit._api.options import Option

GAME_PARAMETERS = ("game", "build_game")
"""A command that has one of these parameters takes a game's name on the command line."""
SUPPLIED = (*GAME_PARAMETERS, "plugins", "terminal")
"""The engine supplies the values of these parameters, so they are no flags."""
DEBUG = "debug_"
"""The parameter for `--debug`, which every command gets."""
SUBJECT = "subject_"
"""A command with this parameter also takes `NAME --game GAME`, and then gets NAME in it."""

Completer = Callable[[str], list[str]]
"""A function that the Tab key calls. It returns the names that begin with a text."""

_SEAT_HELP = {
    1: "Who plays first: human, a name from 'engine list', or a file such as bot.py.",
    2: "Who plays second. Use --p3 and so on if the game has more seats.",
}
_METAVARS = {int: "N", float: "X", str: "TEXT"}
"""What stands for a flag's value in the help, by the value's type."""


def own_parameters(function: Callable[..., Any]) -> list[Parameter]:
    """Return the parameters of a command's function that the user fills in, and `--debug`."""
    hints = _type_hints(function)
    parameters = []
    for name, declared in inspect.signature(function).parameters.items():
        if name in SUPPLIED or declared.kind is Parameter.VAR_KEYWORD:
            continue
        annotation = hints.get(name, declared.annotation)
        if annotation is Parameter.empty:
            annotation = _type_of_default(declared.default)
        parameters.append(_parameter(name, annotation, declared.default))
    debug = typer.Option(
        "--debug", help="Show the whole traceback of an error, and what external programs say."
    )
    parameters.append(_parameter(DEBUG, Annotated[bool, debug], False))
    return parameters


def _type_hints(function: Callable[..., Any]) -> dict[str, Any]:
    """Return the resolved annotations of the parameters that the user fills in.

    The others are left unresolved, so their types may be imported for type checkers alone.
    """
    if not inspect.isroutine(function):
        return {}
    annotations = {
        name: annotation
        for name, annotation in inspect.get_annotations(function).items()
        if name not in SUPPLIED and name != "return"
    }
    scope = getattr(inspect.unwrap(function), "__globals__", {})
    holder = SimpleNamespace(__annotations__=annotations)
    return typing.get_type_hints(holder, scope, include_extras=True)


def _type_of_default(default: Any) -> Any:
    """Return the type for a parameter without an annotation, which typer would take for text."""
    value = getattr(default, "default", default)  # The value may be inside a `typer.Option`.
    if isinstance(value, Path):
        return Path
    if isinstance(value, tuple) and value:
        return GenericAlias(tuple, tuple(type(item) for item in value))
    if isinstance(value, bool | int | float | Enum):
        return type(value)
    return str


def seat_parameter(number: int, complete: Completer) -> Parameter:
    """Return the parameter for the flag of one seat, such as `--p1`."""
    flag = typer.Option(metavar="PLAYER", help=_SEAT_HELP.get(number), autocompletion=complete)
    return _parameter(f"p{number}", Annotated[str | None, flag], None)


def game_name_parameter(default: Any, complete: Completer) -> Parameter:
    """Return the parameter for the argument GAME, for a line on which no game has been found."""
    argument = typer.Argument(
        metavar="GAME",
        help="A name from 'engine list', or a file such as game.py or game.py:MyGame. To see the "
        "game's own flags, put --help after it.",
        autocompletion=complete,
        show_default=False,
    )
    return _parameter("game", Annotated[str | None, argument], default)


def renamed_parameter(parameter: Parameter, flag: str, default: Any) -> Parameter:
    """Return a parameter like this one, whose flag is `flag` and is left out of the help."""
    kind = parameter.annotation
    if typing.get_origin(kind) is Annotated:
        kind = typing.get_args(kind)[0]
    annotation = Annotated[kind, typer.Option(flag, hidden=True)]  # type: ignore[valid-type]
    return _parameter(parameter.name, annotation, default)


def parameter_name(option: Option) -> str:
    """Return the name of the parameter for a game's option. Its prefix avoids a clash."""
    return f"game_{option.argument}"


def option_parameter(option: Option) -> Parameter:
    """Return the parameter for one of a game's options.

    typer passes the text on untouched, because `Option.read` is the one parser for it.
    """
    return _parameter(parameter_name(option), _option_annotation(option), None)


def _option_annotation(option: Option) -> Any:
    """Return the annotation that makes a game's option an argument, a switch or a flag."""
    kind = values.without_none(option.kind)
    help_text = _option_help(option)
    if option.positional:
        argument = typer.Argument(metavar=option.flag.upper(), help=help_text, show_default=False)
        takes_many = kind is tuple or typing.get_origin(kind) is tuple
        if takes_many:
            return Annotated[list[str] | None, argument]
        return Annotated[str | None, argument]

    if kind is bool:
        on_and_off = f"--{option.flag}/--no-{option.flag}"
        switch = typer.Option(on_and_off, help=help_text, show_default=False)
        return Annotated[bool | None, switch]

    choices = [values.write(choice) for choice in option.choices]
    flag = typer.Option(
        f"--{option.flag}",
        metavar="|".join(choices) or _METAVARS.get(kind, "VALUE"),
        help=help_text,
        show_default=False,
        autocompletion=lambda: choices,
    )
    return Annotated[str | None, flag]


def _option_help(option: Option) -> str:
    """Return an option's help, followed by its default or by the word that it is required."""
    if option.required:
        remark = "[required]"
    elif option.shown_default is not None:
        remark = f"[default: {option.shown_default}]"
    else:
        remark = ""
    return f"{option.help}  {remark}".strip()


def _parameter(name: str, annotation: Any, default: Any) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
