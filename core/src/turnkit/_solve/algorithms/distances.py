"""Ranks the moves that keep a value, so that the seat that is ahead does arrive.

A position's steps are 0 if it is finished or is worth 0. Otherwise they are one more than a best
move's: the least if the mover is ahead or is chance, and the most if the mover is behind. Without
chance that is the plies to the end. Every search keeps to this one definition, so the ranks agree
in whatever order positions are met, and taking the fewest steps can't go round a cycle for ever.
"""

import heapq
from collections import defaultdict

from turnkit._rules.viewpoints import TIE
from turnkit._solve.algorithms.nodes import Node, Steps


def count_steps(group: list[Node], values: list[float], steps: Steps) -> bool:
    """Find how the seat that is ahead gets out of the group without giving up value.

    Returns whether there always is such a way, which proves the values. Iteration alone can leave
    a cycle that passes an early guess round for ever, though playing it for ever is worth nothing.
    """
    missing = {}  # how many more of a position's best edges must be known to lead out
    parents = defaultdict(list)
    queue: list[tuple[int, int]] = []
    members = {node.number for node in group if abs(values[node.number]) > TIE}
    for node in group:
        steps[node.number] = 0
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
                    heapq.heappush(queue, (steps[target], node.number))
    while queue:
        length, number = heapq.heappop(queue)
        missing[number] -= 1
        if not missing[number]:
            steps[number] = length + 1
            for parent in parents[number]:
                heapq.heappush(queue, (length + 1, parent))
    return all(count <= 0 for count in missing.values())
