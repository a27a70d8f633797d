"""`engine tree`: the minimax tree, in the terminal or through Graphviz."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from turnkit._api.commands import command_for
from turnkit._api.game import Game
from turnkit._base.text import count, shorten
from turnkit._cli import tree_pictures as pictures
from turnkit._cli.flags import Moves
from turnkit._cli.terminal import Terminal
from turnkit._cli.tree_files import TreeFiles
from turnkit._display import tree_labels as labels
from turnkit._loading.plugins import Plugins
from turnkit._solve import tree as trees
from turnkit._solve.tree_nodes import TreeNode

_LEGEND = (
    "Values are p1's payoff: p1 takes the highest, its opponents the lowest.",
    "* marks the best line, and ~ an estimate.",
)
_COST_LEGEND = (labels.COST_LEGEND, "* marks the cheapest line, and ~ an estimate.")
_PRUNING_LEGEND = (
    f"{labels.ALPHA} is what p1 is sure of so far, and {labels.BETA} what it can be held to.",
    f"Once {labels.ALPHA} ≥ {labels.BETA}, a position's other moves are cut off.",
)


@command_for("students")
def tree(
    game: Game[Any, Any],
    plugins: Plugins,
    terminal: Terminal,
    moves: Moves = "",
    depth: Annotated[
        int | None, typer.Option(metavar="N", help="Plies to show. By default, what is readable.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .dot, .svg, .png or .pdf file.")
    ] = None,
    pruning: Annotated[
        bool, typer.Option("--pruning", help="Show how alpha-beta walks it.")
    ] = False,
) -> None:
    """Show the minimax tree, or how alpha-beta prunes it."""
    files = TreeFiles(out, game, plugins, terminal) if out else None
    root = trees.tree(game, moves, depth=depth, plugins=plugins, pruning=pruning)
    if files:
        files.write(pictures.graphviz(game, root))
    else:
        _show(game, root, terminal)
    for line in labels.savings(root):
        terminal.say(line, bold=True)
    shown = max(level for level, _ in labels.walk(root))
    if (
        depth
        and shown < depth
        and any(n.turn is not None and not n.children for _, n in labels.walk(root))
    ):
        terminal.warn(
            f"Only {shown} plies fit in the limit of {trees.MAX_NODES} positions. "
            "Use --moves to look further down a line."
        )


def _show(game: Game[Any, Any], root: TreeNode, terminal: Terminal) -> None:
    is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    legend = _LEGEND if root.to_goal is None else _COST_LEGEND
    lines: list[tuple[str, str | None]] = [(text, None) for text in legend]
    lines += [(text, None) for text in _PRUNING_LEGEND if root.window]
    for text, color in [*lines, *_lines(game, root, "", "")]:
        terminal.say(text if is_unicode else labels.in_ascii(text), color)


def _lines(
    game: Game[Any, Any], node: TreeNode, lead: str, indent: str
) -> Iterator[tuple[str, str | None]]:
    if node.is_cut:
        skipped = count(labels.skipped(node), "position")
        yield f"{lead}{labels.edge(node)}  cut off ({skipped})", "red"
        return
    drawing = game.render(node.state)
    drawing = shorten(drawing if "\n" not in drawing else _flattened(game, node.state), 50)
    facts = [labels.value(node), " ".join(labels.window(node)), f"[{labels.status(node)}]", drawing]
    text = "  ".join(filter(None, ["*" * node.best + labels.edge(node), *facts]))
    yield f"{lead}{text}".rstrip(), "green" if node.best else None
    for child in node.children:
        is_last = child is node.children[-1] and not node.hidden
        branch, below = ("└─", "   ") if is_last else ("├─", "│  ")
        yield from _lines(game, child, f"{indent}{branch} ", indent + below)
    if node.hidden:
        yield f"{indent}└─ ... and {node.hidden:,} more moves", None


def _flattened(game: Game[Any, Any], state: Any) -> str:
    """A small board, row after row on one line. A large one is left to the moves above it."""
    rows = [line.rstrip() for line in game.render(state).split("\n")]
    text = " / ".join(row for row in rows if row.strip("-+="))
    return text if len(text) <= 50 else ""
