"""The command `engine compile`."""

import time
from typing import Annotated, Any, NamedTuple

import typer

from turnkit import Game, Terminal, Unsupported
from turnkit.toolkit import command_for
from turnkit_fast.offer import compiled_search


class _Attempt(NamedTuple):
    """What came of compiling a game. The fields are the keys of the command's JSON."""

    compiled: bool
    reason: str | None
    seconds: float
    speedup: float | None


@command_for("game authors")
def compile_(
    game: Game[Any, Any],
    terminal: Terminal,
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> int:
    """Compile a game ahead of time, or say why it can't be."""
    with terminal.progress("compiling"):
        attempt = _try_to_compile(game)
    if json:
        terminal.json(attempt._asdict())
    else:
        _report(attempt, terminal)
    return 0 if attempt.compiled else 1


def _try_to_compile(game: Game[Any, Any]) -> _Attempt:
    """Compile all the rules of a game, and measure how much faster they are."""
    began = time.perf_counter()
    try:
        search = compiled_search(game)
        search.prepare()
        seconds = time.perf_counter() - began
        return _Attempt(compiled=True, reason=None, seconds=seconds, speedup=search.speedup())
    except Unsupported as refusal:
        seconds = time.perf_counter() - began
        return _Attempt(compiled=False, reason=str(refusal), seconds=seconds, speedup=None)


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
