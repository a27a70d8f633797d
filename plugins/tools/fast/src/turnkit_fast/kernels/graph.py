"""Finds every position below a given one, breadth first, and has `components` solve them."""

import ctypes
from ctypes import c_bool, c_double, c_int32, c_int64, sizeof
from typing import Any, NamedTuple

from turnkit import CHANCE, Budget, traits
from turnkit_fast import entries
from turnkit_fast.building import kernel
from turnkit_fast.compiler.library.primitives import prefetch, should_pause, stop
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED, STEP, ZERO_SUM_TOLERANCE, Rule
from turnkit_fast.kernels.components import ComponentSolver
from turnkit_fast.kernels.graph_tables import EDGE_BYTES, NODE_BYTES, Graph, Node
from turnkit_fast.positions import OVER, Array, Position, same, slot_of
from turnkit_fast.rules import CompiledRules

PROBABILITY_TOLERANCE = 1e-6
"""How far the probabilities of a chance position may be from summing to 1."""
_SLOTS_PER_POSITION = 2
# A payoff is hashed as an int: it is clipped to this size, and multiplied by this scale.
_LARGEST_HASHED_PAYOFF = 1e9
_PAYOFF_SCALE = 2**30


class Cursor(ctypes.Structure):
    """Where the exploring stands."""

    _fields_ = (
        ("found", c_int64),  # How many positions have a number.
        ("expanded", c_int64),  # How many of those have their edges.
        ("wanted", c_int64),  # How many children the latest position has.
        ("has_chance", c_bool),
    )


class Tables(NamedTuple):
    """What the kernel needs for giving each position one number."""

    positions: Array
    index: Array
    """A hash table. A slot holds a position's number plus 1, or 0 if it is empty."""
    children: Array
    cursor: Cursor


class GraphSolver:
    """The driver that solves a game's whole graph. It keeps the graph for later questions."""

    def __init__(self, rules: CompiledRules) -> None:
        self.rules = rules
        self.expand = rules.routine(entries.KEYED_CHILDREN)
        room = 1024
        self.tables = Tables(
            positions=array(rules.Position, room),
            index=array(c_int32, _SLOTS_PER_POSITION * room),
            children=array(rules.Position, 64),
            cursor=Cursor(),
        )
        self.graph = Graph(
            nodes=array(Node, room + 1),  # One more node marks where the last one's edges end.
            targets=array(c_int32, 4 * room),
            weights=array(c_double, 4 * room),
        )
        self.explore = kernel(_explore, self.expand, self.tables, self.graph, 0)
        self.number_of = kernel(_number_of, self.tables, self.tables.positions[0])
        self.reindex = kernel(_reindex, self.tables)
        self.solver = ComponentSolver(self.graph, traits(rules.game).tolerance)

    def solve(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        """Return a state's value, its steps to the end, and whether the graph has chance in it."""
        context = self.rules.context
        cursor = self.tables.cursor
        solved_count = cursor.found
        self._make_room(budget)
        root = self.number_of(context, self.tables, self.rules.position(state))
        while cursor.expanded < cursor.found:
            before = cursor.found
            until = before + budget.batch(BATCH)
            status = self.explore(context, self.expand, self.tables, self.graph, until)
            budget.spend(cursor.found - before)
            if status == FULL:
                self._make_room(budget)
        if cursor.found > solved_count:
            self.solver.solve(self.graph, range(solved_count, cursor.found), budget)
        node = self.graph.nodes[root]
        return node.value, node.steps, cursor.has_chance

    def _make_room(self, budget: Budget) -> None:
        """Double each array that has no room for the children of the latest position."""
        positions, _, children, cursor = self.tables
        nodes, targets, weights = self.graph
        position_room = len(positions)
        if cursor.found + cursor.wanted >= position_room:
            position_room *= 2
        edge_room = len(targets)
        if nodes[cursor.expanded].first + cursor.wanted > edge_room:
            edge_room *= 2

        index_bytes = _SLOTS_PER_POSITION * sizeof(c_int32)
        position_bytes = sizeof(self.rules.Position) + index_bytes + NODE_BYTES
        budget.hold((position_room + cursor.wanted) * position_bytes + edge_room * EDGE_BYTES)

        if cursor.wanted > len(children):
            children = array(self.rules.Position, 2 * cursor.wanted)
            self.tables = self.tables._replace(children=children)
        if position_room > len(positions):
            self.tables = self.tables._replace(
                positions=grown(positions, position_room),
                index=array(c_int32, _SLOTS_PER_POSITION * position_room),
            )
            self.graph = self.graph._replace(nodes=grown(nodes, position_room + 1))
            self.reindex(self.rules.context, self.tables)
        if edge_room > len(targets):
            self.graph = self.graph._replace(
                targets=grown(targets, edge_room), weights=grown(weights, edge_room)
            )


def _is_same(one: Position, other: Position) -> bool:
    """Return whether two positions are one node of the graph.

    Finished positions are told apart by their payoffs, chance positions by their states, and all
    others by their keys.
    """
    if min(one.turn, 0) != min(other.turn, 0):  # This is OVER, CHANCE, or 0 for any seat.
        return False
    if one.turn == OVER:
        return all(one.payoffs[seat] == other.payoffs[seat] for seat in range(len(one.payoffs)))
    if one.turn == CHANCE:
        return same(one.state, other.state)
    return same(one.key, other.key)


def _first_slot(position: Position, index: Array) -> int:
    """Return the slot at which the search for a position begins, from what `_is_same` looks at."""
    if position.turn == OVER:
        payoff = max(-_LARGEST_HASHED_PAYOFF, min(_LARGEST_HASHED_PAYOFF, position.payoffs[0]))
        return slot_of((int(payoff * _PAYOFF_SCALE),), len(index))
    if position.turn == CHANCE:
        return slot_of(position.state, len(index))
    return slot_of(position.key, len(index))


def _number_of(tables: Tables, position: Position) -> int:
    """Return a position's number. A new position is added, and gets the next one."""
    positions, index, _, cursor = tables
    slot = _first_slot(position, index)
    while index[slot]:
        if _is_same(positions[index[slot] - 1], position):
            return int(index[slot] - 1)
        slot = (slot + 1) & (len(index) - 1)
    number: int = cursor.found
    positions[number] = position
    index[slot] = number + 1
    cursor.found = number + 1
    return number


def _reindex(tables: Tables) -> int:
    """Enter all positions in an empty hash table."""
    positions, index, _, cursor = tables
    for number in range(cursor.found):
        slot = _first_slot(positions[number], index)
        while index[slot]:
            slot = (slot + 1) & (len(index) - 1)
        index[slot] = number + 1
    return DONE


def _explore(expand: Rule, tables: Tables, graph: Graph, until: int) -> int:
    """Give positions their edges in the order of their numbers, until all have them."""
    positions, _, children, cursor = tables
    while cursor.expanded < cursor.found:
        if cursor.found >= until or should_pause(STEP):
            return PAUSED
        position = positions[cursor.expanded]
        node = graph.nodes[cursor.expanded]
        count = 0
        if position.turn == OVER:
            node.value = _zero_sum_value(position.payoffs)
        else:
            count = expand(position, children, 0)
            cursor.wanted = count
        if count > len(children) or cursor.found + count >= len(positions):
            return FULL
        if node.first + count > len(graph.targets):
            return FULL
        node.is_chance = position.turn == CHANCE
        cursor.has_chance |= node.is_chance
        _add_edges(tables, graph, position, node, count)
        cursor.expanded += 1
        graph.nodes[cursor.expanded].first = node.first + count
    return DONE


def _zero_sum_value(payoffs: Array) -> float:
    """Return seat 0's payoff. Payoffs that don't sum to 0 are left for plain search to report."""
    if len(payoffs) == 2 and abs(payoffs[0] + payoffs[1]) > ZERO_SUM_TOLERANCE:
        raise ValueError
    return float(payoffs[0])


def _add_edges(tables: Tables, graph: Graph, position: Position, node: Node, count: int) -> None:
    """Give a position's node one edge to each of the first `count` of the tables' children."""
    _, index, children, _ = tables
    for child in range(count):
        prefetch(index, _first_slot(children[child], index))
    total = 0.0
    for child in range(count):
        weight = children[child].probability if node.is_chance else 1.0
        # A value is seat 1's where seat 1 moves, and seat 0's everywhere else.
        is_same_side = (children[child].turn == 1) == (position.turn == 1)
        graph.targets[node.first + child] = _number_of(tables, children[child])
        graph.weights[node.first + child] = weight if is_same_side else -weight
        total += weight
    if node.is_chance and abs(total - 1) > PROBABILITY_TOLERANCE:
        stop("its probabilities don't sum to 1")  # Plain search then says where.
