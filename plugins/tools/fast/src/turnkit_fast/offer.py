"""Loads the compiler, which takes time, once a game is to be compiled."""

from typing import TYPE_CHECKING, Any

from turnkit import Game, Unsupported

if TYPE_CHECKING:
    from turnkit_fast.search import Search


def compiled_search(game: Game[Any, Any]) -> "Search":
    """Return the compiled searches for this game. The rules are compiled at their first use."""
    try:
        from turnkit_fast.search import Search
    except Exception as error:
        raise Unsupported(
            f"The compiler can't be loaded ({error}). It needs llvmlite, which has no build for "
            "some systems; set TURNKIT_DISABLE=fast there."
        ) from error
    return Search(game)
