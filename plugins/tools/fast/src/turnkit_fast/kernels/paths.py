"""Breadth-first search for a puzzle, from both ends if it can say how.

Both sides add their layers to one list of positions, and share one hash table.
"""

from typing import Any

import numpy as np

from turnkit import Budget, Reversible
from turnkit_fast.cache import Kernel
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED
from turnkit_fast.machine import inlined, prefetch, scaled
from turnkit_fast.rows import (
    MAX_MOVES,
    OVER,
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

PARENT, STATE = 0, 1
"""The columns of the list. In the table, the first holds side * (number + 1)."""
FOUND, NEXT, HERE, THERE = range(4)
FORWARD, BACKWARD = 1, -1
AHEAD = 16
"""Positions expanded at a time, so that their children's table slots are fetched together."""


class Paths:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        columns = STATE + rules.layout.key_at - rules.layout.state_at
        self.found = np.zeros((4 * MAX_MOVES, columns), np.int64)
        self.table = np.zeros((2 * len(self.found), columns), np.int64)
        self.scratch = rules.blank(2 * MAX_MOVES + 1)
        self.cursor = np.zeros(4, np.int64)

    def shortest(self, state: Any, budget: Budget) -> list[Any] | None:
        rules, cursor = self.rules, self.cursor
        goals = list(rules.game.solved_states()) if isinstance(rules.game, Reversible) else []
        layers = {FORWARD: self._plant([state], FORWARD, budget)}
        layers[BACKWARD] = self._plant(list(dict.fromkeys(goals)), BACKWARD, budget)
        while layers[FORWARD] and (layers[BACKWARD] or not goals):
            side = BACKWARD if 0 < len(layers[BACKWARD]) < len(layers[FORWARD]) else FORWARD
            rule = rules.entry("following" if side == FORWARD else "previous")
            layer, begin = layers[side], int(cursor[FOUND])
            cursor[NEXT] = layer.start
            while cursor[NEXT] < layer.stop:
                before = int(cursor[FOUND])
                arrays = (self.found, self.table, self.scratch, cursor)
                until = before + budget.batch(BATCH)
                status = _widen(rule, rules.layout, *arrays, side, layer.stop, until)
                budget.spend(int(cursor[FOUND]) - before)
                if status == DONE:
                    return (self._trail(cursor[HERE])[::-1] + self._trail(cursor[THERE]))[::side]
                if status == FULL:
                    self._grow(budget)
            layers[side] = range(begin, int(cursor[FOUND]))
        return None

    def _plant(self, states: list[Any], side: int, budget: Budget) -> range:
        begin = int(self.cursor[FOUND])
        for state in states:
            if self.cursor[FOUND] == len(self.found):
                self._grow(budget)
            self.scratch[0] = self.rules.row(state)
            _add_end(self.rules.layout, self.found, self.table, self.scratch, self.cursor, side)
        return range(begin, int(self.cursor[FOUND]))

    def _grow(self, budget: Budget) -> None:
        budget.hold(3 * self.table.nbytes + 2 * self.found.nbytes)
        self.found = grown(self.found, 2 * len(self.found))
        old, self.table = self.table, np.zeros((2 * len(self.found), self.table.shape[1]), np.int64)
        _rehash(old, self.table)

    def _trail(self, number: int) -> list[Any]:
        trail = []
        while number >= 0:
            number, *ints = self.found[number].tolist()
            trail.append(tuple(ints) if self.rules.is_tuple else ints[0])
        return trail


@inlined
def _slot(table: Array, rows: Array, index: int, begin: int, end: int) -> int:
    """The slot that holds this state, or the empty one where it belongs."""
    slot = scaled(hash_of(rows, index, begin, end), len(table))
    while table[slot, 0] and not same(rows, index, begin, end, table, slot, STATE):
        slot = (slot + 1) & (len(table) - 1)
    return slot


@inlined
def _add(
    layout: Layout, found: Array, table: Array, slot: int, rows: Array, index: int, cursor: Array
) -> int:
    number: int = cursor[FOUND]
    copy(rows, index, layout.state_at, layout.key_at, table, slot, STATE)
    copy(rows, index, layout.state_at, layout.key_at, found, number, STATE)
    cursor[FOUND] += 1
    return number


@Kernel
def _add_end(
    layout: Layout, found: Array, table: Array, scratch: Array, cursor: Array, side: int
) -> None:
    slot = _slot(table, scratch, 0, layout.state_at, layout.key_at)
    number = _add(layout, found, table, slot, scratch, 0, cursor)
    found[number, PARENT], table[slot, 0] = -1, side * (number + 1)


@Kernel
def _rehash(old: Array, table: Array) -> None:
    for index in range(len(old)):
        if old[index, 0]:
            copy(
                old, index, 0, old.shape[1], table, _slot(table, old, index, STATE, old.shape[1]), 0
            )


@Kernel
def _widen(
    rule: int,
    layout: Layout,
    found: Array,
    table: Array,
    scratch: Array,
    cursor: Array,
    side: int,
    stop: int,
    until: int,
) -> int:
    begin, end, source = layout.state_at, layout.key_at, len(scratch) - 1
    parents = np.empty(len(scratch), np.int64)
    while cursor[NEXT] < stop and cursor[FOUND] < until:
        if cursor[FOUND] + 2 * MAX_MOVES > len(found):
            return FULL
        count, last = 0, min(stop, cursor[NEXT] + AHEAD)
        while cursor[NEXT] < last and count <= MAX_MOVES:
            copy(found, cursor[NEXT], STATE, found.shape[1], scratch, source, begin)
            for _ in range(expand(rule, layout, scratch, source, scratch, count)):
                prefetch(address(table, scaled(hash_of(scratch, count, begin, end), len(table))))
                parents[count] = cursor[NEXT]
                count += 1
            cursor[NEXT] += 1
        for child in range(count):
            slot = _slot(table, scratch, child, begin, end)
            if table[slot, 0] * side < 0:  # The other side has been here.
                cursor[HERE], cursor[THERE] = parents[child], abs(table[slot, 0]) - 1
                return DONE
            if not table[slot, 0]:
                number = _add(layout, found, table, slot, scratch, child, cursor)
                found[number, PARENT], table[slot, 0] = parents[child], side * (number + 1)
                if side == FORWARD and scratch[child, TURN] == OVER:
                    cursor[HERE], cursor[THERE] = number, -1
                    return DONE
    return PAUSED
