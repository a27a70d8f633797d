"""The searches for puzzles: their names, and which to try."""

import re
from typing import Any, NamedTuple

from turnkit._api.puzzle import InformedPuzzle, Puzzle
from turnkit._base.errors import unknown


class Method(NamedTuple):
    title: str
    algorithm: str
    """Its name to a plain or a compiled search."""


METHODS = {
    "bfs": Method("breadth-first search", "shortest"),
    "ucs": Method("uniform-cost search", "uniform_cost"),
    "astar": Method("A*", "astar"),
    "idastar": Method("IDA*", "idastar"),
}


def replaces(puzzle: Puzzle[Any, Any], method: str) -> bool:
    """Is this an `InformedPuzzle` with its own `cost` or `heuristic`?"""
    is_informed = isinstance(puzzle, InformedPuzzle)
    return is_informed and getattr(type(puzzle), method) is not getattr(InformedPuzzle, method)


def methods_for(puzzle: Puzzle[Any, Any], name: str | None) -> list[Method]:
    """The one that is asked for; or else the best, and the one to use if its memory runs short."""
    name = name or (puzzle.preferred_search if isinstance(puzzle, InformedPuzzle) else None)
    if name:
        return [_named(name)]
    if replaces(puzzle, "heuristic"):
        return [METHODS["astar"], METHODS["idastar"]]
    return [METHODS["ucs"], METHODS["idastar"]] if replaces(puzzle, "cost") else [METHODS["bfs"]]


def _named(name: str) -> Method:
    def bare(text: str) -> str:
        return re.sub(r"[\s_-]|search", "", text.lower()).replace("*", "star")

    for key, method in METHODS.items():
        if bare(name) in (key, bare(method.title)):
            return method
    raise unknown("method", name, METHODS)
