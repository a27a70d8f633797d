"""`engine compile`."""

import time
from typing import Annotated, Any

import typer

from turnkit import Game, Terminal, Unsupported
from turnkit.toolkit import command_for
from turnkit_fast.offer import compiled_search


@command_for("game authors")
def compile_(
    game: Game[Any, Any],
    terminal: Terminal,
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> int:
    """Compile a game ahead of time, or say why it can't be."""
    began, reason, speedup = time.perf_counter(), None, None
    try:
        with terminal.progress("compiling"):
            search = compiled_search(game)
            search.prepare()
            seconds = time.perf_counter() - began
            speedup = search.speedup()
    except Unsupported as refusal:
        reason, seconds = str(refusal), time.perf_counter() - began
    if json:
        terminal.json(
            {"compiled": not reason, "reason": reason, "seconds": seconds, "speedup": speedup}
        )
    elif reason:
        terminal.say("This game runs in plain Python.", bold=True)
        terminal.say(reason)
    else:
        terminal.say("This game compiles, and agrees with its plain rules on random play.", "green")
        terminal.say(f"That took {seconds:.1f} s. Random games run {speedup:,.0f} times as fast.")
        terminal.say("Large searches use the compiled rules; small ones are quicker without.")
    return 1 if reason else 0
