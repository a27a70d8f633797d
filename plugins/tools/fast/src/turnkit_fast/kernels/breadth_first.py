"""Breadth-first search for a puzzle. It is bidirectional if the puzzle can be played backward.

The two sides add their layers to one list of positions, and share one hash table. A solution is
found when the forward side reaches a solved position, or either side one that the other has found.
"""

import ctypes
from ctypes import c_int64, sizeof
from typing import Any, NamedTuple

from turnkit import Budget, traits
from turnkit_fast import entries
from turnkit_fast.building import kernel
from turnkit_fast.compiler.library.primitives import prefetch, should_pause
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED, STEP, Rule
from turnkit_fast.positions import OVER, Array, Position, Row, extended, same, slot_of
from turnkit_fast.rules import CompiledRules

FORWARD = 1
BACKWARD = -1
NO_POSITION = -1
GROUP = 16
"""How many positions are expanded at a time, so that their children's slots load together."""


class Found(ctypes.Structure):
    """An item of the list of positions."""

    _fields_ = (("parent", c_int64),)  # The number of the position before it, or NO_POSITION.
    state: Row
    orders: Array


class Slot(ctypes.Structure):
    """A slot of the hash table. It has its own copy of the state, which saves a memory access."""

    _fields_ = (("mark", c_int64),)  # side * (the position's number + 1), or 0 if empty.
    state: Row


class Cursor(ctypes.Structure):
    """Where the search stands."""

    _fields_ = (
        ("found", c_int64),  # How many positions the list has.
        ("next", c_int64),  # The next position to expand.
        ("here", c_int64),  # At the end: this side's last position on the solution.
        ("there", c_int64),  # And the other side's, or NO_POSITION.
        ("wanted", c_int64),  # How much room for children was lacking last.
    )


class Tables(NamedTuple):
    """All that the kernel works on."""

    found: Array
    table: Array
    children: Array
    """The children of one group of positions."""
    parents: Array
    """The number of each child's parent."""
    source: Position
    """Room for the position that is being expanded."""
    cursor: Cursor


class BreadthFirst:
    """The driver of breadth-first search."""

    def __init__(self, rules: CompiledRules) -> None:
        self.rules = rules
        self.neighbours = {FORWARD: rules.routine(entries.SUCCESSORS)}
        if traits(rules.game).is_reversible:
            self.neighbours[BACKWARD] = rules.routine(entries.PREDECESSORS)
        tables = self._new_tables()
        self.expand_layer = kernel(_expand_layer, self.neighbours[FORWARD], tables, 0, 0, 0)
        self.add_root = kernel(_add_root, tables, tables.source, 0)
        self.rehash = kernel(_rehash, tables.table, tables.table)

    def _new_tables(self) -> Tables:
        source = self.rules.Position()
        found = extended(Found, state=type(source.state), orders=type(source.orders))
        slot = extended(Slot, state=type(source.state))
        return Tables(
            found=array(found, 1024),
            table=array(slot, 2048),
            children=array(self.rules.Position, 256),
            parents=array(c_int64, 256),
            source=source,
            cursor=Cursor(),
        )

    def solve(self, state: Any, budget: Budget) -> list[Any] | None:
        """Return the states of a shortest solution, `state` first, or None if there is none."""
        game: Any = self.rules.game
        goals = []
        if BACKWARD in self.neighbours:
            goals = list(dict.fromkeys(game.solved_states()))
        run = _Run(self, self._new_tables(), budget)
        layers = {FORWARD: run.add_roots([state], FORWARD)}
        layers[BACKWARD] = run.add_roots(goals, BACKWARD)
        while layers[FORWARD] and (layers[BACKWARD] or not goals):
            is_backward_smaller = 0 < len(layers[BACKWARD]) < len(layers[FORWARD])
            side = BACKWARD if is_backward_smaller else FORWARD
            found_before = run.cursor.found
            if run.expand(layers[side], side) == DONE:
                return run.solution(side)
            layers[side] = range(found_before, run.cursor.found)
        return None


class _Run:
    """The tables of one search, which are freed when it ends. A layer is a range of numbers."""

    def __init__(self, driver: BreadthFirst, tables: Tables, budget: Budget) -> None:
        self.driver = driver
        self.rules = driver.rules
        self.tables = tables
        self.cursor = tables.cursor
        self.budget = budget

    def add_roots(self, states: list[Any], side: int) -> range:
        """Add the states at which one side begins, and return them as its first layer."""
        found_before = self.cursor.found
        for state in states:
            self._make_room()
            self.driver.add_root(self.rules.context, self.tables, self.rules.position(state), side)
        return range(found_before, self.cursor.found)

    def expand(self, layer: range, side: int) -> int:
        """Add the layer after this one. Returns `DONE` as soon as there is a solution."""
        cursor = self.cursor
        neighbours = self.driver.neighbours[side]
        cursor.next = layer.start
        while cursor.next < layer.stop:
            before = cursor.found
            until = before + self.budget.batch(BATCH)
            status = self.driver.expand_layer(
                self.rules.context, neighbours, self.tables, side, layer.stop, until
            )
            self.budget.spend(cursor.found - before)
            if status == DONE:
                return DONE
            if status == FULL:
                self._make_room()
        return PAUSED

    def _make_room(self) -> None:
        """Grow whichever arrays are too small for one more group of children."""
        wanted = self.cursor.wanted
        if wanted > len(self.tables.children):
            self.budget.hold(2 * wanted * sizeof(self.rules.Position))
            self.tables = self.tables._replace(
                children=array(self.rules.Position, 2 * wanted), parents=array(c_int64, 2 * wanted)
            )
        found, old_table = self.tables.found, self.tables.table
        if self.cursor.found + len(self.tables.children) > len(found):
            self.budget.hold(3 * sizeof(old_table) + 2 * sizeof(found))
            table = array(old_table._type_, 2 * len(old_table))
            self.tables = self.tables._replace(found=grown(found, 2 * len(found)), table=table)
            self.driver.rehash(self.rules.context, old_table, table)

    def solution(self, side: int) -> list[Any]:
        """Return the states from the start to a goal, once this side has found the solution."""
        this_side = self._path_to_root(self.cursor.here)
        other_side = self._path_to_root(self.cursor.there)
        if side == FORWARD:
            return this_side[::-1] + other_side
        return other_side[::-1] + this_side

    def _path_to_root(self, number: int) -> list[Any]:
        """Return the states from this position back to where its side began."""
        path = []
        while number != NO_POSITION:
            path.append(self.rules.state(self.tables.found[number].state))
            number = self.tables.found[number].parent
        return path


def _slot(table: Array, state: Row) -> Any:
    """Return the slot that holds a state, or the empty one where it belongs (linear probing)."""
    index = slot_of(state, len(table))
    while table[index].mark and not same(table[index].state, state):
        index = (index + 1) & (len(table) - 1)
    return table[index]


def _add(tables: Tables, slot: Slot, position: Position, parent: int, side: int) -> int:
    """Put a new position in the list and in this empty slot, and return its number."""
    number: int = tables.cursor.found
    item = tables.found[number]
    item.parent = parent
    item.state = position.state
    item.orders = position.orders
    slot.mark = side * (number + 1)
    slot.state = position.state
    tables.cursor.found += 1
    return number


def _add_root(tables: Tables, position: Position, side: int) -> int:
    return _add(tables, _slot(tables.table, position.state), position, NO_POSITION, side)


def _rehash(old: Array, table: Array) -> int:
    """Copy the slots of an old table into a larger one."""
    for old_slot in old:
        if old_slot.mark:
            slot = _slot(table, old_slot.state)
            slot.mark = old_slot.mark
            slot.state = old_slot.state
    return DONE


def _expand_layer(neighbours: Rule, tables: Tables, side: int, stop: int, until: int) -> int:
    """Expand the positions from the cursor's `next` up to `stop`, a group at a time."""
    cursor = tables.cursor
    while cursor.next < stop and cursor.found < until and not should_pause(GROUP * STEP):
        if cursor.found + len(tables.children) > len(tables.found):
            return FULL
        count = _expand_group(neighbours, tables, min(stop, cursor.next + GROUP))
        for child in range(count):
            if _visit(tables, child, side):
                return DONE
        if cursor.wanted > len(tables.children):
            return FULL
    return PAUSED


def _expand_group(neighbours: Rule, tables: Tables, stop: int) -> int:
    """Make the children of the positions up to `stop`, as far as they fit. Returns their number."""
    found, table, children, parents, source, cursor = tables
    count = 0
    while cursor.next < stop:
        source.state = found[cursor.next].state
        source.orders = found[cursor.next].orders
        end = count + neighbours(source, children, count)
        if end > len(children):
            cursor.wanted = end
            break
        for child in range(count, end):
            prefetch(table, slot_of(children[child].state, len(table)))
            parents[child] = cursor.next
        count = end
        cursor.next += 1
    return count


def _visit(tables: Tables, child: int, side: int) -> bool:
    """Add one of the group's children if it is new. Returns whether it completes a solution."""
    _, table, children, parents, _, cursor = tables
    slot = _slot(table, children[child].state)
    if slot.mark * side < 0:  # The other side has been here.
        cursor.here = parents[child]
        cursor.there = abs(slot.mark) - 1
        return True
    if not slot.mark:
        number = _add(tables, slot, children[child], parents[child], side)
        if side == FORWARD and children[child].turn == OVER:
            cursor.here = number
            cursor.there = NO_POSITION
            return True
    return False
