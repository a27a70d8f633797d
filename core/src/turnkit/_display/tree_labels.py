"""The words and numbers on a tree, for the terminal and for a picture."""

import math
from collections.abc import Iterator

from turnkit._api.game import seat_name
from turnkit._base.text import count
from turnkit._solve.tree_nodes import TreeNode, Visits

ALPHA, BETA = "\N{GREEK SMALL LETTER ALPHA}", "\N{GREEK SMALL LETTER BETA}"
COST_LEGEND = "Each move has its cost, and each position the least cost from there to a goal."
_ASCII = {ALPHA: "alpha", BETA: "beta", "∞": "inf", "→": "->", "≤": "<=", "≥": ">="}
_ASCII |= {"├": "|", "└": "`", "─": "-", "│": "|"}


def in_ascii(text: str) -> str:
    return text.translate(str.maketrans(_ASCII))


def walk(root: TreeNode) -> Iterator[tuple[int, TreeNode]]:
    """Each position that is shown, with its level."""
    todo = [(0, root)]
    for level, node in todo:
        yield level, node
        todo += [(level + 1, child) for child in node.children if not node.is_cut]


def _number(value: float) -> str:
    if math.isinf(value):
        return "+∞" if value > 0 else "-∞"
    return f"{value:+.3g}" if value else "0"


def amount(cost: float) -> str:
    return "∞" if math.isinf(cost) else f"{float(cost):.10g}"


def value(node: TreeNode) -> str:
    if node.to_goal is not None:
        return ("" if node.exact else "~") + amount(node.to_goal)
    relation = {"lower": "≥", "upper": "≤", None: ""}[node.bound]
    return relation + ("" if node.exact else "~") + _number(node.value)


def window(node: TreeNode) -> list[str]:
    """Alpha and beta on arrival, each with what this position changes it to."""
    return [
        f"{name}={_number(first)}" + (f"→{_number(last)}" if last != first else "")
        for name, first, last in zip(
            (ALPHA, BETA), node.window or (), node.narrowed or (), strict=False
        )
    ]


def skipped(node: TreeNode) -> int:
    return 1 + sum(map(skipped, node.children))


def status(node: TreeNode) -> str:
    if node.to_goal is not None:
        return "to go" if node.turn is not None else "solved" if node.value > 0 else "dead end"
    return "game over" if node.turn is None else f"{seat_name(node.turn)} to move"


def edge(node: TreeNode) -> str:
    odds = "" if node.probability is None else f" (p={node.probability:.3g})"
    cost = "" if node.cost is None else f" (cost {amount(node.cost)})"
    return f"{node.move or 'start'}{odds}{cost}"


def savings(root: TreeNode) -> list[str]:
    def sentence(where: str, visits: Visits) -> str:
        pruned = count(visits.alpha_beta, "position")
        return f"{where}, alpha-beta visits {pruned} and plain minimax {visits.minimax:,}."

    lines = [sentence("In this tree", root.visits)] if root.visits else []
    if root.visits_to_the_end not in (None, root.visits) and root.visits_to_the_end:
        lines.append(sentence("To the end of the game", root.visits_to_the_end))
    return lines
