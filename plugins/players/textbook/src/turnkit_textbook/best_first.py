"""Best-first search (Pearl 1984). A*, and its simpler kin, differ only in the frontier's order.

For a position, g is the cost of the way to it, and h is the estimate of the cost that remains.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import attrs

from turnkit import InformedPuzzle, Puzzle
from turnkit.toolkit import cost_of


@attrs.frozen(eq=False)
class Node:
    """A position, with the way by which the search has reached it."""

    state: Any
    g: float
    h: float
    depth: int = 0
    parent: "Node | None" = None
    move: Any = None


class Method(NamedTuple):
    """One of the searches."""

    title: str
    priority: Callable[[Node], Any]
    """The node for which this is least is expanded next. Of equals, the oldest goes first."""
    order: str
    """The same in words."""
    takes_cheaper_ways: bool = False
    """Does a position go on the frontier again, if a cheaper way to it turns up?"""


METHODS = {
    "astar": Method("A*", lambda node: (node.g + node.h, node.h), "least f = g + h", True),
    "ucs": Method("Uniform-cost search", lambda node: node.g, "least g", True),
    "greedy": Method("Greedy search", lambda node: node.h, "least h"),
    "bfs": Method("Breadth-first search", lambda node: node.depth, "fewest moves from the start"),
    "dfs": Method("Depth-first search", lambda node: -node.depth, "most moves from the start"),
}


class Expansion(NamedTuple):
    """One step of a search."""

    node: Node
    """The node that has left the frontier."""
    children: list[Node]
    """The nodes that this has put on the frontier."""
    frontier: list[Node]
    """The whole frontier after that, with the next node first."""


def search(puzzle: Puzzle[Any, Any], start: Any, method: Method) -> Iterator[Expansion]:
    """Yield each step. The last is that of a goal, unless there is no solution."""

    def estimate(state: Any) -> float:
        return puzzle.heuristic(state) if isinstance(puzzle, InformedPuzzle) else 0

    reached = {start: Node(start, 0, estimate(start))}
    frontier = dict(reached)
    while frontier:
        node = min(frontier.values(), key=method.priority)
        del frontier[node.state]
        is_goal = puzzle.is_solved(node.state)
        children = {}
        if not is_goal:
            for move in puzzle.moves(node.state):
                state = puzzle.apply(node.state, move)
                g = node.g + cost_of(puzzle, node.state, move)
                if state not in reached or (method.takes_cheaper_ways and g < reached[state].g):
                    child = Node(state, g, estimate(state), node.depth + 1, node, move)
                    reached[state] = frontier[state] = children[state] = child
        yield Expansion(
            node, list(children.values()), sorted(frontier.values(), key=method.priority)
        )
        if is_goal:
            return
