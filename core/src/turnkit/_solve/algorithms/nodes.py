"""A position in the graph, and its value where it lies on no cycle."""

from collections.abc import MutableSequence
from operator import mul

import attrs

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
    sign: int = 0
    """While iterating, the side of 0 that its value is held to, if any."""


def back_up(node: Node, values: list[float], steps: Steps, tie: float) -> None:
    """`steps` is as that module defines it. Values within `tie` of each other count as equal."""
    worths = list(map(mul, node.weights, map(values.__getitem__, node.targets)))
    value = values[node.number] = (sum(worths) if node.is_chance else max(worths)) + 0.0
    floor = value - tie * max(1.0, abs(value))
    lengths = [
        steps[target]
        for target, worth in zip(node.targets, worths, strict=True)
        if node.is_chance or worth >= floor
    ]
    if abs(value) > tie:
        steps[node.number] = 1 + (min(lengths) if node.is_chance or value > 0 else max(lengths))
