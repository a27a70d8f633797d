"""A* search (Hart, Nilsson and Raphael 1968), which finds a cheapest solution of a puzzle.

For a position, g is the cost of the cheapest known way to it, and h is the heuristic's estimate of
the cost from there to a goal. A* always expands the position of the frontier whose f = g + h is
least. Uniform-cost search is the same algorithm with h = 0.
"""

import heapq
import math
from collections.abc import Callable
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.puzzle import Puzzle
from turnkit._rules.costs import cost_of, estimate_of
from turnkit._solve.algorithms.memory import SizeEstimator

_ENTRY_BYTES = 260
"""The memory that one reached position takes, without its state."""
_NO_PARENT = object()

_Reached = dict[Any, tuple[float, Any]]
"""For each position that has been reached: its g, and its parent on the way that costs g."""


def astar(puzzle: Puzzle[Any, Any], start: Any, budget: Budget) -> list[Any] | None:
    """Return the positions of a cheapest solution from `start`, or None if there is no solution.

    A position is expanded again if a cheaper way to it turns up. So the heuristic need only be
    admissible, and not consistent.
    """
    return _best_first_search(puzzle, start, budget, estimate_of)


def uniform_cost_search(puzzle: Puzzle[Any, Any], start: Any, budget: Budget) -> list[Any] | None:
    """Return what `astar` does, but without asking the puzzle's heuristic."""
    return _best_first_search(puzzle, start, budget, heuristic=None)


def _best_first_search(
    puzzle: Puzzle[Any, Any],
    start: Any,
    budget: Budget,
    heuristic: Callable[[Puzzle[Any, Any], Any], float] | None,
) -> list[Any] | None:
    """Expand positions in the order of their f, until a solved one comes first."""
    reached: _Reached = {start: (0, _NO_PARENT)}
    # The frontier is a priority queue of (f, -g, serial number, state). So among positions of equal
    # f, the one that is furthest along goes first, and states are never compared with each other.
    frontier: list[tuple[float, float, int, Any]] = [(0, 0, 0, start)]
    state_size = SizeEstimator()
    generated = 0
    reported = 0
    batch_size = state_size.batch(budget)

    while frontier:
        _, minus_g, _, state = heapq.heappop(frontier)
        g = -minus_g
        if g > reached[state][0]:
            continue  # A cheaper way to this position was found after this entry was queued.
        if puzzle.is_solved(state):
            budget.spend(generated - reported)
            return _path_to(state, reached)

        for move in puzzle.moves(state):
            child = puzzle.apply(state, move)
            child_g = g + cost_of(puzzle, state, move)
            if child in reached and reached[child][0] <= child_g:
                continue
            reached[child] = (child_g, state)
            generated += 1
            h = heuristic(puzzle, child) if heuristic and not puzzle.is_solved(child) else 0
            if h < math.inf:  # Infinity marks a dead end.
                heapq.heappush(frontier, (child_g + h, -child_g, generated, child))

            if generated - reported >= batch_size:
                budget.spend(generated - reported)
                budget.hold(len(reached) * (_ENTRY_BYTES + state_size.measure(child, state)))
                reported = generated
                batch_size = state_size.batch(budget)

    budget.spend(generated - reported)
    return None


def _path_to(state: Any, reached: _Reached) -> list[Any]:
    """Return the positions from the start to `state`, by following the parents back."""
    path = []
    while state is not _NO_PARENT:
        path.append(state)
        _, state = reached[state]
    path.reverse()
    return path
