"""The command `engine tree`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from turnkit import Game, Plugins, Terminal
from turnkit.toolkit import command_for


@command_for("students")
def tree(
    game: Game[Any, Any],
    plugins: Plugins,
    terminal: Terminal,
    moves: Annotated[
        str,
        typer.Option(metavar="MOVES", help='Start after these moves: "4 4 5".', show_default=False),
    ] = "",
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
    # Every command imports this module, so the rest waits until now.
    from turnkit_textbook.trees import building, dot, labels, text
    from turnkit_textbook.trees.files import TreeFiles

    files = TreeFiles(out, game, plugins, terminal) if out else None
    root = building.tree(game, moves, depth=depth, plugins=plugins, pruning=pruning)
    if files:
        files.write(dot.graph_of(game, root))
    else:
        is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
        for line in text.lines(game, root):
            terminal.say(line.text if is_unicode else text.in_ascii(line.text), line.color)
    for sentence in labels.savings(root):
        terminal.say(sentence, bold=True)
    shown = max(level for level, _ in root.walk())
    goes_on = any(node.turn is not None and not node.children for _, node in root.walk())
    if depth and shown < depth and goes_on:
        terminal.warn(
            f"Only {shown} plies fit in the limit of {building.MAX_NODES} positions. "
            "Use --moves to look further down a line."
        )
