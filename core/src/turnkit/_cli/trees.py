"""`engine tree`: the minimax tree, in the terminal or through Graphviz."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from turnkit._api.errors import TurnkitError
from turnkit._api.game import Game, seat_name
from turnkit._api.text import printable, shorten
from turnkit._api.writing import write_whole
from turnkit._cli.flags import Moves
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._solve import tree as trees
from turnkit._solve.tree import TreeNode

_LEGEND = "Values are p1's payoff; ~ is an estimate; the best line is bold."
_PICTURES = (".svg", ".png", ".pdf")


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
) -> None:
    """Show how minimax reasons: positions, their values and the best line."""
    if out and out.suffix.lower() not in (".dot", ".gv", *_PICTURES):
        raise TurnkitError(f"Can't tell what {out} should be. End it in .dot, .svg, .png or .pdf.")
    terminal.writable(out, ".dot", ".gv", *_PICTURES)
    root = trees.tree(game, moves, depth=depth, plugins=plugins)
    if out:
        _write(_graphviz(game, root), out, terminal)
    else:
        terminal.say("Values are p1's payoff: p1 takes the highest, its opponents the lowest.")
        terminal.say("* marks the best line, and ~ an estimate.")
        fancy = (sys.stdout.encoding or "").lower().startswith("utf")
        for text, node in _lines(
            game, root, "", "", ["├─", "└─", "│"] if fancy else ["|-", "`-", "|"]
        ):
            terminal.say(text, "green" if node.best else None)
    shown = max(level for level, _ in _walk(root))
    if (
        depth
        and shown < depth
        and any(n.turn is not None and not n.children for _, n in _walk(root))
    ):
        terminal.warn(
            f"Only {shown} plies fit in the limit of {trees.MAX_NODES} positions. "
            "Use --moves to look further down a line."
        )


def _walk(root: TreeNode) -> Iterator[tuple[int, TreeNode]]:
    todo = [(0, root)]
    for level, node in todo:
        yield level, node
        todo += [(level + 1, child) for child in node.children]


def _value(node: TreeNode) -> str:
    number = f"{node.value:+.3g}" if node.value else "0"
    return number if node.exact else f"~{number}"


def _status(node: TreeNode) -> str:
    return "game over" if node.turn is None else f"{seat_name(node.turn)} to move"


def _edge(node: TreeNode) -> str:
    odds = "" if node.probability is None else f" (p={node.probability:.3g})"
    return f"{node.move or 'start'}{odds}"


def _lines(
    game: Game[Any, Any], node: TreeNode, lead: str, indent: str, twigs: list[str]
) -> Iterator[tuple[str, TreeNode]]:
    drawing = game.render(node.state)
    drawing = shorten(drawing if "\n" not in drawing else _flattened(game, node.state), 50)
    mark = "*" if node.best else ""
    yield f"{lead}{mark}{_edge(node)}  {_value(node)}  [{_status(node)}]  {drawing}".rstrip(), node
    fork, corner, trunk = twigs
    for child in node.children:
        last = child is node.children[-1] and not node.hidden
        branch, below = (corner, "   ") if last else (fork, f"{trunk}  ")
        yield from _lines(game, child, f"{indent}{branch} ", indent + below, twigs)
    if node.hidden:
        yield f"{indent}{corner} ... and {node.hidden:,} more moves", TreeNode(None, None, None)


def _flattened(game: Game[Any, Any], state: Any) -> str:
    """A small board, row after row on one line. A large one is left to the moves above it."""
    rows = [line.rstrip() for line in game.render(state).split("\n")]
    text = " / ".join(row for row in rows if row.strip("-+="))
    return text if len(text) <= 50 else ""


def _graphviz(game: Game[Any, Any], root: TreeNode) -> str:
    def quoted(text: str, newline: str = r"\n") -> str:
        text = printable(text, lines=True).replace("\\", "\\\\").replace('"', '\\"')
        return '"' + text.replace("&", "&amp;").replace("\n", newline) + '"'

    lines = [
        "digraph minimax {",
        f'graph [rankdir=LR, label="{_LEGEND}"];',
        'node [shape=box, style="rounded,filled", fontname="monospace"];',
        'edge [fontname="monospace"];',
    ]
    numbers = {id(node): number for number, (_, node) in enumerate(_walk(root))}
    for _, node in _walk(root):
        name = f"n{numbers[id(node)]}"
        drawing = "\n".join(shorten(row, 60) for row in game.render(node.state).split("\n")[:20])
        more = f"({node.hidden:,} more moves)\n" if node.hidden else ""
        label = quoted(f"{drawing}\n{_status(node)}: {_value(node)}\n{more}", r"\l")
        fill = "#d5ecf7" if node.value > 0 else "#fbe0cc" if node.value < 0 else "#f0f0f0"
        lines.append(f'{name} [label={label}, fillcolor="{fill}", penwidth={1 + 2 * node.best}];')
        for child in node.children:
            style = f"label={quoted(_edge(child))}, penwidth={1 + 2 * child.best}"
            lines.append(f"{name} -> n{numbers[id(child)]} [{style}];")
    return "\n    ".join(lines) + "\n}\n"


def _write(source: str, out: Path, terminal: Terminal) -> None:
    """The file that was asked for and, unless that name is taken, its companion."""
    wants_picture = out.suffix.lower() in _PICTURES
    text, picture = (
        (out.with_suffix(".dot"), out) if wants_picture else (out, out.with_suffix(".svg"))
    )
    dot = shutil.which("dot")
    if not wants_picture or not (dot or text.exists()):
        write_whole(text, source)
        terminal.say(f"Wrote {text}")
    if not dot:
        terminal.warn("Graphviz is not installed, so there is no picture. See graphviz.org.")
    elif wants_picture or not picture.exists():
        command = [dot, f"-T{picture.suffix[1:].lower()}"]
        done = subprocess.run(command, input=source.encode(), capture_output=True)
        if done.returncode:
            raise TurnkitError(f"Graphviz failed: {done.stderr.decode(errors='replace').strip()}")
        write_whole(picture, done.stdout)
        terminal.say(f"Wrote {picture}")
    else:
        terminal.warn(f"{picture} exists and was left as it is. To redraw it: --out {picture}")
