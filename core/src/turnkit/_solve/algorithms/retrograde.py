"""Values for positions that lead to each other, without chance. Endless play is worth 0."""

import heapq
from collections import defaultdict

from turnkit._solve.algorithms.nodes import Node, Steps


def work_backward(group: list[Node], values: list[float], steps: Steps) -> None:
    """Retrograde analysis: settle the largest stakes first and, among those, the shortest lines.

    So a position's first winning move is its best one, and if all its moves lose, the last is.
    Whatever never settles is a draw.
    """
    unsettled = {node.number: len(node.targets) for node in group}
    parents = defaultdict(list)
    queue: list[tuple[float, int, int, float]] = []

    def offer(parent: int, weight: float, target: int) -> None:
        if worth := weight * values[target]:
            heapq.heappush(queue, (-abs(worth), steps[target], parent, worth))

    for node in group:
        for target, weight in zip(node.targets, node.weights, strict=True):
            if target in unsettled:
                parents[target].append((node.number, weight))
            else:
                offer(node.number, weight, target)
    while queue:
        _, length, number, worth = heapq.heappop(queue)
        if number in unsettled:
            unsettled[number] -= 1
            if worth > 0 or not unsettled[number]:
                del unsettled[number]
                values[number], steps[number] = worth, length + 1
                for parent, weight in parents[number]:
                    offer(parent, weight, number)
