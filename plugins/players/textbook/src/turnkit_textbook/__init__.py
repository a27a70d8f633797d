"""Four searches as textbooks give them, one to a file; and the commands that draw them."""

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
    from turnkit_textbook import commands

    return {"tree": commands.tree, "steps": commands.steps}


@hookimpl
def turnkit_resolve(kind: str, name: str) -> type | None:
    """Take a name such as `[[3,12,8],[2,4,6]]` for the game that has this tree."""
    if kind != "game" or not name.startswith("["):
        return None
    from turnkit_textbook import typed_trees

    return typed_trees.game_class(name)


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
