"""A puzzle's costs and estimates, checked; and the cheapest way to a goal from many positions."""

import heapq
import math
import reprlib
from collections import defaultdict
from collections.abc import Collection
from numbers import Real
from typing import Any

from turnkit._api.puzzle import InformedPuzzle, Puzzle
from turnkit._base.errors import RuleError


def cost_of(puzzle: Puzzle[Any, Any], state: Any, move: Any) -> float:
    """1, unless the puzzle is an `InformedPuzzle` that says otherwise."""
    cost = puzzle.cost(state, move) if isinstance(puzzle, InformedPuzzle) else 1
    if (type(cost) is int or isinstance(cost, Real)) and 0 <= cost < math.inf:
        return cost
    raise RuleError(
        f"{type(puzzle).__name__}.cost returned {reprlib.repr(cost)} for the move "
        f"{reprlib.repr(move)} in {reprlib.repr(state)}. A cost must be finite, and not negative."
    )


def estimate_of(puzzle: Puzzle[Any, Any], state: Any) -> float:
    """The heuristic, but never below 0. Infinity marks a dead end."""
    estimate = puzzle.heuristic(state) if isinstance(puzzle, InformedPuzzle) else 0
    if (type(estimate) is int or isinstance(estimate, Real)) and estimate == estimate:
        return estimate if estimate > 0 else 0
    raise RuleError(
        f"{type(puzzle).__name__}.heuristic returned {reprlib.repr(estimate)} for "
        f"{reprlib.repr(state)}. Return a number."
    )


def costs_to_goal(puzzle: Puzzle[Any, Any], states: Collection[Any]) -> dict[Any, float]:
    """Each position's cheapest way to a solved one, through `states` alone, if it has one.

    It is Dijkstra's algorithm, run backward from the goals.
    """
    numbers = {state: number for number, state in enumerate(states)}
    parents, queue = defaultdict(list), list[tuple[float, int]]()
    for state, number in numbers.items():
        if puzzle.is_solved(state):
            queue.append((0, number))
            continue
        for move in puzzle.moves(state):
            if (child := numbers.get(puzzle.apply(state, move))) is not None:
                parents[child].append((cost_of(puzzle, state, move), number))
    costs: dict[int, float] = {}
    while queue:
        cost, number = heapq.heappop(queue)
        if number not in costs:
            costs[number] = cost
            for step, parent in parents.pop(number, ()):
                if parent not in costs:
                    heapq.heappush(queue, (cost + step, parent))
    return {state: costs[number] for state, number in numbers.items() if number in costs}
