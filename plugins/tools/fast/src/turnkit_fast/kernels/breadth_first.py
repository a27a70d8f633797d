"""Breadth-first search for a puzzle, from both ends if it can say how.

Both sides add their layers to one list of positions, and share one hash table.
"""

import ctypes
from ctypes import c_int64, sizeof
from typing import Any, NamedTuple, cast

from turnkit import Budget, Reversible
from turnkit.toolkit import implements
from turnkit_fast.building import kernel
from turnkit_fast.compiler.library.primitives import prefetch, should_pause
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED, STEP, Rule
from turnkit_fast.positions import OVER, Array, Position, Row, extended, same, slot_of
from turnkit_fast.rules import CompiledRules

FORWARD, BACKWARD = 1, -1
AHEAD = 16
"""Positions expanded at a time, so that their children's table slots are fetched together."""


class Item(ctypes.Structure):
    """In the list, `link` is the parent's number or -1; in the table, side * (number + 1)."""

    _fields_ = (("link", c_int64),)
    state: Row
    orders: Array
    """Only in the list."""


class Cursor(ctypes.Structure):
    _fields_ = (
        ("found", c_int64),
        ("next", c_int64),  # The next position to expand.
        ("here", c_int64),  # Where the two sides have met.
        ("there", c_int64),
        ("wanted", c_int64),  # How many children one position turned out to have.
    )


class Tables(NamedTuple):
    found: Array
    table: Array
    children: Array
    parents: Array
    source: Position
    cursor: Cursor


class Paths:
    def __init__(self, rules: CompiledRules) -> None:
        self.rules, self.sides = rules, {FORWARD: rules.routine("following")}
        if implements(rules.game, Reversible):
            self.sides[BACKWARD] = rules.routine("previous")
        source = rules.Position()
        slot = extended(Item, state=type(source.state))
        item = extended(Item, state=type(source.state), orders=type(source.orders))
        children, parents = array(rules.Position, 256), array(c_int64, 256)
        self.tables = Tables(
            array(item, 1024), array(slot, 2048), children, parents, source, Cursor()
        )
        self.expand_layer = kernel(_expand_layer, self.sides[FORWARD], self.tables, 0, 0, 0)
        self.add_root = kernel(_add_root, self.tables, source, 0)
        self.rehash = kernel(_rehash, self.tables.table, self.tables.table)

    def shortest(self, state: Any, budget: Budget) -> list[Any] | None:
        game, cursor = self.rules.game, self.tables.cursor
        goals = list(cast(Any, game).solved_states()) if implements(game, Reversible) else []
        layers = {FORWARD: self._add_roots([state], FORWARD, budget)}
        layers[BACKWARD] = self._add_roots(list(dict.fromkeys(goals)), BACKWARD, budget)
        while layers[FORWARD] and (layers[BACKWARD] or not goals):
            side = BACKWARD if 0 < len(layers[BACKWARD]) < len(layers[FORWARD]) else FORWARD
            layer, begin = layers[side], cursor.found
            cursor.next = layer.start
            while cursor.next < layer.stop:
                before = cursor.found
                limits = (side, layer.stop, before + budget.batch(BATCH))
                status = self.expand_layer(
                    self.rules.context, self.sides[side], self.tables, *limits
                )
                budget.spend(cursor.found - before)
                if status == DONE:
                    path = self._path_to_root(cursor.here)[::-1] + self._path_to_root(cursor.there)
                    return path if side == FORWARD else path[::-1]
                if status == FULL:
                    self._make_room(budget)
            layers[side] = range(begin, cursor.found)
        return None

    def _add_roots(self, states: list[Any], side: int, budget: Budget) -> range:
        begin = self.tables.cursor.found
        for state in states:
            self._make_room(budget)
            self.add_root(self.rules.context, self.tables, self.rules.position(state), side)
        return range(begin, self.tables.cursor.found)

    def _make_room(self, budget: Budget) -> None:
        found, old, children, _, _, cursor = self.tables
        if cursor.wanted > len(children):
            budget.hold(2 * cursor.wanted * sizeof(self.rules.Position))
            children, parents = (
                array(c, 2 * cursor.wanted) for c in (self.rules.Position, c_int64)
            )
            self.tables = self.tables._replace(children=children, parents=parents)
        if cursor.found + len(children) > len(found):
            budget.hold(3 * sizeof(old) + 2 * sizeof(found))
            table = array(old._type_, 2 * len(old))
            self.tables = self.tables._replace(found=grown(found, 2 * len(found)), table=table)
            self.rehash(self.rules.context, old, table)

    def _path_to_root(self, number: int) -> list[Any]:
        path = []
        while number >= 0:
            path.append(self.rules.state(self.tables.found[number].state))
            number = self.tables.found[number].link
        return path


def _slot(table: Array, state: Row) -> Any:
    """The slot that holds this state, or the empty one where it belongs."""
    slot = slot_of(state, len(table))
    while table[slot].link and not same(table[slot].state, state):
        slot = (slot + 1) & (len(table) - 1)
    return table[slot]


def _add(tables: Tables, slot: Item, position: Position, parent: int, side: int) -> int:
    number: int = tables.cursor.found
    item = tables.found[number]
    item.link, item.state, item.orders = parent, position.state, position.orders
    slot.link, slot.state = side * (number + 1), position.state
    tables.cursor.found += 1
    return number


def _add_root(tables: Tables, position: Position, side: int) -> int:
    return _add(tables, _slot(tables.table, position.state), position, -1, side)


def _rehash(old: Array, table: Array) -> int:
    for item in old:
        if item.link:
            slot = _slot(table, item.state)
            slot.link, slot.state = item.link, item.state
    return DONE


def _expand_layer(neighbours: Rule, tables: Tables, side: int, stop: int, until: int) -> int:
    found, table, children, parents, source, cursor = tables
    while cursor.next < stop and cursor.found < until and not should_pause(AHEAD * STEP):
        if cursor.found + len(children) > len(found):
            return FULL
        count, last = 0, min(stop, cursor.next + AHEAD)
        while cursor.next < last:
            source.state, source.orders = found[cursor.next].state, found[cursor.next].orders
            end = count + neighbours(source, children, count)
            if end > len(children):
                cursor.wanted = end
                break
            for child in range(count, end):
                prefetch(table, slot_of(children[child].state, len(table)))
                parents[child] = cursor.next
            count, cursor.next = end, cursor.next + 1
        for child in range(count):
            slot = _slot(table, children[child].state)
            if slot.link * side < 0:  # The other side has been here.
                cursor.here, cursor.there = parents[child], abs(slot.link) - 1
                return DONE
            if not slot.link:
                number = _add(tables, slot, children[child], parents[child], side)
                if side == FORWARD and children[child].turn == OVER:
                    cursor.here, cursor.there = number, -1
                    return DONE
        if cursor.wanted > len(children):
            return FULL
    return PAUSED
