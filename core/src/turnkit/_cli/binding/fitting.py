"""Turns a command's function into a typer command for one particular command line.

A command's flags are not known in advance: a game brings its own, and a seat each. So the line is
scanned for the game's name first, and typer then parses it with a signature made to fit.
"""

import contextlib
import functools
import inspect
import itertools
import re
import sys
import typing
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from types import GenericAlias, SimpleNamespace
from typing import Annotated, Any

import attrs
import typer
from typer.main import get_command

from turnkit._api import values
from turnkit._api.commands import takes_hidden_games
from turnkit._api.hidden import needs_everything
from turnkit._api.options import Option, options_of
from turnkit._base.errors import TurnkitError
from turnkit._base.text import summary
from turnkit._cli.binding.slips import check_seating
from turnkit._cli.terminal import Terminal
from turnkit._loading.loader import MAX_SEATS
from turnkit._loading.plugins import Plugins
from turnkit._loading.specs import parse_spec

_NEGATIVE = re.compile(r"-(\d|\.\d|inf|nan)", re.IGNORECASE)
_FILE = re.compile(r"\.(py|ipynb)", re.IGNORECASE)
_GAMES = ("game", "build_game")
_SUPPLIED = (*_GAMES, "plugins", "terminal")
SUBJECT = "subject_"
"""A command with this parameter also takes `NAME --game GAME`, and then gets NAME in it."""


@attrs.define
class Invocation:
    """What one run of `engine` shares between its parts."""

    terminal: Terminal
    owns_process: bool = False
    """Whether the process was started for this command, and not by a caller of `main`."""
    _plugins: Plugins | None = None

    @property
    def plugins(self) -> Plugins:
        if self._plugins is None:
            debug = self.terminal.debug if self.terminal._is_debugging else None
            self._plugins = Plugins(warn=self.terminal.warn, debug=debug)
        return self._plugins


class Binding:
    """One command, fitted to the arguments that follow its name."""

    def __init__(self, function: Callable[..., Any], call: Invocation, args: list[str]) -> None:
        self.function, self.call, self.args = function, call, list(args)
        hints = _hints(function)
        declared = inspect.signature(function).parameters
        self.supplied = {name: declared[name] for name in _SUPPLIED if name in declared}
        self.parameters = [
            _parameter(name, hints.get(name, p.annotation), p.default)
            for name, p in declared.items()
            if name not in _SUPPLIED and p.kind is not p.VAR_KEYWORD
        ]
        self.subject: str | None = None
        debug = typer.Option("--debug", help="Show tracebacks, and what engines say.")
        self.parameters.append(_parameter("debug_", Annotated[bool, debug], False))
        seats = declared.get("seats")
        self.has_seats = bool(seats and seats.kind is seats.VAR_KEYWORD)
        if self.has_seats:
            self._add_seats()
        self.spec: str | None = None
        self.game_options: list[Option] = []
        self.help = inspect.getdoc(function) or ""

    def command(self, *, completing: bool = False) -> Any:
        """The typer command. `self.args` is rewritten to suit it."""
        if not self.supplied.keys() & _GAMES:
            return self._build(self.parameters)
        own = self._build(self.parameters).params
        index = self._find_name(own)
        if index is not None and any(param.name == SUBJECT for param in own):
            index = self._take_subject(index)
        if index is None or (completing and _FILE.search(self.args[index])):  # Tab runs no file.
            return self._build([self._game_argument(), *self.parameters])
        self.spec = self.args[index]
        has_seed = any(param.name == "seed" for param in own)
        if has_seed and self.call.owns_process and parse_spec(self.spec).file:
            from turnkit._cli.binding.set_order import restart_with_fixed_set_order

            restart_with_fixed_set_order()
        cls = self.call.plugins._loader.game_class(self.spec)
        self.help = (
            f"{summary(self.function)}\n\n{self.spec}: {inspect.cleandoc(cls.__doc__ or '')}"
        )
        self.game_options = list(options_of(cls))
        if any(param.param_type_name == "argument" for param in own):
            self.game_options = [attrs.evolve(o, positional=False) for o in self.game_options]
        before, after = self.args[:index], self.args[index + 1 :]
        before = self._yield_flags(own, before)
        command = self._build(self.parameters + [_game_parameter(o) for o in self.game_options])
        if any(option.positional for option in self.game_options):
            # A space keeps a negative number from being taken for a flag.
            valued = {n for p in command.params if not getattr(p, "is_flag", True) for n in p.opts}
            after = [
                f" {arg}" if _NEGATIVE.match(arg) and previous not in valued else arg
                for previous, arg in itertools.pairwise(["", *after])
            ]
        if self.has_seats and not completing:
            check_seating(after, command.params, self.call.plugins)
        if any(option.flag == "debug" for option in self.game_options):
            self.call.terminal._is_debugging = False
        self.args = before + after
        return command

    def _add_seats(self) -> None:
        """`**seats` stands for --p1, --p2 and whichever others the line uses."""
        used = {
            int(found[1]) for arg in self.args if (found := re.match(r"--p(\d{1,3})(=|$)", arg))
        }
        helps = {1: "Who plays first.", 2: "Who plays second; --p3 and so on for more seats."}
        for number in sorted(used.intersection(range(1, MAX_SEATS + 1)) | {1, 2}, reverse=True):
            flag = typer.Option(
                metavar="PLAYER", help=helps.get(number), autocompletion=self._names("player")
            )
            self.parameters.insert(0, _parameter(f"p{number}", Annotated[str | None, flag], None))

    def _find_name(self, own: list[Any]) -> int | None:
        """The place of the first argument that is neither a flag nor a flag's value."""
        flags = {
            name: param
            for param in own
            if param.param_type_name == "option"
            for name in (*param.opts, *param.secondary_opts)
        }
        index = 0
        while index < len(self.args):
            arg = self.args[index]
            if not arg.startswith("-"):
                return index
            flag = arg.partition("=")[0]
            if flag not in flags and arg[:2] in flags:  # -k3, or -vv
                index += 1
                continue
            if flag not in flags and flag not in ("--help", "--"):
                return None
            param = flags.get(flag)
            taken = 0 if param is None or param.is_flag or param.count else param.nargs
            index += 1 + max(0, taken - ("=" in arg))
        return None

    def _take_subject(self, index: int) -> int:
        """If a flag names the game, then the argument at `index` is the subject instead."""
        for place, arg in enumerate(self.args):
            flag, has_value, value = arg.partition("=")
            if flag == "--game" and (has_value or place + 1 < len(self.args)):
                width = 1 if has_value else 2
                self.subject, self.args[index] = self.args[index], value or self.args[place + 1]
                del self.args[place : place + width]
                return index - width if place < index else index
        find, name = self.call.plugins._registry.find, parse_spec(self.args[index]).bare
        if find("player", name) and not find("game", name):
            raise TurnkitError(f"{name} is a player. Say on which game: --game GAME.")
        return index

    def _yield_flags(self, own: list[Any], before: list[str]) -> list[str]:
        """On a clash the game keeps the flag, and the engine's goes by another name."""
        taken = {f"--{option.flag}" for option in self.game_options if not option.positional}
        for param in own:
            for flag in taken.intersection(param.opts):
                alias = f"--engine{flag[1:]}"
                index, old = next(
                    (i, p) for i, p in enumerate(self.parameters) if p.name == param.name
                )
                kind = old.annotation
                kind = typing.get_args(kind)[0] if typing.get_origin(kind) is Annotated else kind
                renamed = Annotated[kind, typer.Option(alias, hidden=True)]  # type: ignore[valid-type]
                self.parameters[index] = _parameter(old.name, renamed, param.default)
                before = [re.sub(f"^{flag}(?==|$)", alias, arg) for arg in before]
        return before

    def _game_argument(self) -> inspect.Parameter:
        argument = typer.Argument(
            metavar="GAME",
            help="A name from 'engine list', or path/file.py[:name]. Its own flags follow it.",
            autocompletion=self._names("game", "puzzle"),
            show_default=False,
        )
        default = next(self.supplied[name] for name in _GAMES if name in self.supplied).default
        return _parameter("game", Annotated[str | None, argument], default)

    def _names(self, *kinds: str) -> Callable[[str], list[str]]:
        def complete(incomplete: str) -> list[str]:
            entries = [entry for kind in kinds for entry in self.call.plugins.entries(kind)]
            return [entry.name for entry in entries if entry.name.startswith(incomplete)]

        return complete

    def _build(self, parameters: list[inspect.Parameter]) -> Any:
        def callback(**given: Any) -> Any:
            return self._run(given)

        callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        callback.__annotations__ = {p.name: p.annotation for p in parameters}
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(help=self.help)(callback)
        return get_command(app)

    def _run(self, given: dict[str, Any]) -> Any:
        call = self.call
        call.terminal._is_debugging |= given.pop("debug_")
        if SUBJECT in given:
            given[SUBJECT] = self.subject
        typed = {o.argument: given.pop(f"game_{o.argument}") for o in self.game_options}
        typed = {k: " ".join(v) if isinstance(v, list) else v for k, v in typed.items() if v != []}
        # `engine ... | head` ends a command early only if it is sure to have no file to write.
        is_ours = str(getattr(self.function, "__module__", "")).startswith("turnkit._cli.")
        may_write = not is_ours or any(isinstance(value, Path) for value in given.values())
        # With --json, whatever anybody prints is not the result.
        with (
            call.terminal._outliving_the_reader() if may_write else contextlib.nullcontext(),
            contextlib.redirect_stdout(sys.stderr if given.get("json") else sys.stdout),
        ):
            spec = given.pop("game", None) or self.spec
            options = {name: value for name, value in typed.items() if value is not None}
            if spec and not takes_hidden_games(self.function):
                needs_everything("This command", call.plugins._loader.game_class(spec))
            supply: dict[str, Callable[[], object]] = {
                "game": lambda: call.plugins.game(spec, **options) if spec else None,
                "build_game": lambda: functools.partial(call.plugins.game, spec, **options),
                "plugins": lambda: call.plugins,
                "terminal": lambda: call.terminal,
            }
            status = self.function(**given, **{name: supply[name]() for name in self.supplied})
        if status is not None and not isinstance(status, int):
            raise TurnkitError("A command must return its exit status, or None.")
        return status


def _hints(function: Callable[..., Any]) -> dict[str, Any]:
    """What the engine supplies needs none, so its types may be imported for type checkers alone."""
    declared = inspect.get_annotations(function) if inspect.isroutine(function) else {}
    holder = SimpleNamespace(
        __annotations__={k: v for k, v in declared.items() if k not in (*_SUPPLIED, "return")}
    )
    scope = getattr(inspect.unwrap(function), "__globals__", {})
    return typing.get_type_hints(holder, scope, include_extras=True)


def _parameter(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    kind: Any = annotation
    if annotation is inspect.Parameter.empty:  # typer would make it text, whatever the default is.
        value = getattr(default, "default", default)  # It may be inside a `typer.Option`.
        kind = type(value) if isinstance(value, bool | int | float | Path | Enum) else str
        kind = Path if isinstance(value, Path) else kind
        if isinstance(value, tuple) and value:
            kind = GenericAlias(tuple, tuple(map(type, value)))
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default)


def _game_parameter(option: Option) -> inspect.Parameter:
    """typer passes the text on untouched; `Option.read` is the one parser for it."""
    kind = values.without_none(option.kind)
    note = "" if option.shown_default is None else f"[default: {option.shown_default}]"
    help = f"{option.help}  {'[required]' if option.required else note}".strip()
    choices = [values.write(choice) for choice in option.choices]
    annotation: Any
    if option.positional:
        many = tuple in (kind, typing.get_origin(kind))
        info = typer.Argument(metavar=option.flag.upper(), help=help, show_default=False)
        annotation = Annotated[list[str] | None, info] if many else Annotated[str | None, info]
    elif kind is bool:
        info = typer.Option(f"--{option.flag}/--no-{option.flag}", help=help, show_default=False)
        annotation = Annotated[bool | None, info]
    else:
        info = typer.Option(
            f"--{option.flag}",
            metavar="|".join(choices) or {int: "N", float: "X", str: "TEXT"}.get(kind, "VALUE"),
            help=help,
            show_default=False,
            autocompletion=lambda: choices,
        )
        annotation = Annotated[str | None, info]
    return _parameter(f"game_{option.argument}", annotation, None)
