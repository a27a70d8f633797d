"""Four searches as textbooks give them, one to a file; and `engine tree`, which draws them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from turnkit import Plugins, hookimpl
from turnkit_textbook.players import AlphaBeta, Expectimax, Minimax, Uct

if TYPE_CHECKING:
    from turnkit_textbook.trees.nodes import TreeNode


@hookimpl
def turnkit_players() -> dict[str, Callable[..., Any]]:
    return {
        "textbook.minimax": Minimax,
        "textbook.alphabeta": AlphaBeta,
        "textbook.expectimax": Expectimax,
        "textbook.uct": Uct,
    }


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int | None]]:
    from turnkit_textbook.trees import command

    return {"tree": command.tree}


def tree(
    game: Any,
    moves: str | list[str] = "",
    *,
    depth: int | None = None,
    plugins: Plugins | None = None,
    pruning: bool = False,
) -> "TreeNode":
    """Return the root of the tree that `engine tree` shows. A notebook draws it."""
    from turnkit_textbook.trees import building

    return building.tree(game, moves, depth=depth, plugins=plugins, pruning=pruning)
