"""A* (Hart, Nilsson and Raphael 1968). Without the heuristic, it is uniform-cost search."""

import heapq
import math
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.puzzle import Puzzle
from turnkit._rules.costs import cost_of, estimate_of
from turnkit._solve.algorithms.memory import Sizer

_ENTRY_BYTES = 260
_START = object()


def astar(
    puzzle: Puzzle[Any, Any], start: Any, budget: Budget, *, is_informed: bool = True
) -> list[Any] | None:
    """The positions of a cheapest solution.

    A position is searched again if a cheaper way to it turns up, so the heuristic need only be
    admissible, and not consistent.
    """
    reached: dict[Any, tuple[float, Any]] = {start: (0, _START)}  # the cost so far, and the parent
    frontier: list[tuple[float, float, int, Any]] = [(0, 0, 0, start)]
    sizer, count, reported = Sizer(), 0, 0
    batch = sizer.batch(budget)
    while frontier:
        _, negated, _, state = heapq.heappop(frontier)
        if (so_far := -negated) > reached[state][0]:
            continue
        if puzzle.is_solved(state):
            budget.spend(count - reported)
            return _path(reached, state)
        for move in puzzle.moves(state):
            child, cost = puzzle.apply(state, move), so_far + cost_of(puzzle, state, move)
            if child in reached and reached[child][0] <= cost:
                continue
            reached[child], count = (cost, state), count + 1
            is_guessed = is_informed and not puzzle.is_solved(child)
            if (rest := estimate_of(puzzle, child) if is_guessed else 0) < math.inf:
                # Among equal estimates, the position that is furthest along goes first.
                heapq.heappush(frontier, (cost + rest, -cost, count, child))
            if count - reported >= batch:
                budget.spend(count - reported)
                budget.hold(len(reached) * (_ENTRY_BYTES + sizer.measure(child, state)))
                reported, batch = count, sizer.batch(budget)
    budget.spend(count - reported)
    return None


def _path(reached: dict[Any, tuple[float, Any]], state: Any) -> list[Any]:
    path = []
    while state is not _START:
        path.append(state)
        state = reached[state][1]
    return path[::-1]
