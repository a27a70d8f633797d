"""A tree as a Graphviz file."""

from typing import Any

from turnkit._api.game import CHANCE, Game
from turnkit._base.text import printable, shorten
from turnkit._display import tree_labels as labels
from turnkit._solve.tree_nodes import TreeNode

_LEGEND = "Values are p1's payoff; ~ is an estimate; the best line is bold."
_COST_LEGEND = f"{labels.COST_LEGEND}\n~ is an estimate; the cheapest line is bold."
_PRUNING_LEGEND = (
    "▲ p1 takes the highest   ▼ the others take the lowest   dashed: cut off   ~ an estimate"
)


def _quoted(text: str, newline: str = r"\n") -> str:
    text = printable(text, lines=True).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + text.replace("&", "&amp;").replace("\n", newline) + '"'


def graphviz(game: Game[Any, Any], root: TreeNode) -> str:
    if root.window:  # From the top down and with small boxes, as on a slide.
        legend = _quoted("\n".join([" ", _PRUNING_LEGEND, *labels.savings(root)]))
        look = f'label={legend}, fontname="sans-serif", fontsize=18'
        look += ", pad=0.2, nodesep=0.1, ranksep=0.55, ordering=out"
        font = 'fontname="sans-serif", fontsize=16'
    else:
        legend = _quoted(_LEGEND if root.to_goal is None else _COST_LEGEND)
        look, font = f"rankdir=LR, label={legend}", 'fontname="monospace"'
    lines = [
        "digraph minimax {",
        f"graph [{look}];",
        f'node [shape=box, style="rounded,filled", {font}];',
        f"edge [{font}];",
    ]
    numbers = {id(node): number for number, (_, node) in enumerate(labels.walk(root))}
    for _, node in labels.walk(root):
        name = f"n{numbers[id(node)]}"
        lines.append(f"{name} [{_box(game, node)}];")
        for child in () if node.is_cut else node.children:
            style = f"label={_quoted(f' {labels.edge(child)} ')}, penwidth={1 + 2 * child.best}"
            style += ', style=dashed, color="#b03a2e", arrowhead=tee' * child.is_cut
            lines.append(f"{name} -> n{numbers[id(child)]} [{style}];")
    return "\n    ".join(lines) + "\n}\n"


def _box(game: Game[Any, Any], node: TreeNode) -> str:
    if node.is_cut:
        return (
            'label="cut", style="rounded,dashed", color="#b03a2e", fontcolor="#b03a2e", width=0.4'
        )
    fill = "#d5ecf7" if node.value > 0 else "#fbe0cc" if node.value < 0 else "#f0f0f0"
    if node.window:
        mark = {0: "▲ ", CHANCE: "● "}.get(node.turn or 0, "▼ ") if node.children else ""
        label = _quoted("\n".join([mark + labels.value(node), *labels.window(node)]))
        label += ', margin="0.07,0.04"'
    else:
        drawing = "\n".join(shorten(row, 60) for row in game.render(node.state).split("\n")[:20])
        more = f"({node.hidden:,} more moves)\n" if node.hidden else ""
        label = _quoted(f"{drawing}\n{labels.status(node)}: {labels.value(node)}\n{more}", r"\l")
    return f'label={label}, fillcolor="{fill}", penwidth={1 + 2 * node.best}'
