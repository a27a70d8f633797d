"""A tree as a textbook draws it: p1's choices point up, and the other seat's down."""

import itertools
from collections.abc import Iterator

from turnkit._api.game import CHANCE
from turnkit._display import tree_labels
from turnkit._drawing.artist import Picture
from turnkit._drawing.canvas import INK, PALETTE, Canvas
from turnkit._solve.tree_nodes import TreeNode

ACROSS, DOWN = 52.0, 78.0
LETTER = 11.0
"""The room between two leaves for each letter of a move's name, so that names don't overlap."""
_SHAPES = {
    0: "M{} {}m0 -22l24 36h-48z",
    1: "M{} {}m0 22l24 -36h-48z",
    None: "M{} {}m-19 -14h38v28h-38z",
}
_FILLS = {0: "#cfe4f7", 1: "#f9dcc2", CHANCE: "#e3e6ea", None: "#f3efe6"}


def picture(root: TreeNode) -> Picture:
    canvas, columns, leaves = Canvas(), dict[int, float](), itertools.count()
    longest = max(len(node.move or "") for _, node in tree_labels.walk(root))
    across = max(ACROSS, LETTER * min(longest, 20))
    _place(root, columns, leaves, across)
    nodes = [(node, columns[id(node)], 26 + DOWN * level) for level, node in tree_labels.walk(root)]
    for node, x, y in nodes:
        for child in () if node.is_cut else node.children:
            end = columns[id(child)]
            color = PALETTE["green" if child.best else "grey"]
            style = {"stroke_width": 3 if child.best else 1, "stroke_dasharray": 4 * child.is_cut}
            canvas.path("M{} {}L{} {}", x, y, end, y + DOWN, stroke=color, **style)
            canvas.text(child.move, (x + 2 * end) / 3 + 9, y + 0.58 * DOWN, 12)
            if child.cost is not None:
                cost = f"+{tree_labels.amount(child.cost)}"
                canvas.text(cost, (x + end) / 2 + 9, y + 0.4 * DOWN, 11)
    for node, x, y in nodes:
        look = {"stroke": PALETTE["grey"], "opacity": 0.4 if node.is_cut else 1}
        if node.turn == CHANCE:
            canvas.circle(x, y, 19, _FILLS[CHANCE], **look)
        else:
            kind = None if node.turn is None else min(node.turn, 1)
            canvas.path(_SHAPES[kind], x, y, fill=_FILLS[kind], **look)
        canvas.text("cut" if node.is_cut else tree_labels.value(node), x, y, 12, INK)
    measure = "value for p1" if root.to_goal is None else "least cost"
    text = f"A game tree, whose {measure} is {tree_labels.value(root)}"
    height = max(y for _, _, y in nodes) + 28
    return Picture(across * next(leaves) + 10, height, tuple(canvas.elements), text, True)


def _place(
    node: TreeNode, columns: dict[int, float], leaves: Iterator[int], across: float
) -> float:
    """A parent stands above the middle of its children. A tree is at most 50 deep."""
    below = [_place(child, columns, leaves, across) for child in node.children if not node.is_cut]
    columns[id(node)] = (below[0] + below[-1]) / 2 if below else across * (next(leaves) + 0.5)
    return columns[id(node)]
