"""A tree in a notebook, as a textbook draws it: p1's choices point up, and the others' down."""

import html
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement, tostring

from turnkit import CHANCE
from turnkit.toolkit import printable
from turnkit_textbook.trees import labels
from turnkit_textbook.trees.nodes import TreeNode

COLUMN, ROW, TOP = 52.0, 78.0, 26.0
"""In pixels: from one leaf to the next, from one level to the next, and above the root."""
LETTER = 11.0
"""The room between two leaves for each letter of a move's name, so that names don't overlap."""
_GREEN, _GREY, _INK = "#3f9e57", "#8d97a1", "#23272e"


class Tree(TreeNode):
    """The root of a tree. A notebook shows it as a picture."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{html.escape(line)}</p>" for line in labels.savings(self))
        return f'<div style="overflow-x:auto">{picture(self)}</div>{notes}'


def picture(root: TreeNode) -> str:
    """Return the tree as SVG."""
    layout = Layout(root, lambda node: node.shown_children)
    places = [(node, layout.x[id(node)], TOP + ROW * level) for level, node in root.walk()]
    width, height = layout.width + 10, max(y for _, _, y in places) + 28
    measure = "value for p1" if root.to_goal is None else "least cost"
    svg = Element("svg", viewBox=f"0 0 {width:g} {height:g}", width=f"{width:g}", role="img")
    svg.set("aria-label", f"A game tree, whose {measure} is {labels.value(root)}")
    svg.set("font-family", "system-ui, sans-serif")
    for node, x, y in places:
        for child in node.shown_children:
            _draw_edge(svg, child, x, y, layout.x[id(child)])
    for node, x, y in places:  # The nodes come last, so that they cover the ends of the edges.
        _draw_node(svg, node, x, y)
    return tostring(svg, encoding="unicode")


class Layout:
    """Where each node stands: leaves side by side, and a parent above its children's middle."""

    def __init__(self, root: TreeNode, children_of: Callable[[TreeNode], list[TreeNode]]) -> None:
        longest_name = max(len(node.move or "") for _, node in root.walk())
        self._column = max(COLUMN, LETTER * min(longest_name, 20))
        self._children_of = children_of
        self.width = 0.0
        self.x: dict[int, float] = {}
        """For the `id` of each node, its distance from the left."""
        self._place(root)

    def _place(self, node: TreeNode) -> float:
        below = [self._place(child) for child in self._children_of(node)]  # At most 50 levels.
        if below:
            self.x[id(node)] = (below[0] + below[-1]) / 2
        else:
            self.x[id(node)] = self.width + self._column / 2
            self.width += self._column
        return self.x[id(node)]


def _draw_edge(svg: Element, child: TreeNode, x: float, y: float, child_x: float) -> None:
    """Draw the move from the node at `x`, `y` to one of its children."""
    line = SubElement(svg, "path", d=f"M{x:g} {y:g}L{child_x:g} {y + ROW:g}")
    line.set("stroke", _GREEN if child.best else _GREY)
    line.set("stroke-width", "3" if child.best else "1")
    if child.is_cut:
        line.set("stroke-dasharray", "4")
    _draw_text(svg, child.move or "", (x + 2 * child_x) / 3 + 9, y + 0.58 * ROW)
    if child.cost is not None:
        _draw_text(svg, f"+{labels.amount(child.cost)}", (x + child_x) / 2 + 9, y + 0.4 * ROW)


def _draw_node(svg: Element, node: TreeNode, x: float, y: float) -> None:
    """Draw a circle for chance, a box for a finished game, and else a triangle."""
    if node.turn == CHANCE:
        shape = SubElement(svg, "circle", cx=f"{x:g}", cy=f"{y:g}", r="19", fill="#e3e6ea")
    elif node.turn is None:
        shape = SubElement(svg, "path", d=f"M{x:g} {y:g}m-19 -14h38v28h-38z", fill="#f3efe6")
    elif node.turn == 0:
        shape = SubElement(svg, "path", d=f"M{x:g} {y:g}m0 -22l24 36h-48z", fill="#cfe4f7")
    else:
        shape = SubElement(svg, "path", d=f"M{x:g} {y:g}m0 22l24 -36h-48z", fill="#f9dcc2")
    shape.set("stroke", _GREY)
    shape.set("opacity", "0.4" if node.is_cut else "1")
    _draw_text(svg, "cut" if node.is_cut else labels.value(node), x, y, _INK)


def _draw_text(svg: Element, text: str, x: float, y: float, color: str = "currentColor") -> None:
    """Draw a text that is centred on a point."""
    style = {"font-size": "12", "text-anchor": "middle", "fill": color}
    SubElement(svg, "text", style, x=f"{x:g}", y=f"{y + 4:g}").text = printable(text)
