"""The searches for puzzles: their names, and which to try."""

import re
from typing import Any, NamedTuple

from turnkit._api.puzzle import InformedPuzzle, Puzzle
from turnkit._api.traits import traits
from turnkit._base.errors import TurnkitError, unknown


class Method(NamedTuple):
    """A search for puzzles."""

    title: str
    algorithm: str
    """Its name to a plain or a compiled search."""
    is_hasty: bool = False
    """Does it take the first solution that it meets? Such a search runs only in plain Python."""


METHODS = {
    "bfs": Method("breadth-first search", "shortest"),
    "ucs": Method("uniform-cost search", "uniform_cost"),
    "astar": Method("A*", "astar"),
    "idastar": Method("IDA*", "idastar"),
    "dfs": Method("depth-first search", "depth_first", is_hasty=True),
    "greedy": Method("greedy search", "greedy", is_hasty=True),
}


def methods_for(puzzle: Puzzle[Any, Any], name: str | None) -> list[Method]:
    """Return the searches to try on a puzzle, in order.

    That is the one that the user or the puzzle names. Otherwise it is the one that suits the
    puzzle best, followed by the one to use if the first runs out of memory.
    """
    if not name and isinstance(puzzle, InformedPuzzle):
        name = puzzle.preferred_search
    if name:
        method = _named(name)
        if method is METHODS["greedy"] and not traits(puzzle).has_heuristic:
            raise TurnkitError(
                "Greedy search follows a heuristic, and this puzzle has none. "
                "Give one with --heuristic FILE.py:function."
            )
        return [method]
    if traits(puzzle).has_heuristic:
        return [METHODS["astar"], METHODS["idastar"]]
    if traits(puzzle).has_costs:
        return [METHODS["ucs"], METHODS["idastar"]]
    return [METHODS["bfs"]]


def _named(name: str) -> Method:
    """Return the method for any usual spelling of its name, such as "A*" or "breadth-first"."""

    def bare(text: str) -> str:
        return re.sub(r"[\s_-]|search", "", text.lower()).replace("*", "star")

    for key, method in METHODS.items():
        if bare(name) in (key, bare(method.title)):
            return method
    raise unknown("method", name, METHODS)
