"""Interval iteration: the slow, sure way, which closes in on each value from above and from below.

It is value iteration on a graph with two nodes for each position: one for an upper bound on its
value, and one for a lower bound.

Sweeps only tighten the bounds. But a cycle of moves can hold them apart, by passing a promise round
and round. So between rounds of sweeps, every bound that promises a seat something is built up again
from 0. It then keeps only as much as a way out of the component backs.
"""

from turnkit._api.budget import Budget
from turnkit._api.traits import TOLERANCE
from turnkit._solve.algorithms.distances import count_steps
from turnkit._solve.algorithms.nodes import Distances, Node, exits_of
from turnkit._solve.algorithms.value_iteration import value_iteration

_MAX_ROUNDS = 10_000
_MAX_SWEEPS = 1_000_000
_WIDEST_INTERVAL = TOLERANCE / 10
"""The bounds have met when they are this close, relative to the largest value."""
_UPPER = 1
_LOWER = -1
"""The two kinds of bound, each as the sign that its node has while it is built up again."""


def interval_iteration(
    component: list[Node], values: list[float], distances: Distances, budget: Budget
) -> bool:
    """Fill in the values and distances to mate of `component`. Return whether that succeeded."""
    exits = exits_of(component)
    largest_value = max((abs(values[target]) for target in exits), default=0.0)
    nodes, bounds = _graph_of_bounds(component, exits, values, largest_value)

    for _ in range(_MAX_ROUNDS):
        if not _rebuild_promises(nodes, bounds, budget):
            return False
        if not value_iteration(nodes, bounds, budget, _MAX_SWEEPS):
            return False

        widths = []
        for index, node in enumerate(component):
            upper = bounds[_bound_number(index, _UPPER)]
            lower = bounds[_bound_number(index, _LOWER)]
            values[node.number] = (upper + lower) / 2
            widths.append(upper - lower)
        have_met = max(widths) <= _WIDEST_INTERVAL * max(1.0, largest_value)
        if have_met and count_steps(component, values, distances):
            return True
    return False


def _bound_number(index: int, kind: int) -> int:
    """Return the number of the node for one bound of the component's position at `index`."""
    return 2 * index if kind == _UPPER else 2 * index + 1


def _kind_of(bound_node: Node) -> int:
    """Return whether a node stands for an `_UPPER` or a `_LOWER` bound."""
    return _UPPER if bound_node.number % 2 == 0 else _LOWER


def _graph_of_bounds(
    component: list[Node], exits: set[int], values: list[float], largest_value: float
) -> tuple[list[Node], list[float]]:
    """Return the nodes for the bounds of `component`, and the list of their first values.

    The list ends with the values of the exits, which are exact and so need no nodes.
    """
    bounds = [largest_value, -largest_value] * len(component)
    exit_numbers = {}
    for target in exits:
        exit_numbers[target] = len(bounds)
        bounds.append(values[target])

    index_of = {node.number: index for index, node in enumerate(component)}
    nodes: list[Node] = []
    for index, node in enumerate(component):
        for kind in (_UPPER, _LOWER):
            targets = []
            for target, weight in node.edges():
                if target in exits:
                    targets.append(exit_numbers[target])
                elif weight < 0:  # The other seat's lower bound is this seat's upper bound.
                    targets.append(_bound_number(index_of[target], -kind))
                else:
                    targets.append(_bound_number(index_of[target], kind))
            nodes.append(Node(_bound_number(index, kind), 0, node.is_chance, targets, node.weights))
    return nodes, bounds


def _rebuild_promises(nodes: list[Node], bounds: list[float], budget: Budget) -> bool:
    """Build up again from 0 the upper bounds above 0 and the lower bounds below 0.

    Returns whether they converged.
    """
    promising = [node for node in nodes if bounds[node.number] * _kind_of(node) >= 0]
    for node in promising:
        node.sign = _kind_of(node)
        bounds[node.number] = 0.0
    has_converged = value_iteration(promising, bounds, budget, _MAX_SWEEPS)
    for node in promising:
        node.sign = 0
    return has_converged
