"""IDA* (Korf 1985): depth-first search up to a bound on cost plus heuristic, which then rises.

It holds only the line that it is on, and pays for that by meeting positions again and again.
"""

import math
from collections.abc import Iterator
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.puzzle import Puzzle
from turnkit._rules.costs import cost_of, estimate_of
from turnkit._solve.algorithms.memory import BATCH

_LEVEL_BYTES = 500


def idastar(puzzle: Puzzle[Any, Any], start: Any, budget: Budget) -> list[Any] | None:
    """The positions of a cheapest solution."""
    bound = estimate_of(puzzle, start)
    while bound < math.inf:
        path, bound = _search(puzzle, start, bound, budget)
        if path:
            return path
    return None


def _search(
    puzzle: Puzzle[Any, Any], start: Any, bound: float, budget: Budget
) -> tuple[list[Any], float]:
    """A solution within the bound, if there is one; else the least estimate beyond it."""
    path, on_path, beyond = [start], {start}, math.inf
    stack: list[tuple[float, Iterator[Any]]] = [(0, iter(puzzle.moves(start)))]
    count, batch = 0, budget.batch(BATCH)
    while stack:
        state, (so_far, moves) = path[-1], stack[-1]
        for move in moves:
            child = puzzle.apply(state, move)
            if child in on_path:
                continue
            count += 1
            if count >= batch:
                budget.spend(count)
                budget.hold(len(path) * _LEVEL_BYTES)
                count, batch = 0, budget.batch(BATCH)
            cost, is_solved = so_far + cost_of(puzzle, state, move), puzzle.is_solved(child)
            estimate = cost if is_solved else cost + estimate_of(puzzle, child)
            if estimate > bound:
                beyond = min(beyond, estimate)
            elif is_solved:
                budget.spend(count)
                return [*path, child], bound
            else:
                path.append(child)
                on_path.add(child)
                stack.append((cost, iter(puzzle.moves(child))))
                break
        else:
            stack.pop()
            on_path.remove(path.pop())
    budget.spend(count)
    return [], beyond
