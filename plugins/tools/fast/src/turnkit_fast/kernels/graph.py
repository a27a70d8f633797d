"""Finds every position below a given one, and has `components` solve them."""

import ctypes
from ctypes import c_bool, c_double, c_int32, c_int64, sizeof
from typing import Any, NamedTuple

from turnkit import CHANCE, Budget
from turnkit.toolkit import tie
from turnkit_fast.building import kernel
from turnkit_fast.compiler.library.primitives import prefetch, should_pause, stop
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED, STEP, Rule, components
from turnkit_fast.positions import OVER, Array, Position, same, slot_of
from turnkit_fast.rules import CompiledRules


class Cursor(ctypes.Structure):
    _fields_ = (
        ("found", c_int64),
        ("expanded", c_int64),
        ("wanted", c_int64),  # How many children the next position has.
        ("has_chance", c_bool),
    )


class Tables(NamedTuple):
    positions: Array
    index: Array
    """A hash table of positions' numbers, plus 1."""
    children: Array
    cursor: Cursor


class Graph:
    def __init__(self, rules: CompiledRules) -> None:
        self.rules, self.expand = rules, rules.routine("keyed_children")
        positions, children = array(rules.Position, 1024), array(rules.Position, 64)
        self.tables = Tables(positions, array(c_int32, 2048), children, Cursor())
        edges = (array(c_int32, 4096), array(c_double, 4096))
        self.graph = components.Graph(array(components.Node, 1025), *edges)
        self.explore = kernel(_explore, self.expand, self.tables, self.graph, 0)
        self.number = kernel(_number, self.tables, positions[0])
        self.reindex = kernel(_reindex, self.tables)
        self.solver = components.Solver(self.graph, tie(rules.game))

    def tabulate(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        context, cursor = self.rules.context, self.tables.cursor
        solved = cursor.found
        self._make_room(budget)
        root = self.number(context, self.tables, self.rules.position(state))
        while cursor.expanded < cursor.found:
            before = cursor.found
            until = before + budget.batch(BATCH)
            status = self.explore(context, self.expand, self.tables, self.graph, until)
            budget.spend(cursor.found - before)
            if status == FULL:
                self._make_room(budget)
        if cursor.found > solved:
            self.solver.solve(self.graph, range(solved, cursor.found), budget)
        return self.graph.nodes[root].value, self.graph.nodes[root].steps, cursor.has_chance

    def _make_room(self, budget: Budget) -> None:
        (positions, index, children, cursor), (nodes, targets, weights) = self.tables, self.graph
        length = len(positions) * (2 if cursor.found + cursor.wanted >= len(positions) else 1)
        edges = nodes[cursor.expanded].first + cursor.wanted
        span = len(targets) * (2 if edges > len(targets) else 1)
        each = sizeof(positions._type_) + 8 + components.NODE_BYTES
        budget.hold((length + cursor.wanted) * each + span * components.EDGE_BYTES)
        if cursor.wanted > len(children):
            self.tables = self.tables._replace(children=array(positions._type_, 2 * cursor.wanted))
        if length > len(positions):
            index = array(c_int32, 2 * length)
            self.tables = self.tables._replace(positions=grown(positions, length), index=index)
            self.graph = self.graph._replace(nodes=grown(nodes, length + 1))
            self.reindex(self.rules.context, self.tables)
        if span > len(targets):
            self.graph = self.graph._replace(
                targets=grown(targets, span), weights=grown(weights, span)
            )


def _home(position: Position, index: Array) -> int:
    """What tells positions apart: payoffs at the end, the state at chance, and else the key."""
    if position.turn == OVER:
        return slot_of((int(max(-1e9, min(1e9, position.payoffs[0])) * 2**30),), len(index))
    if position.turn == CHANCE:
        return slot_of(position.state, len(index))
    return slot_of(position.key, len(index))


def _is_same(one: Position, other: Position) -> bool:
    if min(one.turn, 0) != min(other.turn, 0):
        return False
    if one.turn == OVER:
        return all(one.payoffs[seat] == other.payoffs[seat] for seat in range(len(one.payoffs)))
    return same(one.state, other.state) if one.turn == CHANCE else same(one.key, other.key)


def _number(tables: Tables, position: Position) -> int:
    """The number of this position, which is added if it is new."""
    positions, index, _, cursor = tables
    slot = _home(position, index)
    while index[slot]:
        if _is_same(positions[index[slot] - 1], position):
            return int(index[slot] - 1)
        slot = (slot + 1) & (len(index) - 1)
    positions[cursor.found] = position
    index[slot] = cursor.found = cursor.found + 1
    return int(cursor.found - 1)


def _reindex(tables: Tables) -> int:
    positions, index, _, cursor = tables
    for number in range(cursor.found):
        slot = _home(positions[number], index)
        while index[slot]:
            slot = (slot + 1) & (len(index) - 1)
        index[slot] = number + 1
    return DONE


def _explore(expand: Rule, tables: Tables, graph: components.Graph, until: int) -> int:
    (positions, index, children, cursor), (nodes, targets, weights) = tables, graph
    while cursor.expanded < cursor.found:
        if cursor.found >= until or should_pause(STEP):
            return PAUSED
        position, node, count = positions[cursor.expanded], nodes[cursor.expanded], 0
        if position.turn == OVER:
            if len(position.payoffs) == 2 and abs(position.payoffs[0] + position.payoffs[1]) > 1e-9:
                raise ValueError
            node.value = position.payoffs[0]
        else:
            count = cursor.wanted = expand(position, children, 0)
        has_room = cursor.found + count < len(positions) and node.first + count <= len(targets)
        if count > len(children) or not has_room:
            return FULL
        node.is_chance = position.turn == CHANCE
        cursor.has_chance |= node.is_chance
        for child in range(count):
            prefetch(index, _home(children[child], index))
        total = 0.0
        for child in range(count):
            weight = children[child].probability if node.is_chance else 1.0
            is_same_side = (children[child].turn == 1) == (position.turn == 1)
            targets[node.first + child] = _number(tables, children[child])
            weights[node.first + child] = weight if is_same_side else -weight
            total += weight
        if node.is_chance and abs(total - 1) > 1e-6:
            stop("its probabilities don't sum to 1")  # Plain search then says where.
        cursor.expanded += 1
        nodes[cursor.expanded].first = node.first + count
    return DONE
