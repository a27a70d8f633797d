"""Compiles a game's own methods to machine code, and searches them with kernels that know no game.

Nothing here imports LLVM until a large job asks for compiled search.
"""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

import turnkit
from turnkit import Game, Unsupported, hookimpl

if TYPE_CHECKING:
    from turnkit_fast.search import Search


@hookimpl
def turnkit_compile(game: Game[Any, Any]) -> "Search":
    try:
        from turnkit_fast.search import Search
    except Exception as error:
        raise Unsupported(
            f"The compiler can't be loaded ({error}). It needs llvmlite, which has no build for "
            "some systems; set TURNKIT_DISABLE=fast there."
        ) from error
    return Search(game)


def compile_(
    game: Game[Any, Any],
    terminal: "turnkit.Terminal",
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> int:
    """Compile a game ahead of time, or say why it runs in plain Python."""
    began, reason, speedup = time.perf_counter(), None, None
    try:
        with terminal.progress("compiling"):
            search = turnkit_compile(game)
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


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int]]:
    return {"compile": compile_}
