"""A page that steps through A* or one of its kin, and shows the frontier with g, h and f."""

import itertools
from typing import Any

import turnkit
from turnkit import Plugins, Puzzle, TurnkitError
from turnkit.drawing import Artist
from turnkit.toolkit import guided_by
from turnkit_textbook import best_first
from turnkit_textbook.best_first import METHODS, Expansion, Method, Node
from turnkit_textbook.pages import maps
from turnkit_textbook.pages.layout import Markup, during, stepping_page, tag
from turnkit_textbook.trees.labels import amount, positions, shortened

MAX_STEPS = 500
ROWS_SHOWN = 12
MOVES_SHOWN = 40
MAX_NAME = 50
_LEGEND = (
    "g is the cost of the way so far, and h is the estimate of the cost that remains. "
    "The yellow row is expanded next. Bold rows are new, or have just become cheaper."
)


def page(
    puzzle: Puzzle[Any, Any], moves: str, method_name: str, heuristic: Any, plugins: Plugins
) -> str:
    """Return the page for a search from the position after `moves`."""
    if method_name not in METHODS:
        raise TurnkitError(
            f"'{method_name}' is not a known method. Choose from: {', '.join(METHODS)}."
        )
    method = METHODS[method_name]
    artist = Artist(puzzle, plugins)
    if heuristic is not None:
        puzzle = guided_by(puzzle, heuristic, plugins)
    search = best_first.search(puzzle, turnkit.position(puzzle, moves), method)
    expansions = list(itertools.islice(search, MAX_STEPS))
    start = expansions[0].node
    steps = [Expansion(start, [start], [start]), *expansions]

    captions = [f"The frontier holds the start. Each step expands the one with the {method.order}."]
    captions += [_caption(puzzle, method, each) for each in expansions]
    last = expansions[-1]
    is_solved = puzzle.is_solved(last.node.state)
    if is_solved:
        captions[-1] += f" It has expanded {positions(len(expansions) - 1)}."
    elif last.frontier:
        captions[-1] += f" The page ends here, at its limit of {MAX_STEPS} steps."
    else:
        captions[-1] += " The frontier is empty, so there is no solution."

    tables = [
        during(number, number + 1, "div", _frontier_table(puzzle, step))
        for number, step in enumerate(steps)
    ]
    pictures = maps.pictures(artist, steps, _way_to(last.node) if is_solved else [])
    return stepping_page(
        f"{method.title}, step by step",
        captions,
        tag("div", pictures, tag("div", *tables), class_="beside"),
        tag("p", _LEGEND, class_="legend"),
    )


def _caption(puzzle: Puzzle[Any, Any], method: Method, expansion: Expansion) -> str:
    node = expansion.node
    name = _name(puzzle, node)
    if puzzle.is_solved(node.state):
        way = [
            puzzle.format_move(each.parent.state, each.move)
            for each in _way_to(node)
            if each.parent
        ]
        moves = " ".join(way[:MOVES_SHOWN]) + (" ..." if len(way) > MOVES_SHOWN else "")
        return (
            f"{name} leaves the frontier, and is a goal. The way costs {amount(node.g)}: {moves}."
        )
    figures = f"g = {amount(node.g)}, h = {amount(node.h)}, f = {amount(node.g + node.h)}"
    added = positions(len(expansion.children)) if expansion.children else "nothing"
    return f"Expand {name}, which has the {method.order} ({figures}). That adds {added}."


def _frontier_table(puzzle: Puzzle[Any, Any], expansion: Expansion) -> Markup:
    rows = []
    for node in expansion.frontier[:ROWS_SHOWN]:
        cells = [_name(puzzle, node), *map(amount, (node.g, node.h, node.g + node.h))]
        style = "new" if node in expansion.children else ""
        rows.append(tag("tr", *(tag("td", cell) for cell in cells), class_=style))
    title = f"Frontier: {positions(len(expansion.frontier))}"
    if len(expansion.frontier) > ROWS_SHOWN:
        title += f", of which the first {ROWS_SHOWN} are shown"
    header = tag("tr", *(tag("th", heading) for heading in ("Position", "g", "h", "f")))
    return tag("table", tag("caption", title), tag("thead", header), tag("tbody", *rows))


def _name(puzzle: Puzzle[Any, Any], node: Node) -> str:
    """Return a position in one short line: its text, or its view if that is much shorter."""
    text = " / ".join(line.strip() for line in puzzle.render(node.state).splitlines())
    view = str(puzzle.view(node.state))
    is_map = " / " in text and len(text) > 2 * len(view)
    if len(text) <= MAX_NAME and not is_map:
        return text
    return shortened(view, 2 * MAX_NAME)


def _way_to(last: Node) -> list[Node]:
    """Return the nodes from the start to this one."""
    way = [last]
    while way[-1].parent:
        way.append(way[-1].parent)
    return way[::-1]
