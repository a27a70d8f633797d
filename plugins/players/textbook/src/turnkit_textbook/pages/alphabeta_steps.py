"""A page that steps through alpha-beta, and shows the window at each position."""

import itertools
from typing import Any

from turnkit import CHANCE, Game, Plugins
from turnkit.drawing import Artist
from turnkit_textbook.pages.figures import LEGEND, Figure
from turnkit_textbook.pages.layout import FOREVER, Markup, during, joined, stepping_page, tag
from turnkit_textbook.trees import building, labels
from turnkit_textbook.trees.labels import ALPHA, BETA, signed
from turnkit_textbook.trees.nodes import Progress, TreeNode
from turnkit_textbook.typed_trees import TypedTree

_WINDOW_LEGEND = f" {ALPHA} is what MAX is sure of so far, and {BETA} what MIN can hold MAX to."


def page(game: Game[Any, Any], moves: str, depth: int | None, plugins: Plugins) -> str:
    """Return the page for the tree below the position after `moves`."""
    root = building.tree(game, moves, depth=depth, plugins=plugins, pruning=True)
    story = _Story(root)
    columns = [tag("div", story.tree(), class_="wide")]
    if not isinstance(game, TypedTree):
        columns.append(story.boards(Artist(game, plugins)))
    return stepping_page(
        "Alpha-beta, step by step",
        story.captions,
        tag("div", *columns, class_="beside"),
        tag("p", LEGEND + _WINDOW_LEGEND, class_="legend"),
    )


class _Story:
    """The steps of alpha-beta on a tree that has been pruned."""

    def __init__(self, root: TreeNode) -> None:
        self.captions: list[str] = []
        self._figure = Figure(root)
        self._stations: list[TreeNode] = []
        """For each step, the position at which the search is."""
        self._notes: dict[int, list[tuple[int, Markup]]] = {}
        """For the `id` of each position, what stands at it from which step on."""
        self._cuts: list[Markup] = []
        self._step(root, "Press Next, or the right arrow key, to begin at the root.")
        self._visit(root)
        choice = "".join(f" It chooses {child.move}." for child in root.children if child.best)
        savings = " ".join(labels.savings(root)[:1])
        self._step(root, f"The root's value is {labels.value(root)}.{choice} {savings}")

    def tree(self) -> Markup:
        """Return the tree, with all that appears on it from step to step."""
        pieces = list(self._cuts)
        for notes in self._notes.values():
            for (since, note), (until, _) in itertools.pairwise([*notes, (FOREVER, joined())]):
                pieces.append(during(since, until, "g", note))
        for step, node in enumerate(self._stations):
            pieces.append(during(step, step + 1, "g", self._figure.ring(node), class_="ring"))
        best_line = during(len(self.captions) - 1, FOREVER, "g", *self._figure.best_line())
        return self._figure.svg(under=[best_line], over=pieces)

    def boards(self, artist: Artist) -> Markup:
        """Return, for each step, the picture of the position at which the search is."""
        pictures = [
            during(step, step + 1, "div", Markup(artist.position(node.state).svg))
            for step, node in enumerate(self._stations)
        ]
        return tag("div", *pictures, class_="picture")

    def _step(self, node: TreeNode, caption: str) -> int:
        """Add a step at this position, and return its number."""
        self.captions.append(caption)
        self._stations.append(node)
        return len(self.captions) - 1

    def _note(self, node: TreeNode, step: int, value: str, alpha: float, beta: float) -> None:
        """Write a value and a window at a position, from this step on."""
        window = [f"{ALPHA} = {signed(alpha)}", f"{BETA} = {signed(beta)}"]
        note = joined(self._figure.value(node, value), self._figure.window(node, window))
        self._notes.setdefault(id(node), []).append((step, note))

    def _visit(self, node: TreeNode) -> None:
        """Add the steps at and below a position. A tree is at most 50 levels deep."""
        assert node.window is not None
        name = _name(node)
        if not node.children:
            self._step(node, f"Go to {name}. It is a leaf, and is worth {labels.value(node)}.")
            return
        alpha, beta = node.window
        window = f"{ALPHA} = {signed(alpha)} and {BETA} = {signed(beta)}"
        step = self._step(node, f"Go to {name} with {window}. {_mover(node)} moves there.")
        self._note(node, step, "", alpha, beta)

        if node.turn == CHANCE:
            for child in node.children:
                self._visit(child)
            step = self._step(node, f"Back at {name}: the expected value is {labels.value(node)}.")
            self._note(node, step, labels.value(node), alpha, beta)
            return
        for child, progress in zip(node.children, node.progress, strict=False):
            self._visit(child)
            step = self._step(node, _what_changes(node, child, (alpha, beta), progress))
            alpha, beta = progress.alpha, progress.beta
            is_last = progress is node.progress[-1]
            so_far = ("≥" if node.turn == 0 else "≤") + signed(progress.value)
            self._note(node, step, labels.value(node) if is_last else so_far, alpha, beta)

        if skipped := [child for child in node.children if child.is_cut]:
            other = "MIN" if node.turn == 0 else "MAX"
            step = self._step(
                node,
                f"{ALPHA} = {signed(alpha)} is at least {BETA} = {signed(beta)}: {other} has as "
                f"good a choice higher up, and needn't let play come here. "
                f"Cut off {', '.join(str(child.move) for child in skipped)}.",
            )
            self._cuts += [during(step, FOREVER, "g", self._figure.cut(each)) for each in skipped]


def _what_changes(
    node: TreeNode, child: TreeNode, window: tuple[float, float], progress: Progress
) -> str:
    """Return the words for what a child's value does to its parent's window."""
    alpha, beta = window
    if progress.alpha != alpha:
        change = f"MAX is now sure of more, so {ALPHA} rises to {signed(progress.alpha)}."
    elif progress.beta != beta:
        change = f"MIN can now hold MAX to less, so {BETA} falls to {signed(progress.beta)}."
    else:
        change = f"That is no gain for {_mover(node)}, so the window stays."
    return f"Back at {_name(node)}: {child.move} gave {labels.value(child)}. {change}"


def _name(node: TreeNode) -> str:
    return "the root" if node.move is None else f"the position after {node.move}"


def _mover(node: TreeNode) -> str:
    if node.turn == CHANCE:
        return "Chance"
    return "MAX" if node.turn == 0 else "MIN"
