"""Null-window alpha-beta, as in core's plain solver, over a table of fixed maximum size.

A score is one word: the bits of the payoff as a 32-bit float, then the tie-break. A table entry is
the lower bound with the logarithm of its cost, the upper bound, and the whole key. Each key has two
slots: one keeps the costliest entry, and the other the latest.
"""

import math
from typing import Any

import numpy as np

from turnkit import CHANCE, Budget, LimitReached, Prunable, Unsupported
from turnkit_fast.cache import Kernel
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED, UNSUITED
from turnkit_fast.machine import floats, inlined, leading_zeros, prefetch, scaled, word
from turnkit_fast.rows import (
    MAX_MOVES,
    OVER,
    PAYOFFS,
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

TIE_BITS, COST_BITS = 25, 6
EVER = 2**23
"""In a goal, "after any number of plies". Core uses the same number."""
NOTHING = -(2**60)
TABLE_SHARE = 0.5
"""Of the memory limit. While the table grows, the old one takes a quarter as much again."""

LOW, HIGH, KEY = 0, 1, 2
NODE, NEXT, END, NEED, BEST, BEGAN = range(6)
DEPTH, CLOCK, STORED, RESULT = range(4)


class Pruner:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        prunable = isinstance(rules.game, Prunable)
        self.rule = rules.entry("promising_children" if prunable else "keyed_children")
        self.table = np.zeros((1 << 16, KEY + rules.layout.width - rules.layout.key_at), np.int64)
        self.rows = rules.blank(2 * MAX_MOVES)
        self.frames = np.zeros((64, 6), np.int64)
        self.cursor = np.zeros(4, np.int64)
        greatest = max(map(abs, rules.game.payoff_range or [math.inf]))
        if float(np.float32(greatest)) != greatest:
            raise Unsupported("Compiled pruning needs payoffs that a 32-bit float holds exactly.")
        self.top = max(0, _pack((greatest, -1)))

    def bound(
        self, state: Any, goal: tuple[float, int], budget: Budget
    ) -> tuple[float, int] | None:
        layout, cursor = self.rules.layout, self.cursor
        self.rows[0] = self.rules.row(state)
        if self.rows[0, TURN] == CHANCE:
            return None
        need = _pack(goal)
        self.frames[0] = (0, -1, 1, need + (1 if need > 0 else -1), NOTHING, cursor[CLOCK])
        cursor[DEPTH] = 0
        while True:
            before = int(cursor[CLOCK])
            arrays = (self.rows, self.frames, self.table, cursor)
            status = _search(self.rule, layout, *arrays, self.top, before + budget.batch(BATCH))
            budget.spend(int(cursor[CLOCK]) - before)
            self._grow_table(budget)
            if status == DONE:
                return _unpack(int(cursor[RESULT]))
            if status == UNSUITED or (status == FULL and not self._deepen(budget)):
                return None

    def _deepen(self, budget: Budget) -> bool:
        """Make room for a longer line, unless the line has come back to a position."""
        depth = int(self.cursor[DEPTH])
        if depth + 2 < len(self.frames):
            budget.hold(self.table.nbytes + 3 * self.rows.nbytes + self.frames.nbytes)
            self.rows = grown(self.rows, 2 * len(self.rows))
            return True
        if depth >= EVER // 2:
            raise LimitReached(f"The limit of {EVER // 2:,} plies in one line was reached.")
        keys = self.rows[self.frames[: depth + 1, NODE], self.rules.layout.key_at :]
        keys = keys[np.lexsort(keys.T)]
        budget.hold(self.table.nbytes + self.rows.nbytes + 3 * self.frames.nbytes)
        self.frames = grown(self.frames, 2 * len(self.frames))
        return not (keys[1:] == keys[:-1]).all(axis=1).any()

    def _grow_table(self, budget: Budget) -> None:
        most = min(TABLE_SHARE * budget.megabytes * 1e6 // self.table.strides[0], 2**31)
        slots = int(min(4 * len(self.table), most)) & ~1
        if self.cursor[STORED] > len(self.table) // 2 and slots >= 1.5 * len(self.table):
            old, self.table = self.table, np.zeros((slots, self.table.shape[1]), np.int64)
            _rehash(old, self.table)


def _pack(score: tuple[float, int]) -> int:
    payoff, tie = score
    with np.errstate(over="ignore"):
        near = np.float32(payoff)
    if float(near) != payoff:  # No real payoff lies between the two, so ask about the neighbour.
        tie = EVER if float(near) < payoff else -EVER
    rank = int(np.abs(near).view(np.int32))
    return ((rank if near > 0 else -rank) << TIE_BITS) + tie


def _unpack(code: int) -> tuple[float, int]:
    rank = (code + (1 << TIE_BITS - 1)) >> TIE_BITS
    payoff = float(np.int32(abs(rank)).view(np.float32))
    return (payoff if rank >= 0 else -payoff, code - (rank << TIE_BITS))


@inlined
def _final(layout: Layout, rows: Array, index: int, seat: int) -> int:
    payoffs = floats(address(rows, index) + 8 * PAYOFFS)
    payoff = payoffs[seat]
    if np.float32(payoff) != payoff or (layout.seats == 2 and payoff != -payoffs[1 - seat]):
        raise ValueError("payoffs must sum to 0, and be held exactly by a 32-bit float")
    rank = word(np.float32(abs(payoff)).view(np.int32)) << TIE_BITS
    return rank if payoff > 0 else -rank


@inlined
def _home(table: Array, rows: Array, index: int, begin: int, end: int) -> int:
    return 2 * scaled(hash_of(rows, index, begin, end), len(table) >> 1)


@inlined
def _find(table: Array, rows: Array, index: int, begin: int, end: int) -> int:
    home = _home(table, rows, index, begin, end)
    for slot in range(home, home + 2):
        if table[slot, LOW] and same(rows, index, begin, end, table, slot, KEY):
            return slot
    return -1


@inlined
def _insert(table: Array, rows: Array, index: int, begin: int, end: int, cost: int) -> int:
    slot = _home(table, rows, index, begin, end)
    if table[slot, LOW] & (1 << COST_BITS) - 1 > cost:
        slot += 1
    elif table[slot, LOW]:
        copy(table, slot, 0, table.shape[1], table, slot + 1, 0)
    copy(rows, index, begin, end, table, slot, KEY)
    return slot


@Kernel
def _rehash(old: Array, table: Array) -> None:
    for index in range(len(old)):
        cost = old[index, LOW] & (1 << COST_BITS) - 1
        if cost:
            slot = _insert(table, old, index, KEY, old.shape[1], cost)
            table[slot, LOW], table[slot, HIGH] = old[index, LOW], old[index, HIGH]


@inlined
def _known(
    layout: Layout, rows: Array, child: int, table: Array, seat: int, need: int, top: int
) -> int:
    """The child's score for `seat`, if that decides whether it reaches `need`; else NOTHING."""
    mover = rows[child, TURN]
    if mover == OVER:
        return _final(layout, rows, child, seat)
    wanted = need if mover == seat else 1 - need
    low, high = -top, top
    if low < wanted <= high:
        slot = _find(table, rows, child, layout.key_at, layout.width)
        if slot < 0:
            return NOTHING
        low, high = table[slot, LOW] >> COST_BITS, table[slot, HIGH]
        if low < wanted <= high:
            return NOTHING
    score = low if low >= wanted else high
    return score if mover == seat else -score


@Kernel
def _search(
    rule: int,
    layout: Layout,
    rows: Array,
    frames: Array,
    table: Array,
    cursor: Array,
    top: int,
    until: int,
) -> int:
    depth, begin, end = cursor[DEPTH], layout.key_at, layout.width
    while True:
        node, child, last = frames[depth, NODE], frames[depth, NEXT], frames[depth, END]
        seat, need, best = rows[node, TURN], frames[depth, NEED], frames[depth, BEST]
        if child < 0:  # A new position: make its children, and see if one already settles it.
            cursor[DEPTH] = depth
            if cursor[CLOCK] >= until:
                return PAUSED
            if last + MAX_MOVES > len(rows) or depth + 2 >= len(frames):
                return FULL
            child = last
            last += expand(rule, layout, rows, node, rows, child)
            frames[depth, END] = last
            cursor[CLOCK] += 1 + (last - child >> 4)  # as in plain search, many moves count extra
            for each in range(child, last):
                if rows[each, TURN] == CHANCE:
                    return UNSUITED
                slot = _home(table, rows, each, begin, end)
                prefetch(address(table, slot))
                prefetch(address(table, slot + 2) - 8)
            for each in range(child, last):
                score = _known(layout, rows, each, table, seat, need, top)
                if score >= need:
                    best = score
                    break
        while child < last and best < need:
            score = _known(layout, rows, child, table, seat, need, top)
            if score == NOTHING:
                break
            best = max(best, score)
            child += 1

        if child < last and best < need:
            frames[depth, NEXT], frames[depth, BEST] = child + 1, best
            wanted = need if rows[child, TURN] == seat else 1 - need
            depth += 1
            frames[depth, NODE], frames[depth, NEXT], frames[depth, END] = child, -1, last
            frames[depth, NEED] = wanted + 1 if wanted > 0 else wanted - 1
            frames[depth, BEST], frames[depth, BEGAN] = NOTHING, cursor[CLOCK]
            continue

        score = best - 1 if best > 0 else best + 1 if best else 0
        cost = 64 - leading_zeros(cursor[CLOCK] - frames[depth, BEGAN])
        low, high = -top, top
        slot = _find(table, rows, node, begin, end)
        if slot < 0:
            slot = _insert(table, rows, node, begin, end, cost)
            cursor[STORED] += 1
        else:
            low, high = table[slot, LOW] >> COST_BITS, table[slot, HIGH]
            cost = max(cost, table[slot, LOW] & (1 << COST_BITS) - 1)
        low, high = (max(low, score), high) if best >= need else (low, min(high, score))
        table[slot, LOW], table[slot, HIGH] = low << COST_BITS | cost, high
        score = low if best >= need else high
        if depth == 0:
            cursor[RESULT] = score
            return DONE
        depth -= 1
        score = score if rows[frames[depth, NODE], TURN] == seat else -score
        frames[depth, BEST] = max(frames[depth, BEST], score)
