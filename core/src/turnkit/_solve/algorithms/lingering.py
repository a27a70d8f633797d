"""Tells whether value iteration can be trusted, once its values have stopped moving.

Each throw of the dice hides an error that is too small to see. So the values are right if best play
throws the dice only a moderate number of times before it leaves the group. If it takes fifty heads
in a row to leave, the values stand still while they are far from the truth.
"""

from collections import defaultdict

from turnkit._api.budget import Budget
from turnkit._solve.algorithms.nodes import Node

NEAR = 1e-6
"""A move that is this close to the best may turn out to be the best."""
MAX_SWEEPS = 2_000
SETTLED = 0.1
"""Where play lingers, some count of throws grows by about 1 in every sweep."""

Edges = dict[int, list[tuple[int, float]]]
"""For each position, where best play may go next, and the probability or 1."""


def lingers(group: list[Node], values: list[float], budget: Budget) -> bool:
    """Whether best play may throw the dice very many times before it leaves the group."""
    edges = {node.number: _likely_edges(node, values) for node in group}
    endless = _endless(group, edges)
    throws = dict.fromkeys(edges, 0.0)
    for _ in range(MAX_SWEEPS):
        growth = 0.0
        for node in group:
            later = [share * throws.get(target, 0.0) for target, share in edges[node.number]]
            count = sum(later) if node.is_chance else max(later)
            if node.is_chance and node.number not in endless:
                count += 1
            growth = max(growth, count - throws[node.number])
            throws[node.number] = count
        if growth < SETTLED:
            return False
        budget.spend(0)
    return True


def _likely_edges(node: Node, values: list[float]) -> list[tuple[int, float]]:
    pairs = list(zip(node.targets, node.weights, strict=True))
    if node.is_chance:
        return [(target, abs(weight)) for target, weight in pairs]
    best = max(weight * values[target] for target, weight in pairs)
    floor = best - NEAR * max(1.0, abs(best))
    return [(target, 1.0) for target, weight in pairs if weight * values[target] >= floor]


def _endless(group: list[Node], edges: Edges) -> set[int]:
    """The positions from which best play can stay for ever, however the dice fall.

    Their throws hide no slow way out, so they are not counted.
    """
    parents = defaultdict(list)
    for number, own in edges.items():
        for target, _ in own:
            parents[target].append(number)
    # How many more of its edges must lead out, before a position can't stay.
    missing = {node.number: 1 if node.is_chance else len(edges[node.number]) for node in group}
    leaving = [target for target in parents if target not in edges]
    for target in leaving:
        for parent in parents[target]:
            missing[parent] -= 1
            if missing[parent] == 0:
                leaving.append(parent)
    return {number for number, count in missing.items() if count > 0}
