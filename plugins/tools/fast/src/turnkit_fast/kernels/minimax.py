"""Alpha-beta to a fixed depth, with one seat against all others and averages at chance.

It values positions exactly as the plain minimax player does. A table entry holds a state's best
move, which orders later searches, and bounds that are used only at the very same depth.
"""

import math
from typing import Any

import numpy as np

from turnkit import CHANCE, Answer, Budget
from turnkit_fast.cache import Kernel
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED
from turnkit_fast.machine import call, floats, inlined, scaled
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

HASTE, DOUBT = 1e-10, 1e-6
TABLE_SLOTS = 1 << 19

AT_DEPTH, FAVOURITE, GUESSED, LOW, HIGH, STATE = range(6)
NODE, FIRST, COUNT, TRIED, OPENER, CHOICE, GUESSES_BEFORE = range(7)
ALPHA, BETA, FLOOR, CEILING, BEST = range(5)
LEVEL, CLOCK, GUESSES, FRIENDLY = range(4)


class AlphaBeta:
    def __init__(self, rules: Rules, me: int) -> None:
        self.rules, self.me = rules, me
        least, most = rules.game.payoff_range or (-math.inf, math.inf)
        self.range = (float(least), float(most))
        self.hostile = True
        self.entries = (rules.entry("children"), rules.entry("estimate"))
        self.rows = rules.blank(2 * MAX_MOVES)
        columns = STATE + rules.layout.key_at - rules.layout.state_at
        self.table = np.zeros((TABLE_SLOTS, columns), np.int64)
        self._run(0, np.zeros((1, 7), np.int64), np.zeros((1, 5)), np.zeros(4, np.int64), 0)

    def best(self, state: Any, depth: int, budget: Budget) -> Answer:
        game = self.rules.game
        self.rows[0] = self.rules.row(state)
        frames, windows = np.zeros((depth + 1, 7), np.int64), np.zeros((depth + 1, 5))
        cursor = np.zeros(4, np.int64)
        frames[0, FIRST], frames[0, TRIED] = 1, -1
        windows[0, ALPHA], windows[0, BETA] = -math.inf, math.inf
        status = PAUSED
        while status != DONE:
            before = int(cursor[CLOCK])
            status = self._run(depth, frames, windows, cursor, before + budget.batch(BATCH // 5))
            self.hostile &= not cursor[FRIENDLY]
            budget.spend(int(cursor[CLOCK]) - before)
            if status == FULL:
                self.rows = grown(self.rows, 2 * len(self.rows))
        value = float(windows[0, BEST])
        least, most = self.range
        exact = value >= most or (self.hostile and (not cursor[GUESSES] or value <= least))
        return Answer(float(f"{value:.7g}"), None, game.moves(state)[int(frames[0, CHOICE])], exact)

    def _run(self, depth: int, frames: Array, windows: Array, cursor: Array, until: int) -> int:
        arrays = (self.rows, self.table, frames, windows, cursor)
        status: int = _search(
            *self.entries, self.rules.layout, *arrays, *self.range, self.me, depth, until
        )
        return status


@inlined
def _child(frames: Array, level: int) -> int:
    """Which move is being tried: the favourite first, then the others in the game's order."""
    tried: int = frames[level, TRIED]
    opener: int = frames[level, OPENER]
    return opener if tried == 0 else tried - 1 if tried <= opener else tried


@Kernel
def _search(
    children: int,
    estimate: int,
    layout: Layout,
    rows: Array,
    table: Array,
    frames: Array,
    windows: Array,
    cursor: Array,
    least: float,
    most: float,
    me: int,
    horizon: int,
    until: int,
) -> int:
    level, begin, end = cursor[LEVEL], layout.state_at, layout.key_at
    while cursor[CLOCK] < until:
        node, depth = frames[level, NODE], horizon - level
        turn, alpha, beta = rows[node, TURN], windows[level, ALPHA], windows[level, BETA]
        payoffs = floats(address(rows, node) + 8 * PAYOFFS)
        if turn == OVER:
            cursor[CLOCK] += 1
            cursor[FRIENDLY] |= layout.seats > 2 or (
                layout.seats == 2 and payoffs[0] != -payoffs[1]
            )
            value = payoffs[me] * (1 + HASTE * depth)
        elif depth == 0:
            cursor[CLOCK] += 1
            cursor[GUESSES] += 1
            call(
                estimate, layout.options, address(rows, node), address(rows, node) + 8 * PAYOFFS, me
            )
            value = min(max(payoffs[0], least + DOUBT), most - DOUBT)
        elif 0 <= frames[level, TRIED] < frames[level, COUNT] and alpha < beta:
            frames[level + 1, NODE] = frames[level, FIRST] + _child(frames, level)
            frames[level + 1, FIRST] = frames[level, FIRST] + frames[level, COUNT]
            frames[level + 1, TRIED] = -1
            windows[level + 1, ALPHA], windows[level + 1, BETA] = alpha, beta
            level += 1
            continue
        else:
            slot = scaled(hash_of(rows, node, begin, end), len(table))
            bounds = floats(address(table, slot))
            if frames[level, TRIED] >= 0:  # Its moves are done.
                value = windows[level, BEST]
                copy(rows, node, begin, end, table, slot, STATE)
                table[slot, AT_DEPTH], table[slot, FAVOURITE] = depth, frames[level, CHOICE]
                table[slot, GUESSED] = cursor[GUESSES] > frames[level, GUESSES_BEFORE]
                bounds[LOW] = value if value > windows[level, FLOOR] else -np.inf
                bounds[HIGH] = value if value < windows[level, CEILING] else np.inf
            else:
                if frames[level, FIRST] + MAX_MOVES > len(rows):
                    cursor[LEVEL] = level
                    return FULL
                cursor[CLOCK] += 1
                known = table[slot, AT_DEPTH] and same(rows, node, begin, end, table, slot, STATE)
                low, high = bounds[LOW], bounds[HIGH]
                usable = known and level and table[slot, AT_DEPTH] == depth
                if usable and (low >= beta or high <= alpha or low == high):
                    cursor[GUESSES] += table[slot, GUESSED]
                    value = low if low >= beta else high
                else:
                    if turn == CHANCE:
                        alpha, beta = -np.inf, np.inf
                    frames[level, COUNT] = expand(
                        children, layout, rows, node, rows, frames[level, FIRST]
                    )
                    cursor[CLOCK] += frames[level, COUNT] >> 4
                    frames[level, OPENER] = table[slot, FAVOURITE] if known else 0
                    frames[level, TRIED] = frames[level, CHOICE] = 0
                    frames[level, GUESSES_BEFORE] = cursor[GUESSES]
                    windows[level, ALPHA] = windows[level, FLOOR] = alpha
                    windows[level, BETA] = windows[level, CEILING] = beta
                    windows[level, BEST] = (
                        0 if turn == CHANCE else -np.inf if turn == me else np.inf
                    )
                    continue

        if level == 0:
            return DONE
        level -= 1
        turn, best = rows[frames[level, NODE], TURN], windows[level, BEST]
        if turn == CHANCE:
            windows[level, BEST] += floats(address(rows, node))[PROBABILITY] * value
        elif value > best if turn == me else value < best:
            windows[level, BEST], frames[level, CHOICE] = value, _child(frames, level)
            if turn == me:
                windows[level, ALPHA] = max(windows[level, ALPHA], value)
            else:
                windows[level, BETA] = min(windows[level, BETA], value)
        frames[level, TRIED] += 1
    cursor[LEVEL] = level
    return PAUSED
