"""Values for positions that lead to each other through chance. Endless play is worth 0."""

import math
from operator import mul, sub

from turnkit._api.budget import Budget
from turnkit._rules.viewpoints import TIE
from turnkit._solve.algorithms.distances import count_steps
from turnkit._solve.algorithms.nodes import Node, Steps

SETTLED, NOISE = 1e-12, 1e-15
"""Iteration stops when no value moves by more than this, relative to its size, or by rounding."""
STRIDE = 200
MAX_SWEEPS = 1_000_000
MAX_ROUNDS = 10_000


def iterate_values(group: list[Node], values: list[float], steps: Steps, budget: Budget) -> None:
    """Plain value iteration nearly always finds the values, and whether it did can be checked."""
    from turnkit._solve.algorithms import lingering, strategies  # Most runs never need them.

    is_settled = _iterate(group, values, budget, 10 * STRIDE)
    is_found = is_settled and count_steps(group, values, steps)
    if not is_found and (is_settled or strategies.digits_needed(group) > strategies.MAX_DIGITS):
        is_found = interval_iteration(group, values, steps, budget)
    if not is_found or lingering.lingers(group, values, budget):
        strategies.iterate_strategies(group, values, budget)
        count_steps(group, values, steps)


def interval_iteration(
    group: list[Node], values: list[float], steps: Steps, budget: Budget
) -> bool:
    """The slow, sure way: close in on each value from above and from below.

    Sweeping only tightens the bounds, but a cycle of moves can hold them apart by passing a
    promise round for ever. So between sweeps, every bound that promises a seat something is built
    up again from 0, and keeps only what a way out of the group backs.
    """
    place = {node.number: index for index, node in enumerate(group)}
    exits = {target for node in group for target in node.targets} - place.keys()
    most = max((abs(values[target]) for target in exits), default=0.0)
    bounds = [most, -most] * len(group)  # each position's upper bound, then its lower one
    outside = {target: len(bounds) + index for index, target in enumerate(exits)}
    bounds += [values[target] for target in outside]
    copies: list[Node] = []
    for node in group:
        for lower in (0, 1):  # The other seat's lower bound is this seat's upper one.
            targets = [
                outside[target] if target in outside else 2 * place[target] + (lower ^ (weight < 0))
                for target, weight in zip(node.targets, node.weights, strict=True)
            ]
            copies.append(Node(len(copies), 0, node.is_chance, targets, node.weights))

    for _ in range(MAX_ROUNDS):
        promising = [copy for copy in copies if bounds[copy.number] * _side(copy) >= 0]
        for copy in promising:
            copy.sign, bounds[copy.number] = _side(copy), 0.0
        settled = _iterate(promising, bounds, budget, MAX_SWEEPS)
        for copy in promising:
            copy.sign = 0
        if not (settled and _iterate(copies, bounds, budget, MAX_SWEEPS)):
            break
        for index, node in enumerate(group):
            values[node.number] = (bounds[2 * index] + bounds[2 * index + 1]) / 2
        gap = max(bounds[2 * index] - bounds[2 * index + 1] for index in range(len(group)))
        if gap <= TIE / 10 * max(1.0, most) and count_steps(group, values, steps):
            return True
    return False


def _side(copy: Node) -> int:
    return -1 if copy.number % 2 else 1


def _iterate(group: list[Node], values: list[float], budget: Budget, most: int) -> bool:
    """Sweep until nothing moves, and say whether that happened. Where it is slow, small steps hide
    a long way still to go, so the standard is stricter, and values leap to where they are heading.
    """
    trail: list[list[float]] = []
    for sweep in range(1, most):
        if not _sweep(group, values, SETTLED if sweep < STRIDE else 0.0):
            return True
        budget.spend(0)
        if sweep % STRIDE == 0:
            trail = [*trail[-2:], [values[node.number] for node in group]]
            if len(trail) == 3 and (limits := _extrapolated(*trail)):
                for node, limit in zip(group, limits, strict=True):
                    values[node.number] = limit
                trail = []
    return False


def _extrapolated(first: list[float], second: list[float], third: list[float]) -> list[float]:
    """Aitken's method: the limit, if each step is the same fraction of the one before."""
    early, late = list(map(sub, second, first)), list(map(sub, third, second))
    ratio = sum(map(mul, early, late)) / (sum(map(mul, early, early)) or 1.0)
    steady = math.dist(late, [ratio * step for step in early]) < 1e-3 * math.hypot(*late)
    if not (steady and 0.5 < ratio < 1):
        return []
    return [value + step * ratio / (1 - ratio) for value, step in zip(third, late, strict=True)]


def _sweep(group: list[Node], values: list[float], tolerance: float) -> bool:
    """One round of value iteration. Returns whether any value moved."""
    moved, value_of = False, values.__getitem__
    for node in group:
        worths = map(mul, node.weights, map(value_of, node.targets))
        value = sum(worths) if node.is_chance else max(worths)
        if node.sign and value * node.sign < 0:
            value = 0.0
        if not moved:
            moved = abs(value - values[node.number]) > (tolerance + NOISE) * abs(value) + NOISE
        values[node.number] = value
    return moved
