"""A copy of one component in short lists, which stay in the processor's cache during sweeps."""

import math
from typing import NamedTuple

from turnkit_fast.kernels.graph_tables import Components, Graph


class InnerEdge(NamedTuple):
    """An edge that stays within the component."""

    weight: float
    target: int
    """An index into the lists of the `PackedComponent`."""


class PackedNode(NamedTuple):
    """A position, with all its edges that leave the component folded into one number."""

    way_out: float
    """At chance, the sum of the worths of those edges. Otherwise the best of them."""
    edges_end: int
    """Where its inner edges end. They begin where those of the position before it end."""
    is_chance: bool


class PackedComponent(NamedTuple):
    """The positions of one component, in their order."""

    values: list[float]
    nodes: list[PackedNode]
    edges: list[InnerEdge]
    may_stay: list[bool]
    """Whether play can be sure to stay in the component. It begins as true for one move."""


def packed(graph: Graph, parts: Components, places: range) -> PackedComponent:
    """Return a copy of the component at these places."""
    values = []
    nodes = []
    edges = []
    may_stay = []
    for place in places:
        number = parts.number_at(place)
        node = graph.nodes[number]
        way_out = 0.0 if node.is_chance else -math.inf
        chance_may_leave = False
        for edge in graph.edges(number):
            target = graph.targets[edge]
            if parts.holds(places.stop, target):
                target_place = parts.members[target - parts.cursor.base].place
                edges.append(InnerEdge(graph.weights[edge], target_place - places.start))
            elif node.is_chance:
                way_out += graph.worth(edge)
                chance_may_leave = True
            else:
                way_out = max(way_out, graph.worth(edge))
        values.append(node.value)
        nodes.append(PackedNode(way_out, len(edges), node.is_chance))
        may_stay.append(not chance_may_leave)
    return PackedComponent(values, nodes, edges, may_stay)
