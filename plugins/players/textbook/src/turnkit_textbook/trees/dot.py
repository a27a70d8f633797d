"""A tree as a Graphviz graph."""

from typing import Any

import graphviz

from turnkit import CHANCE, Game
from turnkit.toolkit import printable
from turnkit_textbook.trees import labels
from turnkit_textbook.trees.nodes import TreeNode

MAX_ROWS, MAX_COLUMNS = 20, 60
"""How much of a position's text is shown in its box."""

_LEGEND = "Values are p1's payoff; ~ is an estimate; the best line is bold."
_COST_LEGEND = f"{labels.COST_LEGEND}\n~ is an estimate; the cheapest line is bold."
_PRUNING_LEGEND = (
    "▲ p1 takes the highest   ▼ the others take the lowest   dashed: cut off   ~ an estimate"
)
_RED, _WON, _LOST, _LEVEL = "#b03a2e", "#d5ecf7", "#fbe0cc", "#f0f0f0"
_CENTRED, _FLUSH_LEFT = r"\n", r"\l"  # Graphviz's two ways to end a line


def graph_of(game: Game[Any, Any], root: TreeNode) -> Any:
    """Return the tree as a `graphviz.Digraph`."""
    graph = graphviz.Digraph("minimax")
    if root.window:  # From the top down and with small boxes, as on a slide.
        legend = _label("\n".join([" ", _PRUNING_LEGEND, *labels.savings(root)]))
        graph.attr(label=legend, fontname="sans-serif", fontsize="18", ordering="out")
        graph.attr(pad="0.2", nodesep="0.1", ranksep="0.55")
        font = {"fontname": "sans-serif", "fontsize": "16"}
    else:
        graph.attr(rankdir="LR", label=_label(_LEGEND if root.to_goal is None else _COST_LEGEND))
        font = {"fontname": "monospace"}
    graph.attr("node", shape="box", style="rounded,filled", **font)
    graph.attr("edge", **font)
    names = {id(node): f"n{number}" for number, (_, node) in enumerate(root.walk())}
    for _, node in root.walk():
        graph.node(names[id(node)], **_box(game, node))
        for child in node.shown_children:
            graph.edge(names[id(node)], names[id(child)], **_arrow(child))
    return graph


def _box(game: Game[Any, Any], node: TreeNode) -> dict[str, str]:
    """Return the attributes of a node."""
    if node.is_cut:
        colors = {"color": _RED, "fontcolor": _RED}
        return {"label": "cut", "style": "rounded,dashed", "width": "0.4", **colors}
    look = {"fillcolor": _fill(node), "penwidth": "3" if node.best else "1"}
    if node.window:
        text = "\n".join([_symbol(node) + labels.value(node), *labels.window(node)])
        return {"label": _label(text), "margin": "0.07,0.04", **look}
    board = game.render(node.state).split("\n")[:MAX_ROWS]
    rows = [labels.shortened(row, MAX_COLUMNS) for row in board]
    rows.append(f"{labels.status(node)}: {labels.value(node)}")
    if node.hidden:
        rows.append(f"({node.hidden:,} more moves)")
    return {"label": _label("\n".join(rows) + "\n", _FLUSH_LEFT), **look}


def _arrow(child: TreeNode) -> dict[str, str]:
    """Return the attributes of the edge that leads to a node."""
    look = {"label": _label(f" {labels.edge(child)} "), "penwidth": "3" if child.best else "1"}
    if child.is_cut:
        look |= {"style": "dashed", "color": _RED, "arrowhead": "tee"}
    return look


def _fill(node: TreeNode) -> str:
    if node.value == 0:
        return _LEVEL
    return _WON if node.value > 0 else _LOST


def _symbol(node: TreeNode) -> str:
    """Return the textbook's sign for a maximizing node, a minimizing node or a chance node."""
    if not node.children:
        return ""
    if node.turn == CHANCE:
        return "● "
    return "▲ " if node.turn == 0 else "▼ "


def _label(text: str, line_end: str = _CENTRED) -> str:
    """Return a label in which Graphviz reads no backslash, entity or HTML as a command."""
    text = graphviz.escape(printable(text, lines=True))
    label: str = graphviz.nohtml(text.replace("&", "&amp;").replace("\n", line_end))
    return label
