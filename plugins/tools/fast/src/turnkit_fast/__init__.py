"""Compiles a game's own methods to machine code, and searches them with kernels that know no game.

The path of one search: `offer` loads `search`, which picks one of the `kernels`. `fitting` learns
the shape of the game's positions, `rules` compiles the `entries` for that shape, and `comparison`
checks the result against the plain rules. LLVM is imported only when a large job needs it.

The package `functions` compiles a search that somebody else has written, for `turnkit.compiled`.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from turnkit import Game, hookimpl
from turnkit_fast.offer import compiled_function, compiled_search

if TYPE_CHECKING:
    from turnkit_fast.functions.calling import CompiledFunction
    from turnkit_fast.search import Search


@hookimpl
def turnkit_compile(game: Game[Any, Any]) -> "Search":
    """Offer compiled search for a game."""
    return compiled_search(game)


@hookimpl
def turnkit_compile_function(function: Callable[..., Any]) -> "CompiledFunction":
    """Offer to run a function under `turnkit.compiled`."""
    return compiled_function(function)


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int]]:
    """Add the command `engine compile`."""
    from turnkit_fast.command import compile_

    return {"compile": compile_}
