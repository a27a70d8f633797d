"""Draws a whole game tree, with the branches that are cut off, piece by piece."""

from turnkit import CHANCE
from turnkit_textbook.pages.layout import Markup, joined, tag
from turnkit_textbook.trees import labels
from turnkit_textbook.trees.nodes import TreeNode
from turnkit_textbook.trees.svg import Layout

ROW, TOP, SIDE = 92.0, 36.0, 90.0
"""In pixels: from one level to the next, above the root, and beside the tree for its labels."""
LEAST_ZOOM, MOST_ZOOM = 0.7, 1.7
_OUTLINES = {
    "max": "m0 -26l28 42h-56z",
    "min": "m0 26l28 -42h-56z",
    "leaf": "m-23 -14h46v28h-46z",
    "chance": "m-21 0a21 21 0 1 0 42 0a21 21 0 1 0 -42 0",
}
LEGEND = (
    "▲ is MAX, or p1, who takes the highest value. ▼ is MIN, who takes the lowest. "
    "A box is a leaf, with p1's payoff there, or with an estimate (~)."
)


def subtree(node: TreeNode) -> list[tuple[int, TreeNode]]:
    """Return a node and all below it, each with its number of levels below that node."""
    queue = [(0, node)]
    for level, parent in queue:  # The queue grows during the loop.
        queue += [(level + 1, child) for child in parent.children]
    return queue


class Figure:
    """The pieces of one tree's picture. `svg` puts those together that a page wants."""

    def __init__(self, root: TreeNode) -> None:
        layout = Layout(root, lambda node: node.children)
        self.nodes = [node for _, node in subtree(root)]
        self._places = {
            id(node): (SIDE / 2 + layout.x[id(node)], TOP + ROW * level)
            for level, node in subtree(root)
        }
        self._parents = {id(child): node for node in self.nodes for child in node.children}
        self._width = layout.width + 1.5 * SIDE
        self._height = max(y for _, y in self._places.values()) + TOP

    def svg(self, *, under: list[Markup], over: list[Markup]) -> Markup:
        """Return the bare tree with its leaves' values, and further pieces under and over it."""
        branches = self.nodes[1:]
        pieces = [self.edge(node) for node in branches] + under
        pieces += [self._name(node) for node in branches]
        pieces += [self._shape(node, f"shape {_kind(node)}") for node in self.nodes]
        pieces += [self.value(node, labels.value(node)) for node in self.nodes if not node.children]
        least, most = LEAST_ZOOM * self._width, MOST_ZOOM * self._width
        return tag(
            "svg",
            *pieces,
            *over,
            class_="tree",
            viewBox=f"0 0 {self._width:g} {self._height:g}",
            style=f"min-width:{least:.0f}px;max-width:{most:.0f}px",
            role="img",
            aria_label="A game tree",
        )

    def edge(self, node: TreeNode, style: str = "edge") -> Markup:
        """Return the line from a node's parent to the node."""
        (top_x, top_y), (x, y) = self._along_edge(node, 0), self._along_edge(node, 1)
        return tag("path", d=f"M{top_x:g} {top_y:g}L{x:g} {y:g}", class_=style)

    def best_line(self) -> list[Markup]:
        """Return the edges of best play, in bold."""
        return [self.edge(node, "edge best") for node in self.nodes[1:] if node.best]

    def value(self, node: TreeNode, text: str) -> Markup:
        """Return a text inside a node."""
        x, y = self._places[id(node)]
        drop = {"max": 10, "min": -1}.get(_kind(node), 4)  # A triangle is widest at its base.
        return tag("text", text, x=f"{x:g}", y=f"{y + drop:g}")

    def window(self, node: TreeNode, lines: list[str]) -> Markup:
        """Return the lines for alpha and beta, beside a node."""
        x, y = self._places[id(node)]
        return joined(
            *(
                tag("text", line, x=f"{x + 34:g}", y=f"{y - 6 + 14 * row:g}", class_="window")
                for row, line in enumerate(lines)
            )
        )

    def ring(self, node: TreeNode) -> Markup:
        """Return a circle around a node."""
        x, y = self._places[id(node)]
        return tag("circle", cx=f"{x:g}", cy=f"{y:g}", r=31)

    def cut(self, node: TreeNode) -> Markup:
        """Return a cross on the way to a node, with a veil over the whole branch."""
        x, y = self._along_edge(node, 0.42)
        cross = tag("path", d=f"M{x:g} {y:g}m-7 -7l14 14m0 -14l-14 14", class_="scissors")
        return joined(*(self._shape(below, "veil") for _, below in subtree(node)), cross)

    def _name(self, node: TreeNode) -> Markup:
        x, y = self._along_edge(node, 0.66)
        return tag("text", labels.edge(node), x=f"{x:g}", y=f"{y:g}", class_="name")

    def _shape(self, node: TreeNode, style: str) -> Markup:
        x, y = self._places[id(node)]
        return tag("path", d=f"M{x:g} {y:g}{_OUTLINES[_kind(node)]}", class_=style)

    def _along_edge(self, node: TreeNode, share: float) -> tuple[float, float]:
        """Return the point that lies this share of the way from a node's parent to the node."""
        top_x, top_y = self._places[id(self._parents[id(node)])]
        x, y = self._places[id(node)]
        return top_x + share * (x - top_x), top_y + share * (y - top_y)


def _kind(node: TreeNode) -> str:
    if not node.children:
        return "leaf"
    if node.turn == CHANCE:
        return "chance"
    return "max" if node.turn == 0 else "min"
