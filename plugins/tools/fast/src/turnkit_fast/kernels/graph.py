"""Finds every position below a given one, and has `groups` solve them."""

from typing import Any

import numpy as np

from turnkit import CHANCE, Budget
from turnkit_fast.cache import Kernel
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED, groups
from turnkit_fast.machine import floats, inlined, prefetch, scaled, word
from turnkit_fast.rows import (
    MAX_MOVES,
    OVER,
    PAYOFFS,
    PROBABILITY,
    TURN,
    Array,
    Layout,
    address,
    copy,
    expand,
    grown,
    hash_of,
    same,
)
from turnkit_fast.rules import Rules

FOUND, EXPANDED = range(2)
SOLVING_BYTES = (60, 12)
"""What solving takes on top, for each position and each edge."""


class Graph:
    """Position `n` has the edges from `first[n]` to `first[n + 1]`, weighted as in core."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.rule = rules.entry("keyed_children")
        self.rows = rules.blank(2 * MAX_MOVES)
        self.scratch = rules.blank(MAX_MOVES)
        self.index = np.zeros(2 * len(self.rows), np.int32)  # a position's number, plus 1
        self.first = np.zeros(len(self.rows) + 1, np.int32)
        self.values = np.zeros(len(self.rows))
        self.steps = np.zeros(len(self.rows), np.int32)
        self.targets = np.zeros(4 * MAX_MOVES, np.int32)
        self.weights = np.zeros(len(self.targets))
        self.cursor = np.zeros(2, np.int64)
        self.has_chance = False

    def tabulate(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        layout, cursor = self.rules.layout, self.cursor
        solved = int(cursor[FOUND])
        self.scratch[0] = self.rules.row(state)
        self._make_room(budget)
        root = _add_root(layout, self.scratch, self.rows, self.index, cursor)
        while cursor[EXPANDED] < cursor[FOUND]:
            before = int(cursor[FOUND])
            edges = (self.first, self.targets, self.weights)
            positions = (self.rows, self.index, self.values, self.scratch, cursor)
            status = _explore(self.rule, layout, *positions, *edges, before + budget.batch(BATCH))
            budget.spend(int(cursor[FOUND]) - before)
            if status == FULL:
                self._make_room(budget)
        if cursor[FOUND] > solved:
            turns = self.rows[: cursor[FOUND], TURN]
            self.has_chance |= bool((turns[solved:] == CHANCE).any())
            graph = groups.Edges(self.first, self.targets, self.weights, self.values, self.steps)
            groups.solve(graph, turns[solved:] == CHANCE, solved, budget)
        return float(self.values[root]), int(self.steps[root]), self.has_chance

    def _make_room(self, budget: Budget) -> None:
        found, edges = int(self.cursor[FOUND]), int(self.first[self.cursor[EXPANDED]])
        length = len(self.rows) * (2 if found + MAX_MOVES >= len(self.rows) else 1)
        span = len(self.targets) * (2 if edges + MAX_MOVES > len(self.targets) else 1)
        budget.hold(
            length * (self.rows.strides[0] + 24 + SOLVING_BYTES[0]) + span * (12 + SOLVING_BYTES[1])
        )
        if length > len(self.rows):
            self.rows, self.first = grown(self.rows, length), grown(self.first, length + 1)
            self.values, self.steps = grown(self.values, length), grown(self.steps, length)
            self.index = np.zeros(2 * length, np.int32)
            _reindex(self.rules.layout, self.rows, self.index, found)
        if span > len(self.targets):
            self.targets, self.weights = grown(self.targets, span), grown(self.weights, span)


@inlined
def _identity(layout: Layout, turn: int) -> tuple[int, int]:
    """What tells positions apart: payoffs at the end, the state at chance, and else the key."""
    if turn == OVER:
        return PAYOFFS, layout.state_at
    return (layout.state_at, layout.key_at) if turn == CHANCE else (layout.key_at, layout.width)


@inlined
def _home(layout: Layout, source: Array, at: int, index: Array) -> int:
    begin, end = _identity(layout, source[at, TURN])
    return scaled(hash_of(source, at, begin, end), len(index))


@inlined
def _number(
    layout: Layout, source: Array, at: int, rows: Array, index: Array, cursor: Array
) -> int:
    """The number of the position in `source[at]`, which is added if it is new."""
    kind = min(source[at, TURN], 0)
    begin, end = _identity(layout, kind)
    slot = _home(layout, source, at, index)
    while index[slot]:
        number = word(index[slot]) - 1
        if min(rows[number, TURN], 0) == kind and same(source, at, begin, end, rows, number, begin):
            return number
        slot = (slot + 1) & (len(index) - 1)
    number = word(cursor[FOUND])
    copy(source, at, 0, layout.width, rows, number, 0)
    index[slot] = cursor[FOUND] = number + 1
    return number


@Kernel
def _add_root(layout: Layout, source: Array, rows: Array, index: Array, cursor: Array) -> int:
    return _number(layout, source, 0, rows, index, cursor)


@Kernel
def _reindex(layout: Layout, rows: Array, index: Array, count: int) -> None:
    for number in range(count):
        slot = _home(layout, rows, number, index)
        while index[slot]:
            slot = (slot + 1) & (len(index) - 1)
        index[slot] = number + 1


@Kernel
def _explore(
    rule: int,
    layout: Layout,
    rows: Array,
    index: Array,
    values: Array,
    scratch: Array,
    cursor: Array,
    first: Array,
    targets: Array,
    weights: Array,
    until: int,
) -> int:
    while cursor[EXPANDED] < cursor[FOUND]:
        node = cursor[EXPANDED]
        edge, turn, count = first[node], rows[node, TURN], 0
        if cursor[FOUND] >= until:
            return PAUSED
        if cursor[FOUND] + MAX_MOVES >= len(rows) or edge + MAX_MOVES > len(targets):
            return FULL
        if turn == OVER:
            payoffs = floats(address(rows, node) + 8 * PAYOFFS)
            if not np.isfinite(payoffs[0]) or (layout.seats == 2 and payoffs[0] != -payoffs[1]):
                raise ValueError("payoffs must be finite, and sum to 0")
            values[node] = payoffs[0]
        else:
            count = expand(rule, layout, rows, node, scratch, 0)
        for child in range(count):
            prefetch(address(index, _home(layout, scratch, child, index)))
        for child in range(count):
            weight = floats(address(scratch, child))[PROBABILITY] if turn == CHANCE else 1.0
            targets[edge + child] = _number(layout, scratch, child, rows, index, cursor)
            weights[edge + child] = (
                weight if (scratch[child, TURN] == 1) == (turn == 1) else -weight
            )
        first[node + 1] = edge + count
        cursor[EXPANDED] += 1
    return DONE
