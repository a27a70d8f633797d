"""The arrays that hold a game's graph of positions, and its strongly connected components.

A position is known by its *number*. A graph may be extended and solved several times, and each
time only the new positions are solved. In `Components`, a position's *index* is its number minus
`base`, the count of those that were solved before.
"""

import ctypes
from collections.abc import Iterator
from ctypes import c_bool, c_double, c_int32, c_int64, sizeof
from typing import NamedTuple

from turnkit_fast.positions import Array


class Node(ctypes.Structure):
    """A position of the graph."""

    _fields_ = (
        ("value", c_double),  # For the seat to move, or for seat 0 at chance and at the end.
        ("first", c_int32),  # Its edges run from here to the next node's `first`.
        ("steps", c_int32),  # The distance to the end, as core's solver defines it.
        ("is_chance", c_bool),
    )


class Graph(NamedTuple):
    """Positions and their moves, as a sparse matrix in compressed rows."""

    nodes: Array
    targets: Array
    """The number of the position that each edge leads to."""
    weights: Array
    """Each edge's probability, or 1. It is negated if the target's value is the other seat's."""

    def edges(self, number: int) -> range:
        """Return the edges that leave a position."""
        return range(self.nodes[number].first, self.nodes[number + 1].first)

    def worth(self, edge: int) -> float:
        """Return what an edge contributes to the value of the position that it leaves."""
        return float(self.weights[edge] * self.nodes[self.targets[edge]].value)

    def steps_after(self, edge: int) -> int:
        """Return the steps of the position that an edge leads to."""
        return int(self.nodes[self.targets[edge]].steps)


def is_as_good(worth: float, best: float, tolerance: float) -> bool:
    """Return whether `worth` reaches `best`, within a tolerance that is relative above 1."""
    return worth >= best - tolerance * max(1.0, abs(best))


class Member(ctypes.Structure):
    """What the algorithms note about one new position."""

    _fields_ = (
        ("preorder", c_int32),  # When Tarjan's search got here, from 1. It is 0 until then.
        ("lowlink", c_int32),  # The least preorder of an open position that it leads to.
        ("next_edge", c_int32),  # The next edge that Tarjan's search follows from here.
        ("place", c_int32),  # Where it is in `order`.
        ("end", c_int32),  # Where its component ends in `order`, which also names the component.
        ("incoming", c_int32),  # The first link to an edge from within its component, or 0.
        ("missing", c_int32),  # How many more of its edges must be settled before it is.
    )


class Link(ctypes.Structure):
    """An edge, as an item of the linked list of all edges that lead to its target."""

    _fields_ = (
        ("source", c_int32),  # The index of the position that the edge leaves.
        ("next", c_int32),  # The next link, or 0.
    )


class Cursor(ctypes.Structure):
    """Where the solving stands."""

    _fields_ = (
        ("base", c_int64),
        ("place", c_int64),  # Where the next unsolved component begins in `order`.
        ("sweeps", c_int64),  # How many sweeps of value iteration that component has had.
        ("tolerance", c_double),  # Values this close are equal. It is 0 in a game without chance.
    )


class Components(NamedTuple):
    """The strongly connected components of the new positions. Each is a range in `order`."""

    members: Array
    order: Array
    """The positions' indexes, component by component, each after those that it leads to."""
    links: Array
    """One for each new edge. A list refers to a link by its index plus 1."""
    cursor: Cursor

    def number_at(self, place: int) -> int:
        """Return the number of the position at this place in `order`."""
        return int(self.cursor.base + self.order[place])

    def holds(self, end: int, number: int) -> bool:
        """Return whether a position is in the component that ends at `end`."""
        base = self.cursor.base
        return bool(number >= base and self.members[number - base].end == end)

    def incoming(self, graph: Graph, index: int) -> Iterator[tuple[int, int]]:
        """Yield the source's index and the edge, for each edge to a position from its component."""
        first_new_edge = graph.nodes[self.cursor.base].first
        link = self.members[index].incoming
        while link:
            yield self.links[link - 1].source, first_new_edge + link - 1
            link = self.links[link - 1].next


NODE_BYTES = sizeof(Node) + sizeof(Member) + 3 * sizeof(c_int32)
"""The memory for one position, with its place in `order` and in Tarjan's two stacks."""
EDGE_BYTES = sizeof(c_int32) + sizeof(c_double) + sizeof(Link)
