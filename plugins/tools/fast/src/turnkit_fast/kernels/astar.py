"""A* and IDA*, as in core's plain solver. A child's `probability` holds the move's cost, and its
one payoff the heuristic."""

import ctypes
import math
from ctypes import c_double, c_int32, c_int64, sizeof
from typing import Any, NamedTuple

from turnkit import Budget, InformedPuzzle
from turnkit_fast.building import kernel
from turnkit_fast.compiler.library.primitives import should_pause
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED, STEP, UNSUITED, Rule
from turnkit_fast.positions import OVER, Array, Position, Row, extended, same, slot_of
from turnkit_fast.rules import CompiledRules

EXHAUSTED = UNSUITED
LINE_HASHES = 4096


class Reached(ctypes.Structure):
    _fields_ = (("cost", c_double), ("parent", c_int32), ("is_solved", c_int32))
    state: Row
    orders: Array


class Waiting(ctypes.Structure):
    """An entry of the frontier, which is a binary heap."""

    _fields_ = (("estimate", c_double), ("cost", c_double), ("order", c_int32), ("number", c_int32))

    def precedes(self, other: "Waiting") -> bool:
        return (self.estimate, -self.cost, self.order) < (other.estimate, -other.cost, other.order)


class Cursor(ctypes.Structure):
    _fields_ = (
        *((name, c_int64) for name in ("count", "reached", "waiting", "wanted", "goal", "depth")),
        *((name, c_double) for name in ("bound", "beyond")),
    )


class Tables(NamedTuple):
    reached: Array
    index: Array
    """A hash table of numbers in `reached`, plus 1."""
    frontier: Array
    """Its entries begin at 1. Entry 0 holds the one that is being moved."""
    children: Array
    source: Position
    cursor: Cursor


class AStar:
    def __init__(self, rules: CompiledRules, is_informed: bool = True) -> None:
        self.rules, self.expand = rules, rules.routine("informed" if is_informed else "costed")
        self.search = kernel(_astar, self.expand, self._tables(), 0)
        self.reindex = kernel(_reindex, self._tables())

    def _tables(self) -> Tables:
        children, source = array(self.rules.Position, 64), self.rules.Position()
        item = extended(Reached, state=type(source.state), orders=type(source.orders))
        reached = array(item, 1024)
        return Tables(
            reached, array(c_int32, 2048), array(Waiting, 1024), children, source, Cursor()
        )

    def solve(self, state: Any, budget: Budget) -> list[Any] | None:
        tables, context = self._tables(), self.rules.context
        cursor = tables.cursor
        start, first = self.rules.position(state), tables.reached[0]
        first.state, first.orders, first.parent = start.state, start.orders, -1
        cursor.reached = cursor.waiting = 1
        self.reindex(context, tables)
        status = PAUSED
        while status not in (DONE, EXHAUSTED):
            before = cursor.count
            status = self.search(context, self.expand, tables, before + budget.batch(BATCH))
            budget.spend(cursor.count - before)
            if status == FULL:
                tables = self._with_room(tables, budget)
        path, number = [], cursor.goal if status == DONE else -1
        while number >= 0:
            path.append(self.rules.state(tables.reached[number].state))
            number = tables.reached[number].parent
        return path[::-1] or None

    def _with_room(self, tables: Tables, budget: Budget) -> Tables:
        reached, index, frontier, children, _, cursor = tables
        held = sum(map(sizeof, tables))
        if cursor.wanted > len(children):
            budget.hold(held + 2 * cursor.wanted * sizeof(children._type_))
            return tables._replace(children=array(children._type_, 2 * cursor.wanted))
        if cursor.waiting + cursor.wanted >= len(frontier):
            budget.hold(held + sizeof(frontier))
            return tables._replace(frontier=grown(frontier, 2 * len(frontier)))
        budget.hold(held + sizeof(reached) + 2 * sizeof(index))
        index = array(c_int32, 2 * len(index))
        tables = tables._replace(reached=grown(reached, 2 * len(reached)), index=index)
        self.reindex(self.rules.context, tables)
        return tables


def _slot(tables: Tables, state: Row) -> int:
    """The slot that holds this state's number, or the empty one where it belongs."""
    slot = slot_of(state, len(tables.index))
    while tables.index[slot] and not same(tables.reached[tables.index[slot] - 1].state, state):
        slot = (slot + 1) & (len(tables.index) - 1)
    return slot


def _reindex(tables: Tables) -> int:
    for number in range(tables.cursor.reached):
        tables.index[_slot(tables, tables.reached[number].state)] = number + 1
    return DONE


def _push(heap: Array, place: int) -> None:
    """Add entry 0 to a heap whose first free place this is."""
    while place > 1 and heap[0].precedes(heap[place >> 1]):
        heap[place] = heap[place >> 1]
        place >>= 1
    heap[place] = heap[0]


def _pop(heap: Array, size: int) -> None:
    """Remove the first of that many entries."""
    place = 1
    while (below := 2 * place) < size:
        below += below + 1 < size and heap[below + 1].precedes(heap[below])
        if not heap[below].precedes(heap[size]):
            break
        heap[place], place = heap[below], below
    heap[place] = heap[size]


def _astar(expand: Rule, tables: Tables, until: int) -> int:
    reached, index, frontier, children, source, cursor = tables
    while cursor.waiting:
        if cursor.count >= until or should_pause(STEP):
            return PAUSED
        parent, so_far, count = frontier[1].number, frontier[1].cost, 0
        if so_far <= reached[parent].cost:
            if reached[parent].is_solved:
                cursor.goal = parent
                return DONE
            source.state, source.orders = reached[parent].state, reached[parent].orders
            count = cursor.wanted = expand(source, children, 0)
            has_room = cursor.reached + count <= len(reached) and cursor.waiting + count < len(
                frontier
            )
            if count > len(children) or not has_room:
                return FULL
        _pop(frontier, cursor.waiting)
        cursor.waiting -= 1
        for each in range(count):
            child = children[each]
            slot, cost = _slot(tables, child.state), so_far + child.probability
            if not index[slot]:
                index[slot] = cursor.reached = cursor.reached + 1
            elif reached[index[slot] - 1].cost <= cost:
                continue
            item, entry = reached[index[slot] - 1], frontier[0]
            item.state, item.orders = child.state, child.orders
            item.cost, item.parent = cost, parent
            item.is_solved = child.turn == OVER
            cursor.count += 1
            if child.payoffs[0] < math.inf:
                entry.estimate, entry.cost = cost + child.payoffs[0], cost
                entry.order, entry.number = cursor.count & 0x7FFFFFFF, index[slot] - 1
                cursor.waiting += 1
                _push(frontier, cursor.waiting)
    return EXHAUSTED


class Level(ctypes.Structure):
    """One position on the line that IDA* is on. Its children lie from `next` to `end`."""

    _fields_ = (
        ("cost", c_double),
        *((name, c_int64) for name in ("node", "next", "end", "slot")),
    )


class Line(NamedTuple):
    positions: Array
    levels: Array
    hash_counts: Array
    """How many positions on the line have each hash. Most children need no closer look."""
    cursor: Cursor


class IdaStar:
    def __init__(self, rules: CompiledRules) -> None:
        self.rules, self.expand = rules, rules.routine("informed")
        game = rules.game
        self.heuristic = game.heuristic if isinstance(game, InformedPuzzle) else lambda state: 0
        self.search = kernel(_idastar, self.expand, self._line(), 0)

    def _line(self) -> Line:
        return Line(
            array(self.rules.Position, 256), array(Level, 64), array(c_int32, LINE_HASHES), Cursor()
        )

    def solve(self, state: Any, budget: Budget) -> list[Any] | None:
        line = self._line()
        cursor = line.cursor
        line.positions[0] = self.rules.position(state)
        cursor.beyond = max(0.0, float(self.heuristic(state)))
        status = EXHAUSTED
        while status != DONE:
            if status == EXHAUSTED:
                if cursor.beyond == math.inf:
                    return None
                cursor.bound, cursor.beyond, cursor.depth = cursor.beyond, math.inf, 0
                line.levels[0] = Level(end=1)
            elif status == FULL:
                budget.hold(3 * (sizeof(line.positions) + sizeof(line.levels)))
                name = "levels" if cursor.depth + 2 >= len(line.levels) else "positions"
                full = getattr(line, name)
                line = line._replace(**{name: grown(full, 2 * len(full))})
            before = cursor.count
            status = self.search(
                self.rules.context, self.expand, line, before + budget.batch(BATCH)
            )
            budget.spend(cursor.count - before)
        nodes = [*(level.node for level in line.levels[: cursor.depth + 1]), cursor.goal]
        return [self.rules.state(line.positions[node].state) for node in nodes]


def _is_on_line(line: Line, state: Row) -> bool:
    level = line.cursor.depth if line.hash_counts[slot_of(state, LINE_HASHES)] else -1
    while level >= 0 and not same(line.positions[line.levels[level].node].state, state):
        level -= 1
    return bool(level >= 0)


def _idastar(expand: Rule, line: Line, until: int) -> int:
    positions, levels, hash_counts, cursor = line
    while cursor.depth >= 0:
        level = levels[cursor.depth]
        if not level.next:  # A new position: make its children.
            if cursor.count >= until or should_pause(STEP):
                return PAUSED
            end = level.end + expand(positions[level.node], positions, level.end)
            if end > len(positions) or cursor.depth + 2 >= len(levels):
                return FULL
            level.next, level.end = level.end, end
            level.slot = slot_of(positions[level.node].state, LINE_HASHES)
            hash_counts[level.slot] += 1
        if level.next == level.end:
            hash_counts[level.slot] -= 1
            cursor.depth -= 1
            continue
        node, child = level.next, positions[level.next]
        level.next += 1
        if _is_on_line(line, child.state):
            continue
        cursor.count += 1
        cost = level.cost + child.probability
        if cost + child.payoffs[0] > cursor.bound:
            cursor.beyond = min(cursor.beyond, cost + child.payoffs[0])
        elif child.turn == OVER:
            cursor.goal = node
            return DONE
        else:
            cursor.depth += 1
            below = levels[cursor.depth]
            below.cost, below.node, below.next, below.end = cost, node, 0, level.end
    return EXHAUSTED
