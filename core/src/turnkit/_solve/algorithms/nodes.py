"""A position in a game's graph, and how its value follows from the values of its children.

Positions are known by their numbers, which index two lists. `values` holds each position's value
to its mover, or to seat 0 if chance moves or the game is over. `distances` holds its distance to
mate, as distances.py defines that.
"""

from collections.abc import MutableSequence
from operator import mul

import attrs

Distances = MutableSequence[int]
"""The distance to mate of each position, by its number."""


@attrs.define
class Node:
    """A position that is not solved yet, and its edges: one for each move.

    Edge `i` leads to the position `targets[i]`. It is worth `weights[i] * values[targets[i]]`.
    """

    number: int
    lowlink: int
    """For Tarjan's algorithm: the lowest-numbered unsolved position that is known to be reachable
    from this one."""
    is_chance: bool
    targets: list[int]
    weights: list[float]
    """1 for a seat's move, or the probability of a chance move. The weight is negated if the
    target's value is the other seat's."""
    sign: int = 0
    """For interval iteration: 1 if the value may not fall below 0, and -1 if it may not rise above
    0. Otherwise 0."""

    def edges(self) -> "zip[tuple[int, float]]":
        """Return the target and the weight of each edge."""
        return zip(self.targets, self.weights, strict=True)


def exits_of(component: list[Node]) -> set[int]:
    """Return the positions outside `component` to which its edges lead."""
    members = {node.number for node in component}
    return {target for node in component for target in node.targets} - members


def back_up(node: Node, values: list[float], distances: Distances, tolerance: float) -> None:
    """Solve a position whose children are all solved, by one step of minimax or expectimax.

    Moves whose values are within `tolerance` of the best one all count as best.
    """
    move_values = list(map(mul, node.weights, map(values.__getitem__, node.targets)))
    value = sum(move_values) if node.is_chance else max(move_values)
    value += 0.0  # This turns -0.0, which would be printed with its sign, into 0.0.
    values[node.number] = value
    if abs(value) <= tolerance:
        return  # A draw has the distance 0.

    good_enough = value - tolerance * max(1.0, abs(value))
    after_best_moves = [
        distances[target]
        for target, move_value in zip(node.targets, move_values, strict=True)
        if node.is_chance or move_value >= good_enough
    ]
    if node.is_chance or value > 0:
        distances[node.number] = 1 + min(after_best_moves)  # The winner hurries.
    else:
        distances[node.number] = 1 + max(after_best_moves)  # The loser delays.
