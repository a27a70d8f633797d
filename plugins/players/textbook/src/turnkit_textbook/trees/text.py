"""A tree as lines of text, for a terminal."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from turnkit import Game
from turnkit_textbook.trees import labels
from turnkit_textbook.trees.nodes import TreeNode
from turnkit_textbook.trees.pruning import visits_in

MAX_BOARD = 50
"""A position is shown beside its move if it fits in this many characters."""

_LEGEND = [
    "Values are p1's payoff: p1 takes the highest, its opponents the lowest.",
    "* marks the best line, and ~ an estimate.",
]
_COST_LEGEND = [labels.COST_LEGEND, "* marks the cheapest line, and ~ an estimate."]
_PRUNING_LEGEND = [
    f"{labels.ALPHA} is what p1 is sure of so far, and {labels.BETA} what it can be held to.",
    f"Once {labels.ALPHA} ≥ {labels.BETA}, a position's other moves are cut off.",
]
_ASCII = {labels.ALPHA: "alpha", labels.BETA: "beta", "∞": "inf", "→": "->", "≤": "<=", "≥": ">="}
_ASCII |= {"├": "|", "└": "`", "─": "-", "│": "|"}


class Line(NamedTuple):
    """One line for the terminal."""

    text: str
    color: str | None = None


def lines(game: Game[Any, Any], root: TreeNode) -> Iterator[Line]:
    """Yield the legend, and then a line for each position."""
    yield from map(Line, _LEGEND if root.to_goal is None else _COST_LEGEND)
    if root.window:
        yield from map(Line, _PRUNING_LEGEND)
    yield from _branch(game, root, lead="", indent="")


def in_ascii(text: str) -> str:
    """Return a line for a terminal that can't show Unicode."""
    return text.translate(str.maketrans(_ASCII))


def _branch(game: Game[Any, Any], node: TreeNode, lead: str, indent: str) -> Iterator[Line]:
    """Yield a node's line, which begins with `lead`, and those below, which begin with `indent`."""
    if node.is_cut:
        skipped = labels.positions(visits_in(node).minimax)
        yield Line(f"{lead}{labels.edge(node)}  cut off ({skipped})", "red")
        return
    star = "*" if node.best else ""
    parts = [
        star + labels.edge(node),
        labels.value(node),
        " ".join(labels.window(node)),
        f"[{labels.status(node)}]",
        _board(game, node.state),
    ]
    text = "  ".join(part for part in parts if part)
    yield Line(f"{lead}{text}".rstrip(), "green" if node.best else None)
    for child in node.children:
        if child is node.children[-1] and not node.hidden:
            yield from _branch(game, child, f"{indent}└─ ", f"{indent}   ")
        else:
            yield from _branch(game, child, f"{indent}├─ ", f"{indent}│  ")
    if node.hidden:
        yield Line(f"{indent}└─ ... and {node.hidden:,} more moves")


def _board(game: Game[Any, Any], state: Any) -> str:
    """Return a position on one line, row after row. A large board gives an empty text."""
    drawing = game.render(state)
    if "\n" not in drawing:
        return labels.shortened(drawing, MAX_BOARD)
    rows = [line.rstrip() for line in drawing.split("\n")]
    text = " / ".join(row for row in rows if row.strip("-+="))  # Ruled lines are left out.
    return text if len(text) <= MAX_BOARD else ""
