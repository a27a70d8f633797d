"""Value iteration: recompute each position's value from its children's, until no value changes.

One pass over all the positions is a sweep. A sweep uses each new value at once, which is known as
the Gauss-Seidel variant.
"""

import math
from operator import mul, sub

from turnkit._api.budget import Budget
from turnkit._solve.algorithms.nodes import Node

_CONVERGED = 1e-12
"""Iteration stops when no value changes by more than this fraction of its size."""
_ROUNDING_ERROR = 1e-15
"""A change this small may come from rounding alone, so it never counts."""
_SLOW_SWEEPS = 200
"""Iteration counts as slow after this many sweeps. It then takes a snapshot of the values each
time that it has made as many more."""
_STEADY = 1e-3
"""Steps shrink steadily if one ratio predicts the next step to within this fraction of its size."""
_LEAST_RATIO = 0.5
"""Steps that shrink by a smaller ratio than this will soon end without extrapolation."""


def value_iteration(
    nodes: list[Node], values: list[float], budget: Budget, max_sweeps: int
) -> bool:
    """Improve the `values` of `nodes` by sweeps, and return whether they converged.

    Where convergence is slow, small changes can hide a long way still to go. So the test for
    convergence then gets stricter, and the values leap to the limit that they are heading for.
    """
    snapshots: list[list[float]] = []
    for sweep in range(1, max_sweeps):
        tolerance = _CONVERGED if sweep < _SLOW_SWEEPS else 0.0
        if not _sweep(nodes, values, tolerance):
            return True
        budget.spend(0)  # A sweep visits no new position, but the time may be up.

        if sweep % _SLOW_SWEEPS == 0:
            snapshots = snapshots[-2:]
            snapshots.append([values[node.number] for node in nodes])
            limits = _aitken_limits(*snapshots) if len(snapshots) == 3 else None
            if limits:
                for node, limit in zip(nodes, limits, strict=True):
                    values[node.number] = limit
                snapshots = []
    return False


def _sweep(nodes: list[Node], values: list[float], tolerance: float) -> bool:
    """Recompute each value once, by the Bellman equation. Return whether any value changed."""
    has_changed = False
    value_of = values.__getitem__
    for node in nodes:
        # Each edge's weight times its target's value. `map` is quicker here than a comprehension.
        move_values = map(mul, node.weights, map(value_of, node.targets))
        value = sum(move_values) if node.is_chance else max(move_values)
        if node.sign and value * node.sign < 0:
            value = 0.0
        if not has_changed:
            negligible = (tolerance + _ROUNDING_ERROR) * abs(value) + _ROUNDING_ERROR
            has_changed = abs(value - values[node.number]) > negligible
        values[node.number] = value
    return has_changed


def _aitken_limits(
    first: list[float], second: list[float], third: list[float]
) -> list[float] | None:
    """Return the limits that three snapshots are heading for, by Aitken's extrapolation.

    If each step is the same fraction of the step before, the steps still to come are a geometric
    series, whose sum is known. Returns None if the steps don't shrink in that way.
    """
    early_steps = list(map(sub, second, first))
    late_steps = list(map(sub, third, second))
    squared_length = _dot_product(early_steps, early_steps)
    if squared_length == 0:
        return None
    ratio = _dot_product(early_steps, late_steps) / squared_length  # the best fit, by least squares

    predicted_steps = [ratio * step for step in early_steps]
    is_steady = math.dist(late_steps, predicted_steps) < _STEADY * math.hypot(*late_steps)
    if not (is_steady and _LEAST_RATIO < ratio < 1):
        return None
    return [
        value + step * ratio / (1 - ratio) for value, step in zip(third, late_steps, strict=True)
    ]


def _dot_product(one: list[float], other: list[float]) -> float:
    total: float = sum(map(mul, one, other))
    return total
