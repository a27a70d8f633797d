"""Compiles a game's own methods with numba, and searches them with kernels that know no game.

Nothing here imports numba until a large job asks for compiled search.
"""

from collections.abc import Callable
from typing import Any

import turnkit
from turnkit import Compilable, CompiledSearch, Game, Unsupported, hookimpl


@hookimpl
def turnkit_compile(game: Game[Any, Any]) -> CompiledSearch:
    if not isinstance(game, Compilable):
        raise Unsupported("The game has no fits_in_64_bits() method, which is how it opts in.")
    if not game.fits_in_64_bits():
        raise Unsupported("With these options, the game's numbers don't fit in 64 bits.")
    try:
        from turnkit_fast.search import Search
    except Exception as error:
        raise Unsupported(f"numba can't be imported ({error}). Install it with pip.") from error
    return Search(game)


def compile_(game: Game[Any, Any], terminal: "turnkit.Terminal") -> int:
    """Compile a game ahead of time, or say why it runs in plain Python."""
    try:
        with terminal.progress("compiling"):
            search: Any = turnkit_compile(game)
            search.prepare()
    except Unsupported as reason:
        terminal.say("This game runs in plain Python.", bold=True)
        for line in str(reason).splitlines():
            terminal.say(line)
        return 1
    terminal.say("This game compiles, and agrees with its plain rules on random play.", "green")
    terminal.say("Large searches use the compiled rules; small ones are quicker without.")
    return 0


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int]]:
    return {"compile": compile_}
