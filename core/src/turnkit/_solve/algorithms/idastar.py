"""Iterative-deepening A*, or IDA* (Korf 1985), which finds a cheapest solution in little memory.

As in A*, g is the cost of the way to a position, h is the heuristic's estimate of the rest, and
f = g + h. IDA* searches depth first, and turns back wherever f is above a bound. If that finds no
solution, it raises the bound to the least f at which it turned back, and starts again.

It holds only the path that it is on, and pays for that by meeting positions again and again.
"""

import math
from collections.abc import Iterator
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.puzzle import Puzzle
from turnkit._rules.costs import cost_of, estimate_of
from turnkit._solve.algorithms.memory import MAX_BATCH

_LEVEL_BYTES = 500
"""The memory that one position on the path takes."""


def idastar(puzzle: Puzzle[Any, Any], start: Any, budget: Budget) -> list[Any] | None:
    """Return the positions of a cheapest solution from `start`, or None if there is no solution."""
    bound = estimate_of(puzzle, start)
    while bound < math.inf:
        solution, bound = _bounded_search(puzzle, start, bound, budget)
        if solution is not None:
            return solution
    return None


def _bounded_search(
    puzzle: Puzzle[Any, Any], start: Any, bound: float, budget: Budget
) -> tuple[list[Any] | None, float]:
    """Return a solution that costs at most `bound`, or None; and the least f above the bound."""
    path = [start]
    on_path = {start}
    # For each position on the path: its g, and its moves that are still to try.
    stack: list[tuple[float, Iterator[Any]]] = [(0, iter(puzzle.moves(start)))]
    next_bound = math.inf
    unreported = 0
    batch_size = budget.batch(MAX_BATCH)

    while stack:
        state = path[-1]
        g, untried_moves = stack[-1]
        for move in untried_moves:
            child = puzzle.apply(state, move)
            if child in on_path:
                continue  # Going round a cycle never makes a solution cheaper.

            unreported += 1
            if unreported >= batch_size:
                budget.spend(unreported)
                budget.hold(len(path) * _LEVEL_BYTES)
                unreported = 0
                batch_size = budget.batch(MAX_BATCH)

            child_g = g + cost_of(puzzle, state, move)
            is_solved = puzzle.is_solved(child)
            f = child_g if is_solved else child_g + estimate_of(puzzle, child)
            if f > bound:
                next_bound = min(next_bound, f)
            elif is_solved:
                budget.spend(unreported)
                return [*path, child], next_bound
            else:  # Go down into the child.
                path.append(child)
                on_path.add(child)
                stack.append((child_g, iter(puzzle.moves(child))))
                break
        else:  # Every move has been tried, so go back up.
            stack.pop()
            on_path.remove(path.pop())

    budget.spend(unreported)
    return None, next_bound
