"""Depth-first search and greedy best-first search. Both take the first solution that they meet.

They are one algorithm with two orders for the frontier. Neither looks at the costs, and neither
goes back to a position that it has reached before, so their solutions may be far from the best.
"""

import heapq
from collections.abc import Callable
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.puzzle import Puzzle
from turnkit._rules.costs import estimate_of
from turnkit._solve.algorithms.memory import SizeEstimator

_ENTRY_BYTES = 260
"""The memory that one reached position takes, without its state."""
_MEASURE_ONE_IN = 100


def depth_first_search(puzzle: Puzzle[Any, Any], start: Any, budget: Budget) -> list[Any] | None:
    """Return the positions of a solution, or None. It always expands the deepest position."""
    return _first_solution(puzzle, start, budget, lambda state, depth: -depth)


def greedy_search(puzzle: Puzzle[Any, Any], start: Any, budget: Budget) -> list[Any] | None:
    """Return the positions of a solution, or None. It always expands the least estimate."""
    return _first_solution(puzzle, start, budget, lambda state, depth: estimate_of(puzzle, state))


def _first_solution(
    puzzle: Puzzle[Any, Any], start: Any, budget: Budget, priority: Callable[[Any, int], float]
) -> list[Any] | None:
    """Expand the position whose `priority(state, depth)` is least, until that is a goal."""
    parents = {start: start}
    # The serial number breaks ties, in favour of the position that was reached first.
    frontier: list[tuple[float, int, int, Any]] = [(0, 0, 0, start)]
    state_size = SizeEstimator()
    while frontier:
        _, _, depth, state = heapq.heappop(frontier)
        if puzzle.is_solved(state):
            path = [state]
            for _ in range(depth):
                path.append(parents[path[-1]])
            return path[::-1]
        for move in puzzle.moves(state):
            child = puzzle.apply(state, move)
            if child in parents:
                continue
            parents[child] = state
            heapq.heappush(frontier, (priority(child, depth + 1), len(parents), depth + 1, child))
            budget.spend(1)
            if len(parents) % _MEASURE_ONE_IN == 0:
                budget.hold(len(parents) * (_ENTRY_BYTES + state_size.measure(child, state)))
    return None
