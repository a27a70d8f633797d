"""Loads the compiler, which takes time, once a game or a function is to be compiled."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from turnkit import Game, Unsupported

if TYPE_CHECKING:
    from turnkit_fast.functions.calling import CompiledFunction
    from turnkit_fast.search import Search


def compiled_search(game: Game[Any, Any]) -> "Search":
    """Return the compiled searches for this game. The rules are compiled at their first use."""
    with _loading():
        from turnkit_fast.search import Search
    return Search(game)


@functools.lru_cache(maxsize=16)  # So a player's next match finds its search ready.
def compiled_function(function: Callable[..., Any]) -> "CompiledFunction":
    """Return what runs this function compiled. It is compiled when it is first given a game."""
    with _loading():
        from turnkit_fast.functions.calling import CompiledFunction
    return CompiledFunction(function)


@contextlib.contextmanager
def _loading() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise Unsupported(
            f"The compiler can't be loaded ({error}). It needs llvmlite, which has no build for "
            "some systems; set TURNKIT_DISABLE=fast there."
        ) from error
