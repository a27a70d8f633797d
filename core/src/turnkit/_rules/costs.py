"""Asks a puzzle for costs and estimates, checks them, and finds each position's least cost."""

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
    """Return a move's cost, which is 1 unless the puzzle is an `InformedPuzzle`."""
    cost = puzzle.cost(state, move) if isinstance(puzzle, InformedPuzzle) else 1
    # An int is a Real too, but testing for int is far quicker.
    if (type(cost) is int or isinstance(cost, Real)) and 0 <= cost < math.inf:
        return cost
    raise RuleError(
        f"{type(puzzle).__name__}.cost returned {reprlib.repr(cost)} for the move "
        f"{reprlib.repr(move)} in {reprlib.repr(state)}. A cost must be finite, and not negative."
    )


def estimate_of(puzzle: Puzzle[Any, Any], state: Any) -> float:
    """Return the puzzle's heuristic for `state`, but never below 0. Infinity marks a dead end."""
    estimate = puzzle.heuristic(state) if isinstance(puzzle, InformedPuzzle) else 0
    if type(estimate) is int or isinstance(estimate, Real):  # The first test is far quicker.
        if estimate > 0:
            return estimate
        if estimate <= 0:  # Only NaN fails both tests.
            return 0
    raise RuleError(
        f"{type(puzzle).__name__}.heuristic returned {reprlib.repr(estimate)} for "
        f"{reprlib.repr(state)}. Return a number."
    )


def costs_to_goal(puzzle: Puzzle[Any, Any], states: Collection[Any]) -> dict[Any, float]:
    """Return the least cost from each of the `states` to a goal, by ways that stay among them.

    A state without such a way is left out. This is Dijkstra's algorithm, run backward from the
    goals.
    """
    numbers = {state: number for number, state in enumerate(states)}
    moves_into: dict[int, list[tuple[float, int]]] = defaultdict(list)  # (cost, parent) by child
    queue: list[tuple[float, int]] = []  # a priority queue of (cost to a goal, position)
    for state, number in numbers.items():
        if puzzle.is_solved(state):
            queue.append((0, number))  # The list stays sorted, so it is a heap.
            continue
        for move in puzzle.moves(state):
            child = numbers.get(puzzle.apply(state, move))
            if child is not None:
                moves_into[child].append((cost_of(puzzle, state, move), number))

    costs: dict[int, float] = {}
    while queue:
        cost, number = heapq.heappop(queue)
        if number in costs:
            continue  # A cheaper way from this position came out of the queue earlier.
        costs[number] = cost
        for move_cost, parent in moves_into.pop(number, ()):
            if parent not in costs:
                heapq.heappush(queue, (cost + move_cost, parent))
    return {state: costs[number] for state, number in numbers.items() if number in costs}
