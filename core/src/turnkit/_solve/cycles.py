"""Values for a group of positions that lead to each other. Endless play is worth 0."""

import heapq
from collections import defaultdict
from collections.abc import MutableSequence
from operator import mul

import attrs

from turnkit._api.budget import Budget
from turnkit._api.errors import LimitReached

SETTLED = 1e-12
"""Iteration stops when no value moves by more than this, relative to its size."""
TIE = 1e-9
"""With chance, values this close count as equal."""
MAX_SWEEPS = 1_000_000

Steps = MutableSequence[int]


@attrs.define
class Node:
    """A position and its edges. An edge's weight is 1, or its probability, and is negated where
    the target's value is the other seat's."""

    number: int
    earliest: int
    """The lowest-numbered open position that it is known to lead to."""
    is_chance: bool
    targets: list[int]
    weights: list[float]


def solve_group(group: list[Node], values: list[float], steps: Steps, budget: Budget) -> None:
    """Fill in the group's values and steps. Everything else that it leads to is solved."""
    node = group[0]
    if len(group) == 1 and node.number not in node.targets:
        _back_up(node, values, steps)
    elif not any(node.is_chance for node in group):
        _work_backward(group, values, steps)
    else:
        sweeps = 0
        while True:
            while _sweep(group, values) > SETTLED:
                budget.spend(0)
                sweeps += 1
                if sweeps > MAX_SWEEPS:
                    raise LimitReached(f"The odds had not settled after {MAX_SWEEPS:,} sweeps.")
            circular = _count_steps(group, values, steps)
            if not circular:
                return
            sweeps += 1000
            for node in circular:
                values[node.number] = 0.0


def _back_up(node: Node, values: list[float], steps: Steps) -> None:
    worths = list(map(mul, node.weights, map(values.__getitem__, node.targets)))
    value = values[node.number] = (sum(worths) if node.is_chance else max(worths)) + 0.0
    lengths = [
        steps[target]
        for target, worth in zip(node.targets, worths, strict=True)
        if node.is_chance or worth == value
    ]
    steps[node.number] = 1 + (min(lengths) if value > 0 else max(lengths))


def _work_backward(group: list[Node], values: list[float], steps: Steps) -> None:
    """Retrograde analysis: settle the largest stakes first and, among those, the shortest lines.

    So a position's first winning move is its best one, and if all its moves lose, the last is.
    Whatever never settles is a draw.
    """
    unsettled = {node.number: len(node.targets) for node in group}
    parents = defaultdict(list)
    news: list[tuple[float, int, int, float]] = []

    def tell(parent: int, weight: float, target: int) -> None:
        if worth := weight * values[target]:
            heapq.heappush(news, (-abs(worth), steps[target], parent, worth))

    for node in group:
        for target, weight in zip(node.targets, node.weights, strict=True):
            if target in unsettled:
                parents[target].append((node.number, weight))
            else:
                tell(node.number, weight, target)
    while news:
        _, length, number, worth = heapq.heappop(news)
        if number in unsettled:
            unsettled[number] -= 1
            if worth > 0 or not unsettled[number]:
                del unsettled[number]
                values[number], steps[number] = worth, length + 1
                for parent, weight in parents[number]:
                    tell(parent, weight, number)


def _sweep(group: list[Node], values: list[float]) -> float:
    """One round of value iteration. Returns the largest change."""
    change, value_of = 0.0, values.__getitem__
    for node in group:
        worths = map(mul, node.weights, map(value_of, node.targets))
        value = sum(worths) if node.is_chance else max(worths)
        moved = abs(value - values[node.number])
        if moved > change:
            change = max(change, moved / max(1.0, abs(value)))
        values[node.number] = value
    return change


def _count_steps(group: list[Node], values: list[float], steps: Steps) -> list[Node]:
    """Find how the seat that is ahead gets out of the group without giving up value.

    Returns the positions for which there is no such way. Iteration can leave those: a circle of
    moves passes an early guess round for ever, though playing it for ever is worth nothing.
    """
    missing = {}  # how many more of a position's best edges must be known to lead out
    parents = defaultdict(list)
    news: list[tuple[int, int]] = []
    members = {node.number for node in group if abs(values[node.number]) > TIE}
    for node in group:
        value = values[node.number]
        if node.number in members:
            floor = value - TIE * max(1.0, abs(value))
            best = [
                target
                for target, weight in zip(node.targets, node.weights, strict=True)
                if node.is_chance or weight * values[target] >= floor
            ]
            missing[node.number] = 1 if node.is_chance or value > 0 else len(best)
            for target in best:
                if target in members:
                    parents[target].append(node.number)
                else:
                    heapq.heappush(news, (steps[target], node.number))
    while news:
        length, number = heapq.heappop(news)
        missing[number] -= 1
        if not missing[number]:
            steps[number] = length + 1
            for parent in parents[number]:
                heapq.heappush(news, (length + 1, parent))
    return [node for node in group if missing.get(node.number, 0) > 0]
