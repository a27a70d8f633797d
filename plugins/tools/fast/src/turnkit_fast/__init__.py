"""Compiles a game's own methods to machine code, and searches them with kernels that know no game.

Nothing here imports LLVM until a large job asks for compiled search.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from turnkit import Game, hookimpl
from turnkit_fast.offer import compiled_search

if TYPE_CHECKING:
    from turnkit_fast.search import Search


@hookimpl
def turnkit_compile(game: Game[Any, Any]) -> "Search":
    return compiled_search(game)


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int]]:
    from turnkit_fast.command import compile_

    return {"compile": compile_}
