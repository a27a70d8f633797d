"""Perft: counts the sequences of moves of each length, depth first."""

import ctypes
from ctypes import c_int64, sizeof
from typing import Any, NamedTuple

from turnkit import CHANCE, Budget
from turnkit_fast.building import kernel
from turnkit_fast.compiler.library.primitives import should_pause
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import DONE, FULL, PAUSED, STEP, Rule
from turnkit_fast.positions import OVER, Array
from turnkit_fast.rules import CompiledRules


class Level(ctypes.Structure):
    """`positions[next:end]` are still to be visited at this depth."""

    _fields_ = (("next", c_int64), ("end", c_int64), ("count", c_int64))


class Cursor(ctypes.Structure):
    _fields_ = (("depth", c_int64), ("clock", c_int64))


class Stack(NamedTuple):
    positions: Array
    levels: Array
    cursor: Cursor


class Perft:
    def __init__(self, rules: CompiledRules) -> None:
        self.rules, self.entries = rules, (rules.routine("children"), rules.routine("child"))

    def best(self, state: Any, depth: int, before: int, budget: Budget) -> list[int]:
        stack = Stack(array(self.rules.Position, 256), array(Level, depth), Cursor())
        stack.positions[0], stack.levels[0].end = self.rules.position(state), 1
        count, status = kernel(_count, *self.entries, stack), PAUSED
        while status != DONE:
            stack.cursor.clock = 0
            status = count(self.rules.context, *self.entries, stack)
            budget.spend(stack.cursor.clock)
            if status == FULL:
                budget.hold(3 * sizeof(stack.positions))
                stack = stack._replace(positions=grown(stack.positions, 2 * len(stack.positions)))
        return [level.count for level in stack.levels]


def _count(expand: Rule, child: Rule, stack: Stack) -> int:
    positions, levels, cursor = stack
    while not should_pause(STEP):
        level = levels[cursor.depth]
        if level.next == level.end:
            if cursor.depth == 0:
                return DONE
            cursor.depth -= 1
            continue
        position, is_last, count = positions[level.next], cursor.depth == len(levels) - 1, 0
        if level.end == len(positions):
            return FULL
        if is_last and position.turn > CHANCE:  # The last moves need only be counted.
            count = child(position, 0, positions[level.end])
        elif position.turn != OVER:
            count = expand(position, positions, level.end)
            if level.end + count > len(positions):
                return FULL
        level.next += 1
        level.count += count
        cursor.clock += count
        if not is_last:
            cursor.depth += 1
            levels[cursor.depth].next, levels[cursor.depth].end = level.end, level.end + count
    return PAUSED
