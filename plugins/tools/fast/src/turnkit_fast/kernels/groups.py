"""Solves a graph one strongly connected group at a time, by the methods of core's plain solver.

Arrays made here cover only the new positions, so they are indexed by a position's number less
`base`, the count of those that were solved before.
"""

import heapq
from typing import NamedTuple

import numba
import numpy as np

from turnkit import Budget, Unsupported
from turnkit_fast.cache import Kernel
from turnkit_fast.kernels import DONE, PAUSED, UNSUITED
from turnkit_fast.machine import inlined, word
from turnkit_fast.rows import Array

SETTLED, NOISE, TIE = 1e-12, 1e-15, 1e-9
MAX_SWEEPS = 20_000
"""A group that needs more is left to plain search, which extrapolates."""
WORK = 2_000_000
POSITION, SWEEPS = range(2)


class Edges(NamedTuple):
    first: Array
    targets: Array
    weights: Array
    values: Array
    steps: Array


class Groups(NamedTuple):
    order: Array
    """The positions, group by group, each group after those that it leads to."""
    places: Array
    """For each position, where it is in `order`."""
    ends: Array
    """For each position, where its group ends in `order`. That also names the group."""
    latest: Array
    earlier: Array
    sources: Array
    """With the two above, a linked list for each position of the edges into it from its group."""


def solve(graph: Edges, is_chance: Array, base: int, budget: Budget) -> None:
    count = len(is_chance)
    edges = int(graph.first[base + count] - graph.first[base])
    groups = Groups(*(np.zeros(size, np.int32) for size in [count] * 4 + [edges] * 2))
    _find_groups(graph, groups, base, np.zeros((5, count), np.int32))
    cursor, missing = np.zeros(2, np.int64), np.zeros(count, np.int32)
    while (status := _settle(graph, groups, is_chance, base, missing, cursor)) == PAUSED:
        budget.spend(0)
    if status == UNSUITED:
        raise Unsupported("The odds circle, or settle too slowly. Plain search deals with both.")


@Kernel
def _find_groups(graph: Edges, groups: Groups, base: int, work: Array) -> None:
    """Tarjan's algorithm, from the first new position, which leads to all the others."""
    first, targets = graph.first, graph.targets
    entered, earliest, next_edge, path, waiting = work[0], work[1], work[2], work[3], work[4]
    depth = waits = placed = 0
    clock = entered[0] = earliest[0] = 1
    next_edge[0] = first[base]
    while depth >= 0:
        node = path[depth]
        if next_edge[node] < first[base + node + 1]:
            target = targets[next_edge[node]] - base
            next_edge[node] += 1
            if target >= 0 and not entered[target]:
                clock += 1
                depth += 1
                entered[target] = earliest[target] = clock
                next_edge[target], path[depth] = first[base + target], target
            elif target >= 0 and not groups.ends[target]:
                earliest[node] = min(earliest[node], entered[target])
            continue
        depth -= 1
        waiting[waits] = node
        waits += 1
        if earliest[node] < entered[node]:
            earliest[path[depth]] = min(earliest[path[depth]], earliest[node])
            continue
        size = 1
        while size < waits and entered[waiting[waits - size - 1]] > entered[node]:
            size += 1
        waits -= size
        for offset in range(size):
            groups.order[placed + offset] = waiting[waits + offset]
            groups.places[waiting[waits + offset]] = placed + offset
            groups.ends[waiting[waits + offset]] = placed + size
        placed += size
    for node in range(len(groups.order)):
        for edge in range(first[base + node], first[base + node + 1]):
            target, link = targets[edge] - base, edge - first[base]
            if target >= 0 and groups.ends[target] == groups.ends[node]:
                groups.earlier[link], groups.sources[link] = groups.latest[target], node
                groups.latest[target] = link + 1


@numba.njit  # type: ignore[untyped-decorator]
def _iterate(
    graph: Edges, groups: Groups, is_chance: Array, base: int, begin: int, end: int, most: int
) -> int:
    """Value iteration. Returns the number of sweeps, negated if the values are still moving.

    The group is first packed into small arrays that stay in the processor's cache, with each
    position's ways out folded into one number. Their indices are unsigned, which numba tests less.
    """
    members = groups.order[begin:end]
    edges = 0
    for node in members:
        edges += graph.first[base + node + 1] - graph.first[base + node]
    values, exits, rolls = np.empty(end - begin), np.empty(end - begin), is_chance[members]
    first, targets = np.zeros(end - begin + 1, np.uint32), np.empty(edges, np.uint32)
    weights, count = np.empty(edges), 0
    for index, node in enumerate(members):
        values[index], exits[index] = graph.values[base + node], 0.0 if rolls[index] else -np.inf
        for edge in range(graph.first[base + node], graph.first[base + node + 1]):
            target, weight = graph.targets[edge], graph.weights[edge]
            if target >= base and groups.ends[target - base] == end:
                targets[count], weights[count] = groups.places[target - base] - begin, weight
                count += 1
            else:
                worth = weight * graph.values[target]
                exits[index] = exits[index] + worth if rolls[index] else max(exits[index], worth)
        first[index + 1] = count

    sweeps, moving = 0, True
    while moving and sweeps < min(most, MAX_SWEEPS):
        sweeps, moving = sweeps + 1, False
        for index in range(len(values)):
            value = exits[index]
            for edge in range(first[index], first[index + 1]):
                worth = weights[edge] * values[targets[edge]]
                value = value + worth if rolls[index] else worth if worth > value else value
            moving |= abs(value - values[index]) > SETTLED * abs(value) + NOISE
            values[index] = value
    for index, node in enumerate(members):
        graph.values[base + node] = values[index]
    return -sweeps if moving else sweeps


@inlined
def _counts(graph: Edges, number: int, edge: int, is_chance: bool, iterated: bool) -> bool:
    """Is this edge news for its position? After iteration only best edges are."""
    value, worth = graph.values[number], graph.weights[edge] * graph.values[graph.targets[edge]]
    if iterated:
        return bool(is_chance or worth >= value - TIE * max(1.0, abs(value)))
    return bool(worth != 0)


@Kernel
def _settle(
    graph: Edges, groups: Groups, is_chance: Array, base: int, missing: Array, cursor: Array
) -> int:
    work = 0
    while cursor[POSITION] < len(groups.order):
        begin = cursor[POSITION]
        node = groups.order[begin]
        end = groups.ends[node]
        work += end - begin
        if end == begin + 1 and not groups.latest[node]:
            _back_up(graph, base + node, is_chance[node])
        else:
            iterated = False
            for place in range(begin, end):
                iterated |= is_chance[groups.order[place]]
            if iterated:
                size = end - begin
                sweeps = _iterate(graph, groups, is_chance, base, begin, end, 10 + WORK // size)
                work += abs(sweeps) * size
                cursor[SWEEPS] += abs(sweeps)
                if sweeps < 0:
                    return PAUSED if cursor[SWEEPS] < MAX_SWEEPS else UNSUITED
            if not _work_backward(graph, groups, is_chance, base, missing, begin, end, iterated):
                return UNSUITED
        cursor[POSITION], cursor[SWEEPS] = end, 0
        if work > WORK:
            return PAUSED
    return DONE


@inlined
def _back_up(graph: Edges, number: int, is_chance: bool) -> None:
    if graph.first[number] == graph.first[number + 1]:
        return
    value, length = 0.0 if is_chance else -np.inf, -1
    for edge in range(graph.first[number], graph.first[number + 1]):
        worth = graph.weights[edge] * graph.values[graph.targets[edge]]
        value = value + worth if is_chance else max(value, worth)
    graph.values[number] = value
    for edge in range(graph.first[number], graph.first[number + 1]):
        target = graph.targets[edge]
        if is_chance or graph.weights[edge] * graph.values[target] == value:
            steps = graph.steps[target]
            length = min(length, steps) if value > 0 and length >= 0 else max(length, steps)
    graph.steps[number] = length + 1


@numba.njit  # type: ignore[untyped-decorator]
def _work_backward(
    graph: Edges,
    groups: Groups,
    is_chance: Array,
    base: int,
    missing: Array,
    begin: int,
    end: int,
    iterated: bool,
) -> bool:
    """Retrograde analysis. Where iteration has found the values, it only counts the steps, and
    returns whether every value is backed by a way out of the group."""
    values, weights, targets = graph.values, graph.weights, graph.targets
    news = [(0.0, 0, 0, 0.0)][:0]
    for place in range(begin, end):
        node = word(groups.order[place])
        number = base + node
        if iterated and abs(values[number]) <= TIE:
            continue
        for edge in range(graph.first[number], graph.first[number + 1]):
            target = targets[edge]
            counts = _counts(graph, number, edge, is_chance[node], iterated)
            missing[node] += counts or not iterated
            inside = target >= base and groups.ends[target - base] == end
            if counts and (not inside or (iterated and abs(values[target]) <= TIE)):
                worth = 0.0 if iterated else weights[edge] * values[target]
                heapq.heappush(news, (-abs(worth), word(graph.steps[target]), node, worth))
        if iterated and (is_chance[node] or values[number] > 0):
            missing[node] = 1
    while news:
        _, length, node, worth = heapq.heappop(news)
        missing[node] -= 1
        if missing[node] < 0 or (missing[node] and worth <= 0):
            continue
        missing[node], graph.steps[base + node] = 0, length + 1
        if not iterated:
            values[base + node] = worth
        link = groups.latest[node]
        while link:
            edge, parent = graph.first[base] + link - 1, word(groups.sources[link - 1])
            if missing[parent] > 0 and _counts(
                graph, base + parent, edge, is_chance[parent], iterated
            ):
                worth = 0.0 if iterated else weights[edge] * values[base + node]
                heapq.heappush(news, (-abs(worth), length + 1, parent, worth))
            link = groups.earlier[link - 1]
    for place in range(begin, end):  # noqa: SIM110
        if iterated and missing[groups.order[place]] > 0:
            return False
    return True
