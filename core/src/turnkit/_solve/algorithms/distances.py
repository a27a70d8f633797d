"""Distance to mate, which ranks moves of equal value so that the seat that is ahead does arrive.

A position's distance is 0 if the game is over or the position is worth 0. Otherwise it is one step
more than the distance after a best move: the least such distance if the mover is ahead or is
chance, and the greatest if the mover is behind. In a game without chance, that is the number of
plies to the end.

Every search keeps to this one definition. So the distances agree in whatever order positions are
met, and a seat that always takes the least distance can't go round a cycle for ever.
"""

import heapq
from collections import defaultdict

from turnkit._api.traits import TOLERANCE
from turnkit._solve.algorithms.nodes import Distances, Node


def count_steps(component: list[Node], values: list[float], distances: Distances) -> bool:
    """Fill in the distance to mate of each position in `component`, given its `values`.

    Returns whether the seat that is ahead can always leave the component without giving up value.
    That proves the values. Value iteration alone can end with a cycle that passes an early guess
    round and round, although playing that cycle for ever is worth nothing.

    Like retrograde analysis, it works backward from the exits, the shortest lines first.
    """
    not_drawn = {node.number for node in component if abs(values[node.number]) > TOLERANCE}
    for node in component:
        distances[node.number] = 0

    moves_needed = {}  # How many more of a position's best moves must be shown to lead out.
    parents = defaultdict(list)
    queue: list[tuple[int, int]] = []  # The distance after a move, and where the move is made.
    for node in component:
        if node.number not in not_drawn:
            continue
        best_targets = _best_targets(node, values)
        if node.is_chance or values[node.number] > 0:
            moves_needed[node.number] = 1
        else:  # The mover is behind, and will stay in the component if any best move allows it.
            moves_needed[node.number] = len(best_targets)
        for target in best_targets:
            if target in not_drawn:
                parents[target].append(node.number)
            else:
                heapq.heappush(queue, (distances[target], node.number))

    while queue:
        distance, position = heapq.heappop(queue)
        moves_needed[position] -= 1
        if moves_needed[position] == 0:
            distances[position] = distance + 1
            for parent in parents[position]:
                heapq.heappush(queue, (distance + 1, parent))
    return all(count <= 0 for count in moves_needed.values())


def _best_targets(node: Node, values: list[float]) -> list[int]:
    """Return the positions to which best play may go from `node`. Chance may go to any."""
    if node.is_chance:
        return node.targets
    value = values[node.number]
    good_enough = value - TOLERANCE * max(1.0, abs(value))
    return [target for target, weight in node.edges() if weight * values[target] >= good_enough]
