"""Retrograde analysis: solves positions that lead to each other, where there is no chance.

It works backward from the positions whose values are known, as the makers of chess endgame tables
do. A position is won as soon as one of its moves is known to win. It is lost once all of its moves
are known to lose. From a position that never becomes either, the mover can avoid losing, if need
be by playing for ever. So that position is a draw, and keeps the value 0.
"""

import heapq
from collections import defaultdict

from turnkit._solve.algorithms.nodes import Distances, Node


def retrograde_analysis(component: list[Node], values: list[float], distances: Distances) -> None:
    """Fill in the value and the distance to mate of each position in `component`.

    Moves are taken from a priority queue: the largest win or loss first and, among equal ones, the
    shortest line first. So the first winning move that a position gets is its best one. And if all
    of its moves lose, the last one is its best.
    """
    unknown_moves = {node.number: len(node.targets) for node in component}  # by unsolved position
    parents = defaultdict(list)
    queue: list[tuple[float, int, int, float]] = []

    def enqueue_move(parent: int, weight: float, child: int) -> None:
        """Queue the move from `parent` to the solved position `child`, unless it only draws."""
        move_value = weight * values[child]
        if move_value != 0:
            priority = -abs(move_value)  # heapq gives the least item first.
            heapq.heappush(queue, (priority, distances[child], parent, move_value))

    for node in component:
        for target, weight in zip(node.targets, node.weights, strict=True):
            if target in unknown_moves:
                parents[target].append((node.number, weight))
            else:
                enqueue_move(node.number, weight, target)

    while queue:
        _, distance, position, move_value = heapq.heappop(queue)
        if position not in unknown_moves:
            continue  # A better move has solved this position already.
        unknown_moves[position] -= 1
        if move_value > 0 or unknown_moves[position] == 0:
            del unknown_moves[position]
            values[position] = move_value
            distances[position] = distance + 1
            for parent, weight in parents[position]:
                enqueue_move(parent, weight, position)
