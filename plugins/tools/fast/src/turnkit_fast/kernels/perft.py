"""Perft: counts the sequences of moves of each length, by depth-first search."""

import ctypes
from ctypes import c_int64, sizeof
from typing import Any, NamedTuple

from turnkit import CHANCE, Budget
from turnkit_fast import entries
from turnkit_fast.building import kernel
from turnkit_fast.compiler.library.primitives import should_pause
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import DONE, FULL, PAUSED, STEP, Rule
from turnkit_fast.positions import OVER, Array
from turnkit_fast.rules import CompiledRules


class Level(ctypes.Structure):
    """One depth of the search. `positions[next:end]` are still to be visited at this depth."""

    _fields_ = (
        ("next", c_int64),
        ("end", c_int64),
        ("count", c_int64),  # How many moves have been found from positions at this depth.
    )


class Cursor(ctypes.Structure):
    """Where the search stands."""

    _fields_ = (
        ("depth", c_int64),
        ("counted", c_int64),  # The moves counted since the last report to the budget.
    )


class Stack(NamedTuple):
    """The children of each position on the current line, level after level."""

    positions: Array
    levels: Array
    cursor: Cursor


class Perft:
    """The driver of perft."""

    def __init__(self, rules: CompiledRules) -> None:
        self.rules = rules
        self.expand = rules.routine(entries.CHILDREN)
        self.child = rules.routine(entries.CHILD)
        self.count_moves = kernel(_count_moves, self.expand, self.child, self._new_stack(1))

    def _new_stack(self, depth: int) -> Stack:
        return Stack(array(self.rules.Position, 256), array(Level, depth), Cursor())

    def count(self, state: Any, depth: int, budget: Budget) -> list[int]:
        """Return the number of sequences of 1, 2, ... `depth` moves from a state."""
        stack = self._new_stack(depth)
        stack.positions[0] = self.rules.position(state)
        stack.levels[0].end = 1
        status = PAUSED
        while status != DONE:
            stack.cursor.counted = 0
            status = self.count_moves(self.rules.context, self.expand, self.child, stack)
            budget.spend(stack.cursor.counted)
            if status == FULL:
                budget.hold(3 * sizeof(stack.positions))  # The old array and the doubled one.
                stack = stack._replace(positions=grown(stack.positions, 2 * len(stack.positions)))
        return [level.count for level in stack.levels]


def _count_moves(expand: Rule, child: Rule, stack: Stack) -> int:
    """Visit positions and count their moves, until all are visited or it is time to pause."""
    positions, levels, cursor = stack
    while not should_pause(STEP):
        level = levels[cursor.depth]
        if level.next == level.end:
            if cursor.depth == 0:
                return DONE
            cursor.depth -= 1
            continue
        position = positions[level.next]
        is_last_level = cursor.depth == len(levels) - 1
        if level.end == len(positions):
            return FULL
        count = 0
        if is_last_level and position.turn > CHANCE:
            # A seat's last moves need only be counted, and making one child tells their number.
            count = child(position, 0, positions[level.end])
        elif position.turn != OVER:
            count = expand(position, positions, level.end)
            if level.end + count > len(positions):
                return FULL
        level.next += 1
        level.count += count
        cursor.counted += count
        if not is_last_level:
            cursor.depth += 1
            below = levels[cursor.depth]
            below.next = level.end
            below.end = level.end + count
    return PAUSED
