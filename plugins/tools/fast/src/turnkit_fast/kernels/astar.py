"""A* and uniform-cost search, which take the same steps as those of core's plain solver."""

import ctypes
import math
from ctypes import c_double, c_int32, c_int64, sizeof
from typing import Any, NamedTuple

from turnkit import Budget
from turnkit_fast import entries
from turnkit_fast.building import kernel
from turnkit_fast.compiler.library.primitives import should_pause
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import BATCH, DONE, EXHAUSTED, FULL, PAUSED, STEP, Rule
from turnkit_fast.positions import OVER, Array, Position, Row, extended, same, slot_of
from turnkit_fast.rules import CompiledRules

NO_PARENT = -1
_NEW = 0
"""The place in the heap's array where an entry is put together, before it is pushed."""
_TOP = 1
"""The place of the heap's least entry. The children of place n are at 2n and 2n + 1."""
_MAX_INT32 = 2**31 - 1


class Reached(ctypes.Structure):
    """A state that the search has reached, and the cheapest way to it so far."""

    _fields_ = (("cost", c_double), ("parent", c_int32), ("is_solved", c_int32))
    state: Row
    orders: Array


class Waiting(ctypes.Structure):
    """An entry of the frontier, which is a binary heap."""

    _fields_ = (
        ("estimate", c_double),  # f: the cost so far plus the heuristic.
        ("cost", c_double),  # g: the cost so far.
        ("order", c_int32),  # When it was pushed.
        ("number", c_int32),  # The state's index in `reached`.
    )

    def precedes(self, other: "Waiting") -> bool:
        """Return whether this entry goes first. Ties go to the deeper one, then to the older."""
        return (self.estimate, -self.cost, self.order) < (other.estimate, -other.cost, other.order)


class Cursor(ctypes.Structure):
    """Where the search stands."""

    _fields_ = (
        ("searched", c_int64),  # How often a new or cheaper way to a state was found.
        ("reached", c_int64),  # How many states were reached.
        ("waiting", c_int64),  # How many entries the frontier has.
        ("wanted", c_int64),  # How many children the latest position has.
        ("goal", c_int64),  # At the end: the number of the solved state.
    )


class Tables(NamedTuple):
    """All that the kernel works on."""

    reached: Array
    index: Array
    """A hash table. A slot holds a state's number in `reached` plus 1, or 0 if it is empty."""
    frontier: Array
    children: Array
    source: Position
    """Room for the position that is being expanded."""
    cursor: Cursor


class AStar:
    """The driver of A*."""

    entry = entries.SUCCESSORS_WITH_HEURISTICS

    def __init__(self, rules: CompiledRules) -> None:
        self.rules = rules
        self.expand = rules.routine(self.entry)
        self.search = kernel(_search, self.expand, self._new_tables(), 0)
        self.reindex = kernel(_reindex, self._new_tables())

    def _new_tables(self) -> Tables:
        source = self.rules.Position()
        reached = extended(Reached, state=type(source.state), orders=type(source.orders))
        return Tables(
            reached=array(reached, 1024),
            index=array(c_int32, 2048),
            frontier=array(Waiting, 1024),
            children=array(self.rules.Position, 64),
            source=source,
            cursor=Cursor(),
        )

    def solve(self, state: Any, budget: Budget) -> list[Any] | None:
        """Return the states of a cheapest solution, `state` first, or None if there is none."""
        tables = self._tables_beginning_at(state)
        cursor = tables.cursor
        while True:
            before = cursor.searched
            until = before + budget.batch(BATCH)
            status = self.search(self.rules.context, self.expand, tables, until)
            budget.spend(cursor.searched - before)
            if status == DONE:
                return self._path_to_goal(tables)
            if status == EXHAUSTED:
                return None
            if status == FULL:
                tables = self._with_room(tables, budget)

    def _tables_beginning_at(self, state: Any) -> Tables:
        """Return new tables in which only this state is reached, and waits in the frontier."""
        tables = self._new_tables()
        position = self.rules.position(state)
        start = tables.reached[0]
        start.state = position.state
        start.orders = position.orders
        start.parent = NO_PARENT
        tables.cursor.reached = 1
        tables.cursor.waiting = 1  # An entry of zeros stands for state 0 at no cost.
        self.reindex(self.rules.context, tables)
        return tables

    def _path_to_goal(self, tables: Tables) -> list[Any]:
        """Return the states from the start to the goal, by following the parents backward."""
        path = []
        number = tables.cursor.goal
        while number != NO_PARENT:
            path.append(self.rules.state(tables.reached[number].state))
            number = tables.reached[number].parent
        return path[::-1]

    def _with_room(self, tables: Tables, budget: Budget) -> Tables:
        """Return the tables with one array grown that is too small for the latest children."""
        reached, index, frontier, children, _, cursor = tables
        held = sum(map(sizeof, tables))
        if cursor.wanted > len(children):
            budget.hold(held + 2 * cursor.wanted * sizeof(children._type_))
            return tables._replace(children=array(children._type_, 2 * cursor.wanted))
        if cursor.waiting + cursor.wanted >= len(frontier):
            budget.hold(held + sizeof(frontier))
            return tables._replace(frontier=grown(frontier, 2 * len(frontier)))
        budget.hold(held + sizeof(reached) + 2 * sizeof(index))
        tables = tables._replace(
            reached=grown(reached, 2 * len(reached)), index=array(c_int32, 2 * len(index))
        )
        self.reindex(self.rules.context, tables)
        return tables


class UniformCost(AStar):
    """The driver of uniform-cost search, which is A* with a heuristic of 0."""

    entry = entries.SUCCESSORS_WITH_COSTS


def _slot(tables: Tables, state: Row) -> int:
    """Return the slot with a state's number, or the empty one where it belongs (linear probing)."""
    reached, index = tables.reached, tables.index
    slot = slot_of(state, len(index))
    while index[slot] and not same(reached[index[slot] - 1].state, state):
        slot = (slot + 1) & (len(index) - 1)
    return slot


def _reindex(tables: Tables) -> int:
    """Enter all reached states in an empty hash table."""
    for number in range(tables.cursor.reached):
        tables.index[_slot(tables, tables.reached[number].state)] = number + 1
    return DONE


def _push(heap: Array, place: int) -> None:
    """Add the entry at `_NEW` to a heap whose first free place is `place`, by sifting up."""
    while place > _TOP and heap[_NEW].precedes(heap[place >> 1]):
        heap[place] = heap[place >> 1]
        place >>= 1
    heap[place] = heap[_NEW]


def _pop(heap: Array, last: int) -> None:
    """Remove the top of a heap whose last entry is at `last`, by sifting that entry down."""
    place = _TOP
    while 2 * place < last:
        child = 2 * place
        if child + 1 < last and heap[child + 1].precedes(heap[child]):
            child += 1
        if not heap[child].precedes(heap[last]):
            break
        heap[place] = heap[child]
        place = child
    heap[place] = heap[last]


def _search(expand: Rule, tables: Tables, until: int) -> int:
    """Expand the frontier's best state, until that is a solved one or the kernel must return."""
    reached, _, frontier, children, source, cursor = tables
    while cursor.waiting:
        if cursor.searched >= until or should_pause(STEP):
            return PAUSED
        number = frontier[_TOP].number
        cost = frontier[_TOP].cost
        count = 0
        if cost <= reached[number].cost:  # Otherwise a cheaper way has made this entry stale.
            if reached[number].is_solved:
                cursor.goal = number
                return DONE
            source.state = reached[number].state
            source.orders = reached[number].orders
            count = expand(source, children, 0)
            cursor.wanted = count
            if not _has_room(tables, count):
                return FULL
        _pop(frontier, cursor.waiting)
        cursor.waiting -= 1
        for index in range(count):
            _relax(tables, children[index], number, cost + children[index].cost)
    return EXHAUSTED


def _has_room(tables: Tables, count: int) -> bool:
    """Return whether every array has room for this many children."""
    cursor = tables.cursor
    return bool(
        count <= len(tables.children)
        and cursor.reached + count <= len(tables.reached)
        and cursor.waiting + count < len(tables.frontier)
    )


def _relax(tables: Tables, child: Position, parent: int, cost: float) -> None:
    """Note a way of this cost to a child, and put it in the frontier, unless one is as cheap."""
    reached, index, frontier, _, _, cursor = tables
    slot = _slot(tables, child.state)
    if not index[slot]:
        cursor.reached += 1
        index[slot] = cursor.reached
    elif reached[index[slot] - 1].cost <= cost:
        return
    number = index[slot] - 1
    item = reached[number]
    item.state = child.state
    item.orders = child.orders
    item.cost = cost
    item.parent = parent
    item.is_solved = child.turn == OVER
    cursor.searched += 1
    if child.heuristic < math.inf:  # An infinite heuristic marks a dead end.
        entry = frontier[_NEW]
        entry.estimate = cost + child.heuristic
        entry.cost = cost
        entry.order = cursor.searched & _MAX_INT32
        entry.number = number
        cursor.waiting += 1
        _push(frontier, cursor.waiting)
