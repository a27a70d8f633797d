"""The command `engine compile`."""

import inspect
import time
from typing import Annotated, Any, NamedTuple

import typer

from turnkit import AnyGame, Game, HiddenGame, Plugins, Terminal, TurnkitError, Unsupported
from turnkit.toolkit import command_for, perfect_information, plain_function
from turnkit_fast.offer import compiled_function, compiled_search


class _Attempt(NamedTuple):
    """What came of compiling a game. The fields are the keys of the command's JSON."""

    compiled: bool
    reason: str | None
    seconds: float
    speedup: float | None


@command_for("game authors")
def compile_(
    game: AnyGame,
    terminal: Terminal,
    plugins: Plugins,
    bot: Annotated[
        str,
        typer.Option(
            metavar="FILE.py:f", help="Compile this bot too. It is a function of (game, state)."
        ),
    ] = "",
    json: Annotated[
        bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")
    ] = False,
) -> int:
    """Check that a game or a bot compiles to machine code.

    If it doesn't, this names the line and says what to write in its place.

    Example: engine compile kalah
    """
    function = plugins.function(bot) if bot else None
    with terminal.progress("compiling"):
        if bot:
            attempt = _try_bot(perfect_information(game, "A bot of (game, state)"), function, bot)
        else:
            attempt = _try_to_compile(game)
    if json:
        terminal.json(attempt._asdict())
    elif bot:
        _report_on_bot(attempt, terminal, is_decorated=plain_function(function) is not function)
    else:
        _report(attempt, terminal)
    return 0 if attempt.compiled else 1


def _try_to_compile(game: AnyGame) -> _Attempt:
    """Compile all the rules of a game, and measure how much faster they are."""
    began = time.perf_counter()
    try:
        if isinstance(game, HiddenGame):
            from turnkit_fast.functions import hidden_rules

            runner = compiled_function(hidden_rules.play_games)
            hidden_rules.check(runner, game)
            seconds = time.perf_counter() - began
            speedup = hidden_rules.speedup(runner, game)
        else:
            search = compiled_search(game)
            search.prepare()
            seconds = time.perf_counter() - began
            speedup = search.speedup()
        return _Attempt(compiled=True, reason=None, seconds=seconds, speedup=speedup)
    except Unsupported as refusal:
        seconds = time.perf_counter() - began
        return _Attempt(compiled=False, reason=str(refusal), seconds=seconds, speedup=None)


def _try_bot(game: Game[Any, Any], function: Any, name: str) -> _Attempt:
    """Compile a bot's function, and try it on a few positions."""
    function = plain_function(function)
    try:
        inspect.signature(function).bind(game, game.start())
    except (TypeError, ValueError):
        raise TurnkitError(
            f"{name} must be a function of (game, state). Name that function, as in FILE.py:choose."
        ) from None
    began = time.perf_counter()
    try:
        runner = compiled_function(function)
        runner.compile((game, game.start()), {})
        seconds = time.perf_counter() - began
        from turnkit_fast.functions import trial  # The compiler has been loaded by now.

        speedup = trial.speedup(runner, game)
        return _Attempt(compiled=True, reason=None, seconds=seconds, speedup=speedup)
    except Unsupported as refusal:
        seconds = time.perf_counter() - began
        return _Attempt(compiled=False, reason=str(refusal), seconds=seconds, speedup=None)


def _report_on_bot(attempt: _Attempt, terminal: Terminal, *, is_decorated: bool) -> None:
    """Tell the user in words what came of compiling a bot."""
    if attempt.reason is not None:
        terminal.say("This bot runs in plain Python.", bold=True)
        terminal.say(attempt.reason)
        return
    terminal.say(f"This bot compiles. That took {attempt.seconds:.1f} s.", "green")
    if attempt.speedup is None:
        terminal.say("It thinks for so long that it was not compared with plain Python.")
    else:
        terminal.say(f"On a few positions, it runs {attempt.speedup:,.1f} times as fast.")
    if attempt.speedup is not None and attempt.speedup < 1:
        terminal.say("It does so little in a move that compiling doesn't repay.")
    elif not is_decorated:
        terminal.say("To use that in matches, write @turnkit.compiled on the line above its def.")


def _report(attempt: _Attempt, terminal: Terminal) -> None:
    """Tell the user in words what came of compiling."""
    if attempt.reason is not None:
        terminal.say("This game runs in plain Python.", bold=True)
        terminal.say(attempt.reason)
        return
    terminal.say("This game compiles, and agrees with its plain rules on random play.", "green")
    terminal.say(
        f"That took {attempt.seconds:.1f} s. Random games run {attempt.speedup:,.0f} times as fast."
    )
    terminal.say("Large searches use the compiled rules; small ones are quicker without.")
