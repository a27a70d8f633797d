"""The `engine` command: finds the subcommand, and turns errors into messages and exit statuses."""

import contextlib
import gc
import importlib.metadata
import os
import re
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from turnkit._api.commands import AUDIENCES, audience_of
from turnkit._base.errors import LimitReached, TurnkitError, describe, unknown
from turnkit._base.text import printable, summary
from turnkit._cli import streams
from turnkit._cli.binding import Binding, Invocation
from turnkit._cli.signals import ending_in_order
from turnkit._cli.terminal import Terminal
from turnkit._rules.rule_signatures import signature_advice

BUILT_IN = {
    "play": "matches:play",
    "list": "listing:list_",
    "solve": "solving:solve",
    "tree": "trees:tree",
    "replay": "matches:replay",
    "resume": "matches:resume",
    "new": "authoring:new",
    "check": "authoring:check",
    "plugins": "listing:plugins_",
}
GIVING_WAY = {"perft": "authoring:perft"}
"""These are ours only while no plugin has a command of the same name."""


def main(args: list[str] | None = None) -> int:
    """Run `engine` with these arguments, or the process's own, and return the exit status."""
    with ending_in_order() as signals:
        try:
            status = _run(args)
        except KeyboardInterrupt:
            status = 130
    return 128 + signals[0] if signals else status


def _run(args: list[str] | None) -> int:
    streams.prepare()
    owns_process = args is None
    if args is None:
        args = _own_arguments()
        gc.freeze()  # What is loaded so far stays to the end, so collections may pass it by.
    call = Invocation(Terminal(), BUILT_IN, owns_process)
    call.terminal._is_debugging = "--debug" in args
    try:
        try:
            _application(call)(
                _help_as_a_flag(args, call), prog_name="engine", windows_expand_args=False
            )
        except SystemExit as stop:
            sys.stdout.flush()
            return stop.code if isinstance(stop.code, int) else 2
    except BrokenPipeError:
        return _reader_left()
    except Exception as error:
        if call.terminal._is_debugging:
            raise
        call.terminal.error(_explained(error, call))
        return 3 if isinstance(error, LimitReached | MemoryError) else 2
    return 0


def _explained(error: Exception, call: Invocation) -> str:
    for game in call.plugins._loader.latest_games() if call._plugins else ():
        if advice := signature_advice(game, error):
            return advice
    if isinstance(error, TurnkitError):
        return describe(error)
    return (
        f"{describe(error)}. Add --debug for the traceback; 'engine check' finds faults in rules "
        "and players."
    )


def _help_as_a_flag(args: list[str], call: Invocation) -> list[str]:
    """`engine help solve` means `engine solve --help`, unless a plugin has a command `help`."""
    if args[:1] == ["help"] and not call.plugins._registry.find("command", "help"):
        return [*(word for word in args[1:] if word != "help"), "--help"]
    return args


def _own_arguments() -> list[str]:
    """cmd.exe takes single quotes for part of the word."""
    if sys.platform == "win32":
        return [re.sub(r"^'(.*)'$", r"\1", word) for word in sys.argv[1:]]
    return sys.argv[1:]


def _reader_left() -> int:
    """`engine ... | head` is not an error. What is still buffered goes nowhere."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"Turnkit {importlib.metadata.version('turnkit-core')}")
        raise typer.Exit


def _application(call: Invocation) -> Any:
    def find(name: str) -> Callable[..., Any] | None:
        entry = None if name in BUILT_IN else call.plugins._registry.find("command", name)
        if entry is None and (own := (BUILT_IN | GIVING_WAY).get(name)):
            module, _, function = own.partition(":")
            found: Callable[..., Any] = getattr(
                importlib.import_module(f"turnkit._cli.{module}"), function
            )
            return found
        return entry.thing if entry else None

    class Subcommand(TyperCommand):
        """Stands in for a command until its arguments are known."""

        def make_context(self, info_name: Any, args: Any, parent: Any = None, **extra: Any) -> Any:
            assert self.callback
            completing = bool(extra.get("resilient_parsing"))
            binding = Binding(self.callback, call, args)
            try:
                command = binding.command(completing=completing)
            except TurnkitError:
                if not completing:
                    raise
                command = Binding(self.callback, call, []).command()
            name = f"{info_name} {binding.spec}" if binding.spec else info_name
            return command.make_context(name, binding.args, parent, **extra)

    class Engine(TyperGroup):
        def list_commands(self, ctx: Any) -> list[str]:
            theirs = [entry.name for entry in call.plugins.entries("command")]
            return list(dict.fromkeys([*BUILT_IN, *GIVING_WAY, *theirs]))

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            function = find(cmd_name)
            if function is None and not (ctx.resilient_parsing or cmd_name.startswith("-")):
                if call.plugins._registry.find("game", cmd_name):
                    raise TurnkitError(f"{cmd_name} is a game. Try: engine play {cmd_name}")
                raise unknown("command", cmd_name, self.list_commands(ctx))
            return function and Subcommand(
                cmd_name, callback=function, short_help=summary(function)
            )

        def format_commands(self, ctx: Any, formatter: Any) -> None:
            groups: dict[str | None, list[tuple[str, str]]] = {name: [] for name in AUDIENCES}
            names = self.list_commands(ctx)
            width = max(map(len, names))
            for name in names:
                function = find(name)
                row = name.ljust(width), printable(summary(function))
                groups.setdefault(audience_of(function), []).append(row)
            formatter.write("\nCommands:\n")
            for audience in sorted(filter(groups.get, groups), key=lambda name: name is None):
                with formatter.section(f"For {audience}" if audience else "From other plugins"):
                    formatter.write_dl(groups[audience])

        def invoke(self, ctx: Any) -> Any:
            try:
                status = super().invoke(ctx)
            except BrokenPipeError:
                status = _reader_left()
            raise typer.Exit(status or 0)

    app = typer.Typer(cls=Engine, no_args_is_help=True, rich_markup_mode=None)

    @app.callback()
    def engine(
        debug: Annotated[bool, typer.Option("--debug", help="Show tracebacks.")] = False,
        version: Annotated[
            bool, typer.Option("--version", callback=_show_version, help="Show the version.")
        ] = False,
    ) -> None:
        """Play, solve and compare turn-based games. Start with: engine play"""

    return typer.main.get_command(app).main
