"""The words and numbers on a tree, for the terminal and for a picture."""

import math

from turnkit import CHANCE
from turnkit_textbook.trees.nodes import TreeNode, Visits

ALPHA, BETA = "\N{GREEK SMALL LETTER ALPHA}", "\N{GREEK SMALL LETTER BETA}"
COST_LEGEND = "Each move has its cost, and each position the least cost from there to a goal."


def amount(cost: float) -> str:
    """Return a cost as text."""
    return "∞" if math.isinf(cost) else f"{float(cost):.10g}"


def value(node: TreeNode) -> str:
    """Return a node's value or its cost to a goal, marked if it is a bound or an estimate."""
    estimate = "" if node.exact else "~"
    if node.to_goal is not None:
        return estimate + amount(node.to_goal)
    relation = {"lower": "≥", "upper": "≤", None: ""}[node.bound]
    return relation + estimate + signed(node.value)


def window(node: TreeNode) -> list[str]:
    """Return alpha and beta on arrival, each with what this position changes it to."""
    if node.window is None or node.narrowed is None:
        return []
    texts = []
    for name, first, last in zip((ALPHA, BETA), node.window, node.narrowed, strict=True):
        change = "" if last == first else f"→{signed(last)}"
        texts.append(f"{name}={signed(first)}{change}")
    return texts


def status(node: TreeNode) -> str:
    """Return who is to move at a node, or how the game has ended."""
    if node.to_goal is not None:
        if node.turn is not None:
            return "to go"
        return "solved" if node.value > 0 else "dead end"
    if node.turn is None:
        return "game over"
    return "chance to move" if node.turn == CHANCE else f"p{node.turn + 1} to move"


def edge(node: TreeNode) -> str:
    """Return the name of the move that leads to a node, with its probability or its cost."""
    probability = "" if node.probability is None else f" (p={node.probability:.3g})"
    cost = "" if node.cost is None else f" (cost {amount(node.cost)})"
    return f"{node.move or 'start'}{probability}{cost}"


def positions(number: int) -> str:
    """Return a number with the word "position" or "positions"."""
    return "1 position" if number == 1 else f"{number:,} positions"


def shortened(text: str, most: int) -> str:
    """Return the text, cut to at most that many characters."""
    return text if len(text) <= most else text[: most - 3] + "..."


def savings(root: TreeNode) -> list[str]:
    """Return the sentences that compare alpha-beta with plain minimax, if pruning is shown."""
    lines = []
    if root.visits:
        lines.append(_comparison("In this tree", root.visits))
    if root.visits_to_the_end and root.visits_to_the_end != root.visits:
        lines.append(_comparison("To the end of the game", root.visits_to_the_end))
    return lines


def _comparison(where: str, visits: Visits) -> str:
    pruned = positions(visits.alpha_beta)
    return f"{where}, alpha-beta visits {pruned} and plain minimax {visits.minimax:,}."


def signed(number: float) -> str:
    """Return a value with its sign: a whole number in full, and any other in a few digits."""
    if math.isinf(number):
        return "+∞" if number > 0 else "-∞"
    if number == 0:
        return "0"
    return f"{number:+.3g}" if abs(number) < 1 else f"{round(number, 3):+.10g}"
