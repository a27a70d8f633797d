"""The `engine` command: finds the subcommand, and turns errors into messages and exit statuses."""

import contextlib
import importlib.metadata
import os
import re
import sys
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from turnkit._base.errors import LimitReached, TurnkitError, describe, unknown
from turnkit._base.text import summary
from turnkit._cli import streams
from turnkit._cli.binding import Binding, Invocation
from turnkit._cli.catalogue import command_names, find_command, help_sections, variants_of
from turnkit._cli.signals import ending_in_order
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import session_of
from turnkit._rules.rule_signatures import signature_advice


def main(args: list[str] | None = None) -> int:
    """Run `engine` with these arguments, or the process's own, and return the exit status."""
    with ending_in_order() as signals:
        try:
            status = _run(args)
        except KeyboardInterrupt:
            status = 130
    return 128 + signals[0] if signals else status


def _run(args: list[str] | None) -> int:
    """Run the command, and report an error as a message rather than a traceback."""
    streams.prepare()
    owns_process = args is None
    if args is None:
        args = _own_arguments()
    call = Invocation(Terminal(), owns_process)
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
    """Return the message for an error that ended a command."""
    for game in session_of(call.plugins).loader.latest_games() if call._plugins else ():
        if advice := signature_advice(game, error):
            return advice
    if isinstance(error, TurnkitError):
        return describe(error)
    return (
        f"{describe(error)}. If you wrote the game, run 'engine check GAME' to find the cause. "
        "Add --debug for the traceback."
    )


def _help_as_a_flag(args: list[str], call: Invocation) -> list[str]:
    """`engine help solve` means `engine solve --help`, unless a plugin has a command `help`."""
    if args[:1] == ["help"] and not session_of(call.plugins).registry.find("command", "help"):
        return [*(word for word in args[1:] if word != "help"), "--help"]
    return args


def _own_arguments() -> list[str]:
    """Return the process's arguments, without the single quotes that cmd.exe leaves on them."""
    if sys.platform == "win32":
        return [re.sub(r"^'(.*)'$", r"\1", word) for word in sys.argv[1:]]
    return sys.argv[1:]


def _reader_left() -> int:
    """Discard the output that is still buffered, and return 0: `engine ... | head` is no error."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"Turnkit {importlib.metadata.version('turnkit-core')}")
        raise typer.Exit


def _bind(
    name: str, function: Callable[..., Any], args: list[str], call: Invocation
) -> tuple[str, Binding]:
    """Return the name and the binding of a command, or of the variant that `args` ask for."""
    for pattern, variant in variants_of(name, call.plugins).items():
        matching = [index for index, word in enumerate(args) if fnmatchcase(word.lower(), pattern)]
        if not matching:
            continue
        binding = Binding(variant, call, args)
        first = binding.index_of_first_argument()
        if first is None or first not in matching:
            continue
        if "*" in pattern:
            return name, binding
        return f"{name} {pattern}", Binding(variant, call, args[:first] + args[first + 1 :])
    return name, Binding(function, call, args)


def _application(call: Invocation) -> Any:
    """Return the typer program, which finds each command only when it is asked for."""

    class Subcommand(TyperCommand):
        """Stands in for a command until its arguments are known."""

        def make_context(self, info_name: Any, args: Any, parent: Any = None, **extra: Any) -> Any:
            assert self.callback
            completing = bool(extra.get("resilient_parsing"))
            info_name, binding = _bind(info_name, self.callback, args, call)
            try:
                command = binding.command(completing=completing)
            except TurnkitError:
                if not completing:
                    raise
                command = Binding(self.callback, call, []).command()
            name = f"{info_name} {binding.spec}" if binding.spec else info_name
            return command.make_context(name, binding.args, parent, **extra)

    class Engine(TyperGroup):
        """The group of all commands."""

        def list_commands(self, ctx: Any) -> list[str]:
            return [name for name in command_names(call.plugins) if " " not in name]

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            function = find_command(cmd_name, call.plugins)
            if function:
                return Subcommand(cmd_name, callback=function, short_help=summary(function))
            if ctx.resilient_parsing or cmd_name.startswith("-"):
                return None
            if session_of(call.plugins).registry.find("game", cmd_name):
                raise TurnkitError(f"{cmd_name} is a game. Try: engine play {cmd_name}")
            raise unknown("command", cmd_name, command_names(call.plugins))

        def format_commands(self, ctx: Any, formatter: Any) -> None:
            formatter.write("\nCommands:\n")
            for heading, rows in help_sections(call.plugins).items():
                with formatter.section(heading):
                    formatter.write_dl(rows)

        def invoke(self, ctx: Any) -> Any:
            try:
                status = super().invoke(ctx)
            except BrokenPipeError:
                status = _reader_left()
            raise typer.Exit(status or 0)

    app = typer.Typer(cls=Engine, no_args_is_help=True, rich_markup_mode=None)

    @app.callback()
    def engine(
        debug: Annotated[
            bool, typer.Option("--debug", help="Show the whole traceback of an error.")
        ] = False,
        version: Annotated[
            bool, typer.Option("--version", callback=_show_version, help="Show the version.")
        ] = False,
    ) -> None:
        """Play, solve and compare turn-based games. Start with: engine play"""

    return typer.main.get_command(app).main
