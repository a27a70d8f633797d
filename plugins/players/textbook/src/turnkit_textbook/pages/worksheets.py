"""A tree for students to fill in, and its key. A tree that has been pruned asks for alpha-beta."""

from turnkit import TurnkitError
from turnkit_textbook.pages.figures import LEGEND, Figure, subtree
from turnkit_textbook.pages.layout import Markup, still_page, tag
from turnkit_textbook.trees import labels
from turnkit_textbook.trees.nodes import TreeNode

_BLANK = "_" * 24
_MINIMAX_TASK = "Write each position's minimax value into it."
_PRUNING_TASK = (
    f"Run alpha-beta from left to right. Beside each position, note {labels.ALPHA} and "
    f"{labels.BETA} as they arrive and change. Cross out the branches that are cut off once "
    f"{labels.ALPHA} ≥ {labels.BETA}. Write into each position the best value that was found there."
)


def blank(root: TreeNode) -> str:
    """Return the worksheet. It holds the leaves' values, and nothing that follows from them."""
    figure = Figure(root)
    inner = [node for node in figure.nodes if node.children]
    if any(node.hidden for node in inner):
        raise TurnkitError("A worksheet needs every move, and some are left out. Add --pruning.")
    gaps = [f"{labels.ALPHA} = ____", f"{labels.BETA} = ____"]
    windows = [figure.window(node, gaps) for node in inner] if root.window else []
    answers = dict.fromkeys(_answers(root), _BLANK)
    return _page(root, "worksheet", figure.svg(under=[], over=windows), answers)


def key(root: TreeNode) -> str:
    """Return the worksheet, filled in."""
    figure = Figure(root)
    pieces = []
    for _, node in root.walk():
        if node.is_cut:
            pieces.append(figure.cut(node))
        elif node.children:
            pieces.append(figure.value(node, labels.value(node)))
            pieces.append(figure.window(node, _history(node)))
    return _page(root, "key", figure.svg(under=figure.best_line(), over=pieces), _answers(root))


def _history(node: TreeNode) -> list[str]:
    """Return a line each for alpha and beta, with every value that it has had at a position."""
    if node.window is None:
        return []
    alphas = [node.window[0], *(each.alpha for each in node.progress)]
    betas = [node.window[1], *(each.beta for each in node.progress)]
    return [
        f"{name} = {'→'.join(map(labels.signed, dict.fromkeys(values)))}"
        for name, values in ((labels.ALPHA, alphas), (labels.BETA, betas))
    ]


def _answers(root: TreeNode) -> dict[str, str]:
    """Return the questions below the tree, each with its answer."""
    answers = {"The value of the root": labels.value(root)}
    best = [child for child in root.children if child.best]
    if best and root.window:
        answers["The move that alpha-beta chooses"] = str(best[0].move)
    elif best:
        equals = [str(child.move) for child in root.children if child.value == best[0].value]
        answers["A best move"] = " or ".join(equals)
    if root.window:
        cut = [below for _, node in root.walk() if node.is_cut for _, below in subtree(node)]
        leaves = [node for node in cut if not node.children]
        answers["How many leaves are never looked at"] = str(len(leaves))
    return answers


def _page(root: TreeNode, kind: str, tree: Markup, answers: dict[str, str]) -> str:
    title, task = ("Alpha-beta", _PRUNING_TASK) if root.window else ("Minimax", _MINIMAX_TASK)
    return still_page(
        f"{title}: {kind}",
        tag("p", task),
        tag("p", LEGEND, class_="legend"),
        tag("div", tag("div", tree), class_="beside"),
        *(tag("p", f"{question}: {text}", class_="answer") for question, text in answers.items()),
    )
