"""Tells whether value iteration can be trusted, once its values have stopped changing.

Each throw of the dice hides an error that is too small to see. So the values are right if best play
throws the dice only a moderate number of times before it leaves the component. If it takes fifty
heads in a row to leave, the values stand still while they are far from the truth.

The expected number of throws is itself found by value iteration.
"""

from collections import defaultdict

from turnkit._api.budget import Budget
from turnkit._solve.algorithms.nodes import Node

_NEARLY_BEST = 1e-6
"""A move whose value is this close to the best may turn out to be the best."""
_MAX_SWEEPS = 2_000
_CONVERGED = 0.1
"""The counts of throws have converged when none grows by this much in a sweep. Where play lingers,
some count grows by about 1 in every sweep."""

_Edges = list[tuple[int, float]]
"""The positions to which best play may go next, each with its probability, or 1 for a move."""


def lingers(component: list[Node], values: list[float], budget: Budget) -> bool:
    """Return whether best play may throw the dice very many times before it leaves `component`."""
    edges = {node.number: _edges_of_best_play(node, values) for node in component}
    endless = _endless_positions(component, edges)
    expected_throws = dict.fromkeys(edges, 0.0)
    for _ in range(_MAX_SWEEPS):
        greatest_growth = 0.0
        for node in component:
            later_throws = [
                probability * expected_throws.get(target, 0.0)
                for target, probability in edges[node.number]
            ]
            throws = sum(later_throws) if node.is_chance else max(later_throws)
            if node.is_chance and node.number not in endless:
                throws += 1
            greatest_growth = max(greatest_growth, throws - expected_throws[node.number])
            expected_throws[node.number] = throws
        if greatest_growth < _CONVERGED:
            return False
        budget.spend(0)  # A sweep visits no new position, but the time may be up.
    return True


def _edges_of_best_play(node: Node, values: list[float]) -> _Edges:
    """Return all the edges of a chance position, or else those of the moves that may be best."""
    if node.is_chance:
        return [(target, abs(weight)) for target, weight in node.edges()]
    edges = list(node.edges())
    best = max(weight * values[target] for target, weight in edges)
    good_enough = best - _NEARLY_BEST * max(1.0, abs(best))
    return [(target, 1.0) for target, weight in edges if weight * values[target] >= good_enough]


def _endless_positions(component: list[Node], edges: dict[int, _Edges]) -> set[int]:
    """Return the positions from which best play can stay for ever, however the dice fall.

    The throws in those positions hide no slow way out, so they are not counted.
    """
    parents = defaultdict(list)
    for position, own_edges in edges.items():
        for target, _ in own_edges:
            parents[target].append(position)

    # How many more of its edges must be shown to lead out, before a position can't stay.
    edges_needed = {
        node.number: 1 if node.is_chance else len(edges[node.number]) for node in component
    }
    leading_out = [target for target in parents if target not in edges]
    for target in leading_out:  # The list is a queue, which grows while it is read.
        for parent in parents[target]:
            edges_needed[parent] -= 1
            if edges_needed[parent] == 0:
                leading_out.append(parent)
    return {position for position, count in edges_needed.items() if count > 0}
