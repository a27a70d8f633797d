"""Solves a graph one strongly connected component at a time, as core's plain solver does.

Only the new positions are solved. Arrays made here are indexed by a position's number less
`base`, the count of those that were solved before.
"""

import ctypes
import heapq
import math
from ctypes import c_bool, c_double, c_int32, c_int64, sizeof
from typing import NamedTuple

from turnkit import Budget, Unsupported
from turnkit_fast.building import kernel
from turnkit_fast.compiler.errors import NO_MEMORY, Deoptimization
from turnkit_fast.compiler.library.registry import noinline
from turnkit_fast.compiler.runtime import Context, array
from turnkit_fast.kernels import DONE, PAUSED, UNSUITED
from turnkit_fast.kernels.lingering import lingers
from turnkit_fast.positions import Array

SETTLED, NOISE = 1e-12, 1e-15
MAX_SWEEPS = 20_000
"""A component that needs more is left to plain search, which extrapolates."""
WORK = 2_000_000
"""Positions that are updated between two pauses."""


class Node(ctypes.Structure):
    """Its edges run from its own `first` to the next node's."""

    _fields_ = (("value", c_double), ("first", c_int32), ("steps", c_int32), ("is_chance", c_bool))


class Graph(NamedTuple):
    nodes: Array
    targets: Array
    weights: Array
    """1, or a probability; negated where the target's value is the other seat's."""

    def edges(self, number: int) -> range:
        return range(self.nodes[number].first, self.nodes[number + 1].first)

    def worth(self, edge: int) -> float:
        return float(self.weights[edge] * self.nodes[self.targets[edge]].value)


class Member(ctypes.Structure):
    _fields_ = (
        ("preorder", c_int32),  # When Tarjan's search got here.
        ("lowlink", c_int32),  # The same, for the earliest open position that it leads to.
        ("next_edge", c_int32),
        ("place", c_int32),  # Where it is in `order`.
        ("end", c_int32),  # Where its component ends in `order`, which also names the component.
        ("incoming", c_int32),  # The first of a linked list of edges from within its component.
        ("missing", c_int32),  # How many more of its edges must be settled before it is.
    )


class Link(ctypes.Structure):
    _fields_ = (("source", c_int32), ("next", c_int32))


class Cursor(ctypes.Structure):
    _fields_ = (("base", c_int64), ("place", c_int64), ("sweeps", c_int64), ("tie", c_double))


class Components(NamedTuple):
    members: Array
    order: Array
    """The positions, component by component, each after the components that it leads to."""
    links: Array
    """One for each edge. A list refers to a link by its index plus 1."""
    cursor: Cursor

    def holds(self, end: int, number: int) -> bool:
        """Is that position in the component that ends at `end`?"""
        base = self.cursor.base
        return bool(number >= base and self.members[number - base].end == end)


NODE_BYTES = sizeof(Node) + sizeof(Member) + 12
EDGE_BYTES = 12 + sizeof(Link)


class Solver:
    def __init__(self, example: Graph, tie: float) -> None:
        self.tie = tie
        parts, stack = self._empty(0, 1, 1), array(c_int32, 1)
        self.find = kernel(_find_components, example, parts, stack, stack)
        self.settle = kernel(_settle, example, parts)
        self.context = Context(1_000_000)

    def _empty(self, base: int, count: int, edges: int) -> Components:
        return Components(
            array(Member, count),
            array(c_int32, count),
            array(Link, edges),
            Cursor(base, tie=self.tie),
        )

    def solve(self, graph: Graph, new: range, budget: Budget) -> None:
        edges = graph.nodes[new.stop].first - graph.nodes[new.start].first
        parts = self._empty(new.start, len(new), edges)
        self.find(self.context, graph, parts, array(c_int32, len(new)), array(c_int32, len(new)))
        status = PAUSED
        while status == PAUSED:
            budget.spend(0)
            try:
                status = self.settle(self.context, graph, parts)
            except Deoptimization as stopped:
                if stopped.cause != NO_MEMORY:
                    raise
                budget.hold(4 * self.context.size)
                self.context = Context(4 * self.context.size)
        if status == UNSUITED:
            raise Unsupported("Value iteration settles too slowly in the cycles of this game.")


def _find_components(graph: Graph, parts: Components, path: Array, waiting: Array) -> int:
    """Tarjan's algorithm, from the first new position, which leads to all the others."""
    members, base = parts.members, parts.cursor.base
    depth = waits = placed = 0
    clock = members[0].preorder = members[0].lowlink = 1
    members[0].next_edge = graph.nodes[base].first
    while depth >= 0:
        index = path[depth]
        member = members[index]
        if member.next_edge < graph.nodes[base + index + 1].first:
            target = graph.targets[member.next_edge] - base
            member.next_edge += 1
            if target >= 0 and not members[target].preorder:
                clock, depth = clock + 1, depth + 1
                members[target].preorder = members[target].lowlink = clock
                members[target].next_edge, path[depth] = graph.nodes[base + target].first, target
            elif target >= 0 and not members[target].end:
                member.lowlink = min(member.lowlink, members[target].preorder)
            continue
        depth -= 1
        waiting[waits], waits = index, waits + 1
        if member.lowlink < member.preorder:
            parent = members[path[depth]]
            parent.lowlink = min(parent.lowlink, member.lowlink)
            continue
        size = 1
        while size < waits and members[waiting[waits - size - 1]].preorder > member.preorder:
            size += 1
        waits -= size
        for offset in range(size):
            index = parts.order[placed + offset] = waiting[waits + offset]
            members[index].place, members[index].end = placed + offset, placed + size
        placed += size
    _link_edges(graph, parts)
    return DONE


def _link_edges(graph: Graph, parts: Components) -> None:
    members, base = parts.members, parts.cursor.base
    for index in range(len(members)):
        for edge in graph.edges(base + index):
            if parts.holds(members[index].end, graph.targets[edge]):
                target, link = members[graph.targets[edge] - base], edge - graph.nodes[base].first
                parts.links[link].source, parts.links[link].next = index, target.incoming
                target.incoming = link + 1


def _settle(graph: Graph, parts: Components) -> int:
    cursor, work = parts.cursor, 0
    while cursor.place < len(parts.order):
        begin = cursor.place
        member = parts.members[parts.order[begin]]
        size = member.end - begin
        work += size
        if size == 1 and not member.incoming:
            _back_up(graph, cursor.base + parts.order[begin], cursor.tie)
        else:
            places = range(begin, member.end)
            has_chance = any(graph.nodes[cursor.base + parts.order[p]].is_chance for p in places)
            if has_chance:
                sweeps = _iterate(graph, parts, places, min(10 + WORK // size, MAX_SWEEPS))
                work += abs(sweeps) * size
                cursor.sweeps += abs(sweeps)
                if sweeps < 0:
                    return PAUSED if cursor.sweeps < MAX_SWEEPS else UNSUITED
            if not has_chance:
                _work_backward(graph, parts, places, False)
            if cursor.tie and not _work_backward(graph, parts, places, True):
                return UNSUITED
        cursor.place, cursor.sweeps = member.end, 0
        if work > WORK:
            return PAUSED
    return DONE


def _back_up(graph: Graph, number: int, tie: float) -> None:
    """The steps are those that core's solver defines."""
    node, edges = graph.nodes[number], graph.edges(number)
    if not edges:
        return
    value, length = 0.0 if node.is_chance else -math.inf, -1
    for edge in edges:
        value = value + graph.worth(edge) if node.is_chance else max(value, graph.worth(edge))
    for edge in edges:
        if node.is_chance or graph.worth(edge) >= value - tie * max(1.0, abs(value)):
            steps = graph.nodes[graph.targets[edge]].steps
            is_hurrying = node.is_chance or value > 0
            length = min(length, steps) if is_hurrying and length >= 0 else max(length, steps)
    node.value, node.steps = value, length + 1 if abs(value) > tie else 0


@noinline
def _iterate(graph: Graph, parts: Components, places: range, most: int) -> int:
    """Value iteration. Returns the number of sweeps, negated if the values are still moving.

    The component is first packed into short lists that stay in the processor's cache, with each
    position's ways out folded into one number.
    """
    base = parts.cursor.base
    values, rows, inner, stays = [], [], [], []
    for place in places:
        number = base + parts.order[place]
        node = graph.nodes[number]
        way_out, may_stay = 0.0 if node.is_chance else -math.inf, True
        for edge in graph.edges(number):
            if parts.holds(places.stop, graph.targets[edge]):
                target = parts.members[graph.targets[edge] - base].place - places.start
                inner.append((graph.weights[edge], target))
            else:
                worth = graph.worth(edge)
                way_out = way_out + worth if node.is_chance else max(way_out, worth)
                may_stay = not node.is_chance
        values.append(node.value)
        stays.append(may_stay)
        rows.append((way_out, len(inner), node.is_chance))

    sweeps, is_moving = 0, True
    while is_moving and sweeps < most:
        sweeps, is_moving, edge = sweeps + 1, False, 0
        for index, (value, end, is_chance) in enumerate(rows):
            while edge < end:
                worth = inner[edge][0] * values[inner[edge][1]]
                value = value + worth if is_chance else max(value, worth)
                edge += 1
            is_moving |= abs(value - values[index]) > SETTLED * abs(value) + NOISE
            values[index] = value
    for index, value in enumerate(values):
        graph.nodes[base + parts.order[places.start + index]].value = value
    if is_moving:
        return -sweeps
    if lingers(values, rows, inner, stays, sweeps):
        return -MAX_SWEEPS  # The values may be far off, so plain search must find them.
    return sweeps


def _counts(graph: Graph, number: int, edge: int, tie: float) -> bool:
    """Can this edge settle its position? Given a `tie`, only one that is that near the best."""
    node = graph.nodes[number]
    if tie:
        floor = node.value - tie * max(1.0, abs(node.value))
        return bool(node.is_chance or graph.worth(edge) >= floor)
    return graph.worth(edge) != 0


@noinline
def _work_backward(graph: Graph, parts: Components, places: range, is_iterated: bool) -> bool:
    """Retrograde analysis. Where iteration has found the values, it only counts the steps, and
    returns whether every value is backed by a way out of the component."""
    nodes, members, base = graph.nodes, parts.members, parts.cursor.base
    tie = parts.cursor.tie if is_iterated else 0.0
    queue: list[tuple[float, int, int, float]] = []  # the largest stakes and shortest lines first

    def offer(index: int, edge: int) -> None:
        worth = 0.0 if is_iterated else graph.worth(edge)
        heapq.heappush(queue, (-abs(worth), nodes[graph.targets[edge]].steps, index, worth))

    for place in places:
        nodes[base + parts.order[place]].steps = 0
    for place in places:
        index = parts.order[place]
        node, members[index].missing = nodes[base + index], 0
        if is_iterated and abs(node.value) <= tie:
            continue
        for edge in graph.edges(base + index):
            target, counts = graph.targets[edge], _counts(graph, base + index, edge, tie)
            members[index].missing += counts or not is_iterated
            is_level = is_iterated and abs(nodes[target].value) <= tie
            if counts and (is_level or not parts.holds(places.stop, target)):
                offer(index, edge)
        if is_iterated and (node.is_chance or node.value > 0):
            members[index].missing = 1
    while queue:
        _, length, index, worth = heapq.heappop(queue)
        member = members[index]
        member.missing -= 1
        if member.missing < 0 or (member.missing and worth <= 0):
            continue
        member.missing, nodes[base + index].steps = 0, length + 1
        if not is_iterated:
            nodes[base + index].value = worth
        link = member.incoming
        while link:
            edge, parent = nodes[base].first + link - 1, parts.links[link - 1].source
            if members[parent].missing > 0 and _counts(graph, base + parent, edge, tie):
                offer(parent, edge)
            link = parts.links[link - 1].next
    return not is_iterated or all(members[parts.order[p]].missing <= 0 for p in places)
