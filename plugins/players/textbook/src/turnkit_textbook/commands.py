"""The commands `engine tree` and `engine steps`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from turnkit import Game, Plugins, Puzzle, Terminal, TurnkitError
from turnkit.toolkit import command_for

Moves = Annotated[
    str,
    typer.Option(
        metavar="MOVES",
        help='Start from the position after these moves, such as "4 4 5".',
        show_default=False,
    ),
]
Depth = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="How many moves deep to go. By default, as many as stay readable."
    ),
]


@command_for("students")
def tree(
    game: Game[Any, Any],
    plugins: Plugins,
    terminal: Terminal,
    moves: Moves = "",
    depth: Depth = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the tree into a .dot, .svg, .png or .pdf file."),
    ] = None,
    pruning: Annotated[
        bool,
        typer.Option("--pruning", help="Show which moves alpha-beta looks at, and which it skips."),
    ] = False,
    worksheet: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Write an .html page for students to fill in, and one with the answers.",
        ),
    ] = None,
) -> None:
    """Show the minimax tree, or how alpha-beta prunes it.

    In place of a game, you may type a tree, such as "[[3,12],[2,4]]".

    Example: engine tree nim --sticks 5 --pruning
    """
    # Every command imports this module, so the rest waits until now.
    from turnkit_textbook.trees import building, dot, labels, text
    from turnkit_textbook.trees.files import PageFile, TreeFiles

    files = TreeFiles(out, game, plugins, terminal) if out else None
    sheet = key = None
    if worksheet:
        sheet = PageFile(worksheet, game, plugins, terminal)
        key = PageFile(worksheet.with_stem(f"{worksheet.stem}-key"), game, plugins, terminal)
    root = building.tree(game, moves, depth=depth, plugins=plugins, pruning=pruning)
    if sheet and key:
        from turnkit_textbook.pages import worksheets

        sheet.write(worksheets.blank(root))
        key.write(worksheets.key(root))
    if files:
        files.write(dot.graph_of(game, root))
    elif not worksheet:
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


@command_for("students")
def steps(
    game: Game[Any, Any],
    plugins: Plugins,
    terminal: Terminal,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .html file to write.")] = Path(
        "steps.html"
    ),
    moves: Moves = "",
    depth: Depth = None,
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="For a puzzle: the search to show, which is astar, ucs, greedy, bfs or dfs.",
        ),
    ] = "",
    heuristic: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.py:h",
            help="For a puzzle: use this heuristic in place of the puzzle's own.",
        ),
    ] = None,
) -> None:
    """Write a web page that steps through alpha-beta or A*.

    Example: engine steps maze --out astar.html
    """
    # Every command imports this module, so the rest waits until now.
    from turnkit_textbook.pages import alphabeta_steps, search_steps
    from turnkit_textbook.trees.files import PageFile

    page = PageFile(out, game, plugins, terminal)
    if isinstance(game, Puzzle):
        if depth is not None:
            raise TurnkitError("--depth is for games, and this is a puzzle. Leave it out.")
        page.write(search_steps.page(game, moves, method or "astar", heuristic, plugins))
    elif method or heuristic:
        raise TurnkitError("--method and --heuristic are for puzzles. Leave them out.")
    else:
        page.write(alphabeta_steps.page(game, moves, depth, plugins))
