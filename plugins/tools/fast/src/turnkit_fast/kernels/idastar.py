"""IDA*, iterative deepening A*, which takes the same steps as that of core's plain solver.

Each round is a depth-first search that leaves out whatever is estimated to cost more than a bound.
The next round's bound is the least estimate that was left out.
"""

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
from turnkit_fast.positions import OVER, Array, Row, same, slot_of
from turnkit_fast.rules import CompiledRules

LINE_HASHES = 4096
_NOT_EXPANDED = 0


class Level(ctypes.Structure):
    """One position on the line that is being searched."""

    _fields_ = (
        ("cost", c_double),  # The cost of the way here.
        ("node", c_int64),  # The position's index in `positions`.
        ("next", c_int64),  # The index of the next child to try, or _NOT_EXPANDED.
        ("end", c_int64),  # The first free index, which comes just after the children.
        ("hash", c_int64),  # The state's index in `hash_counts`.
    )


class Cursor(ctypes.Structure):
    """Where the search stands."""

    _fields_ = (
        ("searched", c_int64),
        ("depth", c_int64),
        ("goal", c_int64),  # At the end: the index of the solved position.
        ("bound", c_double),
        ("next_bound", c_double),
    )


class Line(NamedTuple):
    """All that the kernel works on."""

    positions: Array
    levels: Array
    hash_counts: Array
    """How many states on the line have each hash. So most children are soon seen to be new."""
    cursor: Cursor


class IdaStar:
    """The driver of IDA*."""

    def __init__(self, rules: CompiledRules) -> None:
        self.rules = rules
        self.expand = rules.routine(entries.SUCCESSORS_WITH_HEURISTICS)
        self.search = kernel(_search, self.expand, self._new_line(), 0)

    def _new_line(self) -> Line:
        return Line(
            positions=array(self.rules.Position, 256),
            levels=array(Level, 64),
            hash_counts=array(c_int32, LINE_HASHES),
            cursor=Cursor(),
        )

    def solve(self, state: Any, budget: Budget) -> list[Any] | None:
        """Return the states of a cheapest solution, `state` first, or None if there is none."""
        puzzle: Any = self.rules.game
        line = self._new_line()
        line.positions[0] = self.rules.position(state)
        cursor = line.cursor
        cursor.next_bound = max(0.0, float(puzzle.heuristic(state)))
        status = EXHAUSTED
        while status != DONE:
            if status == EXHAUSTED:
                if cursor.next_bound == math.inf:
                    return None
                _begin_round(line)
            elif status == FULL:
                line = _with_room(line, budget)
            before = cursor.searched
            until = before + budget.batch(BATCH)
            status = self.search(self.rules.context, self.expand, line, until)
            budget.spend(cursor.searched - before)
        nodes = [level.node for level in line.levels[: cursor.depth + 1]] + [cursor.goal]
        return [self.rules.state(line.positions[node].state) for node in nodes]


def _begin_round(line: Line) -> None:
    """Raise the bound, and go back to the start."""
    cursor = line.cursor
    cursor.bound = cursor.next_bound
    cursor.next_bound = math.inf
    cursor.depth = 0
    line.levels[0] = Level(end=1)


def _with_room(line: Line, budget: Budget) -> Line:
    """Return the line with the array that is full doubled."""
    budget.hold(3 * (sizeof(line.positions) + sizeof(line.levels)))
    if line.cursor.depth + 2 >= len(line.levels):
        return line._replace(levels=grown(line.levels, 2 * len(line.levels)))
    return line._replace(positions=grown(line.positions, 2 * len(line.positions)))


def _search(expand: Rule, line: Line, until: int) -> int:
    """Go on with one round, until it finds a solution, is exhausted, or the kernel must return."""
    positions, levels, hash_counts, cursor = line
    while cursor.depth >= 0:
        level = levels[cursor.depth]
        if level.next == _NOT_EXPANDED:
            if cursor.searched >= until or should_pause(STEP):
                return PAUSED
            end = level.end + expand(positions[level.node], positions, level.end)
            if end > len(positions) or cursor.depth + 2 >= len(levels):
                return FULL
            level.next = level.end
            level.end = end
            level.hash = slot_of(positions[level.node].state, LINE_HASHES)
            hash_counts[level.hash] += 1

        if level.next == level.end:  # All children are done, so go back up.
            hash_counts[level.hash] -= 1
            cursor.depth -= 1
            continue

        node = level.next
        child = positions[node]
        level.next += 1
        if _is_on_line(line, child.state):
            continue
        cursor.searched += 1
        cost = level.cost + child.cost
        estimate = cost + child.heuristic
        if estimate > cursor.bound:
            cursor.next_bound = min(cursor.next_bound, estimate)
        elif child.turn == OVER:
            cursor.goal = node
            return DONE
        else:
            cursor.depth += 1
            below = levels[cursor.depth]
            below.cost = cost
            below.node = node
            below.next = _NOT_EXPANDED
            below.end = level.end
    return EXHAUSTED


def _is_on_line(line: Line, state: Row) -> bool:
    """Return whether the line has passed through this state, so that it would run in a circle."""
    if not line.hash_counts[slot_of(state, LINE_HASHES)]:
        return False
    depth = line.cursor.depth
    while depth >= 0:
        if same(line.positions[line.levels[depth].node].state, state):
            return True
        depth -= 1
    return False
