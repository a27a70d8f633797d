"""Retrograde analysis: works backward through a component, from the moves that leave it.

`find_values` solves a component without chance. `count_steps` is for a game with chance, where the
values are found first, and it remains to learn how far each position is from the end.
"""

import heapq
from typing import NamedTuple

from turnkit_fast.compiler.library.registry import noinline
from turnkit_fast.kernels.graph_tables import Components, Graph, is_as_good


class Result(NamedTuple):
    """A move whose result is known. The largest stakes sort first, then the shortest lines."""

    negated_stake: float
    steps: int
    source: int
    """The index of the position that has this move."""
    worth: float


@noinline
def find_values(graph: Graph, parts: Components, places: range) -> None:
    """Find the values and steps of a component in which only seats move.

    A position is won as soon as one move wins, and lost once all its moves lose. A position that
    is neither keeps the value 0, since play can go on for ever.
    """
    members = parts.members
    base = parts.cursor.base
    queue: list[Result] = []
    _reset_steps(graph, parts, places)
    for place in places:
        index = parts.order[place]
        members[index].missing = 0
        for edge in graph.edges(base + index):
            members[index].missing += 1
            if graph.worth(edge) != 0 and not parts.holds(places.stop, graph.targets[edge]):
                heapq.heappush(queue, _result(graph, index, edge))

    while queue:
        result = heapq.heappop(queue)
        member = members[result.source]
        member.missing -= 1
        is_settled_already = member.missing < 0
        may_do_better = member.missing > 0 and result.worth <= 0
        if is_settled_already or may_do_better:
            continue
        member.missing = 0
        node = graph.nodes[base + result.source]
        node.value = result.worth
        node.steps = result.steps + 1
        for parent, edge in parts.incoming(graph, result.source):
            if members[parent].missing > 0 and graph.worth(edge) != 0:
                heapq.heappush(queue, _result(graph, parent, edge))


def _result(graph: Graph, source: int, edge: int) -> Result:
    worth = graph.worth(edge)
    return Result(-abs(worth), graph.steps_after(edge), source, worth)


@noinline
def count_steps(graph: Graph, parts: Components, places: range) -> bool:
    """Find the steps of a component whose values are known, following only best moves.

    Chance and the seat that is ahead take the shortest way, and the seat that is behind takes the
    longest. Returns whether every value other than 0 is backed by a way out of the component.
    """
    members = parts.members
    base = parts.cursor.base
    tolerance = parts.cursor.tolerance
    queue: list[tuple[int, int]] = []  # The steps after a move, and the index of its position.
    _reset_steps(graph, parts, places)
    for place in places:
        index = parts.order[place]
        node = graph.nodes[base + index]
        members[index].missing = 0
        if abs(node.value) <= tolerance:  # A drawn position has no steps.
            continue
        for edge in graph.edges(base + index):
            if _is_best_move(graph, base + index, edge, tolerance):
                members[index].missing += 1
                target = graph.targets[edge]
                is_drawn = abs(graph.nodes[target].value) <= tolerance
                if is_drawn or not parts.holds(places.stop, target):
                    heapq.heappush(queue, (graph.steps_after(edge), index))
        if node.is_chance or node.value > 0:
            members[index].missing = 1

    while queue:
        steps, index = heapq.heappop(queue)
        members[index].missing -= 1
        if members[index].missing != 0:
            continue
        graph.nodes[base + index].steps = steps + 1
        for parent, edge in parts.incoming(graph, index):
            if members[parent].missing > 0 and _is_best_move(graph, base + parent, edge, tolerance):
                heapq.heappush(queue, (graph.steps_after(edge), parent))
    return all(members[parts.order[place]].missing <= 0 for place in places)


def _is_best_move(graph: Graph, number: int, edge: int, tolerance: float) -> bool:
    """Return whether best play may take this edge from a position. Chance may take any."""
    node = graph.nodes[number]
    return bool(node.is_chance or is_as_good(graph.worth(edge), node.value, tolerance))


def _reset_steps(graph: Graph, parts: Components, places: range) -> None:
    for place in places:
        graph.nodes[parts.number_at(place)].steps = 0
