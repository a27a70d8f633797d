"""Null-window alpha-beta, as in core's plain solver, over a transposition table of bounded size.

Each key has two slots in the table: one keeps the costliest entry, and the other the latest.
"""

import ctypes
import math
from ctypes import c_double, c_int32, c_int64, sizeof
from typing import Any

from turnkit import CHANCE, Budget, LimitReached
from turnkit_fast.building import kernel
from turnkit_fast.compiler.library.primitives import prefetch, should_pause
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED, STEP, UNSUITED, WIDE, Rule
from turnkit_fast.positions import OVER, Array, Position, Row, extended, same, slot_of
from turnkit_fast.rules import CompiledRules

Score = tuple[float, int]
"""A payoff, then `-plies` for a win and `plies` for a loss."""
ZERO, UNKNOWN = (0.0, 0), (-math.inf, 0)
MAX_DEPTH = 2**22
TABLE_SHARE = 0.5
"""Of the memory limit. While the table grows, the old one takes a quarter as much again."""
SMALL_TABLE = 2**17
SLOTS_A_SECOND = 4_000_000


class Bounds(ctypes.Structure):
    """What is proven about a key. It takes 24 bytes, since the cost shares a field."""

    _fields_ = (
        ("low_payoff", c_double),
        ("high_payoff", c_double),
        ("low_tie", c_int32),
        ("high_tie_and_cost", c_int32),
    )
    key: Row

    @property
    def cost(self) -> int:
        """The logarithm of the work that it took. 0 in an empty slot."""
        return int(self.high_tie_and_cost & 63)

    def get(self) -> tuple[Score, Score]:
        return (self.low_payoff, self.low_tie), (self.high_payoff, self.high_tie_and_cost >> 6)

    def set(self, low: Score, high: Score, cost: int) -> None:
        self.low_payoff, self.low_tie = low
        self.high_payoff, self.high_tie_and_cost = high[0], high[1] << 6 | cost


class Frame(ctypes.Structure):
    """One position on the line that is being searched. `need` and `best` are children's scores."""

    _fields_ = (
        ("need_payoff", c_double),
        ("best_payoff", c_double),
        ("need_tie", c_int32),
        ("best_tie", c_int32),
        ("node", c_int32),
        ("next", c_int32),  # The next child to try, or 0 before there are any.
        ("end", c_int32),
        ("began", c_int32),
    )

    def enter(self, node: int, end: int, goal: Score, clock: int) -> None:
        self.node, self.next, self.end, self.began = node, 0, end, clock
        self.need_payoff, self.need_tie = goal[0], goal[1] + (1 if goal > ZERO else -1)
        self.best_payoff, self.best_tie = UNKNOWN


class Cursor(ctypes.Structure):
    _fields_ = (
        ("depth", c_int64),
        ("clock", c_int64),  # Positions searched.
        ("stored", c_int64),
        ("top", c_double),  # The greatest payoff.
        ("payoff", c_double),
        ("tie", c_int64),
    )


class Pruner:
    def __init__(self, rules: CompiledRules) -> None:
        self.rules, self.expand = rules, rules.routine("promising_children")
        self.table = array(extended(Bounds, key=type(rules.Position().key)), 1 << 12)
        self.positions, self.frames = array(rules.Position, 1 << 10), array(Frame, 64)
        self.cursor = Cursor(top=max(map(abs, rules.game.payoff_range or [math.inf])))
        self.search = kernel(_search, *self._arguments(), 0)
        self.rehash = kernel(_rehash, self.table, self.table)
        self.repeats = kernel(_repeats, self.positions, self.frames, array(c_int32, 1), 0)

    def _arguments(self) -> tuple[Any, ...]:
        return self.expand, self.positions, self.frames, self.table, self.cursor

    def bound(self, state: Any, goal: Score, budget: Budget) -> Score | None:
        cursor = self.cursor
        self.positions[0] = self.rules.position(state)
        if self.positions[0].turn == CHANCE:
            return None
        self.frames[0].enter(0, 1, goal, cursor.clock)
        cursor.depth, earlier = 0, cursor.stored
        while True:
            before = cursor.clock
            status = self.search(
                self.rules.context, *self._arguments(), before + budget.batch(BATCH)
            )
            budget.spend(cursor.clock - before)
            self._grow_table(budget, cursor.stored - earlier)
            if status == DONE:
                return cursor.payoff + 0.0, cursor.tie
            if status == UNSUITED or (status == FULL and not self._deepen(budget)):
                return None

    def _deepen(self, budget: Budget) -> bool:
        """Make room for a longer line, unless the line has come back to a position."""
        depth, held = self.cursor.depth, sum(map(sizeof, self._arguments()[1:]))
        if depth + 2 < len(self.frames):
            budget.hold(held + 2 * sizeof(self.positions))
            self.positions = grown(self.positions, 2 * len(self.positions))
            return True
        if depth + 2 >= MAX_DEPTH:
            raise LimitReached(f"The limit of {MAX_DEPTH:,} plies in one line was reached.")
        slots = array(c_int32, 2 * len(self.frames))
        if self.repeats(self.rules.context, self.positions, self.frames, slots, depth):
            return False
        budget.hold(held + 2 * sizeof(self.frames))
        self.frames = grown(self.frames, 2 * len(self.frames))
        return True

    def _grow_table(self, budget: Budget, recent: int) -> None:
        """A large table is slower to reach, so only one question's `recent` entries can grow it."""
        is_small = len(self.table) < SMALL_TABLE
        if self.cursor.stored > len(self.table) // 2 and (is_small or recent > len(self.table)):
            most = min(TABLE_SHARE * budget.megabytes * 1e6 // sizeof(self.table._type_), 2**31)
            if budget.seconds is not None:  # Growing can't be paused, so it must fit the time.
                most = min(most, SLOTS_A_SECOND * budget.seconds)
            slots = int(min(max(4 * len(self.table), 2 * recent), most)) & ~1
            if slots >= 1.5 * len(self.table):
                old, self.table = self.table, array(self.table._type_, slots)
                self.rehash(self.rules.context, old, self.table)


def _home(table: Array, key: Row) -> int:
    return 2 * slot_of(key, len(table) >> 1)


def _find(table: Array, key: Row) -> int:
    home = _home(table, key)
    if table[home].cost and same(table[home].key, key):
        return home
    return home + 1 if table[home + 1].cost and same(table[home + 1].key, key) else -1


def _insert(table: Array, key: Row, cost: int) -> int:
    slot = _home(table, key)
    if table[slot].cost > cost:
        slot += 1
    elif table[slot].cost:
        table[slot + 1] = table[slot]
    table[slot].key = key
    return slot


def _rehash(old: Array, table: Array) -> int:
    for entry in old:
        if entry.cost:
            table[_insert(table, entry.key, entry.cost)] = entry
    return DONE


def _repeats(positions: Array, frames: Array, slots: Array, depth: int) -> int:
    """Does a key come twice on the line?"""
    for level in range(depth + 1):
        key = positions[frames[level].node].key
        slot = slot_of(key, len(slots))
        while slots[slot]:
            if same(positions[slots[slot] - 1].key, key):
                return 1
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = frames[level].node + 1
    return 0


def _negated(score: Score) -> Score:
    return -score[0], -score[1]


def _refutation(need: Score) -> Score:
    """What the other seat must reach to keep this one from `need`."""
    return -need[0], 1 - need[1]


def _known(child: Position, table: Array, seat: int, need: Score, top: Score) -> Score:
    """The child's score for `seat`, if that decides whether it reaches `need`; else UNKNOWN."""
    if child.turn == OVER:
        if len(child.payoffs) == 2 and abs(child.payoffs[0] + child.payoffs[1]) > 1e-9:
            raise ValueError
        return child.payoffs[seat], 0
    wanted = need if child.turn == seat else _refutation(need)
    low, high = _negated(top), top
    if low < wanted <= high:
        slot = _find(table, child.key)
        if slot < 0:
            return UNKNOWN
        low, high = table[slot].get()
        if low < wanted <= high:
            return UNKNOWN
    score = low if low >= wanted else high
    return score if child.turn == seat else _negated(score)


def _record(
    table: Array, key: Row, best: Score, need: Score, top: Score, cost: int, cursor: Cursor
) -> Score:
    """Store the bound that the children gave. Returns the tightest that is now known."""
    score = (best[0], best[1] - 1 if best > ZERO else best[1] + 1 if best < ZERO else 0)
    low, high = _negated(top), top
    slot = _find(table, key)
    if slot < 0:
        slot = _insert(table, key, cost)
        cursor.stored += 1
    else:
        low, high = table[slot].get()
        cost = max(cost, table[slot].cost)
    low, high = (max(low, score), high) if best >= need else (low, min(high, score))
    table[slot].set(low, high, cost)
    return low if best >= need else high


def _search(
    expand: Rule, positions: Array, frames: Array, table: Array, cursor: Cursor, until: int
) -> int:
    top = max(ZERO, (cursor.top, -1))  # Play goes on, so even the greatest payoff is a ply away.
    depth = cursor.depth
    while True:
        frame = frames[depth]
        node, child = positions[frame.node], frame.next
        need, best = (frame.need_payoff, frame.need_tie), (frame.best_payoff, frame.best_tie)
        seat, last = node.turn, frame.end
        if not child:  # A new position: make its children, and see if one already settles it.
            cursor.depth = depth
            if cursor.clock >= until or should_pause(STEP):
                return PAUSED
            child, last = last, last + expand(node, positions, last)
            if last > len(positions) or depth + 2 >= len(frames):
                return FULL
            frame.end = last
            cursor.clock += 1 + (last - child) // WIDE
            for each in range(child, last):
                if positions[each].turn == CHANCE:
                    return UNSUITED
                prefetch(table, _home(table, positions[each].key))
            for each in range(child, last):
                score = _known(positions[each], table, seat, need, top)
                if score >= need:
                    best = score
                    break
        while child < last and best < need:
            score = _known(positions[child], table, seat, need, top)
            if score == UNKNOWN:
                break
            best = max(best, score)
            child += 1

        if child < last and best < need:
            frame.next, (frame.best_payoff, frame.best_tie) = child + 1, best
            goal = need if positions[child].turn == seat else _refutation(need)
            depth += 1
            frames[depth].enter(child, last, goal, cursor.clock)
            continue

        cost = ((cursor.clock - frame.began) & 0xFFFFFFFF | 1).bit_length()
        score = _record(table, node.key, best, need, top, cost, cursor)
        if depth == 0:
            cursor.payoff, cursor.tie = score
            return DONE
        depth -= 1
        frame = frames[depth]
        score = score if positions[frame.node].turn == seat else _negated(score)
        frame.best_payoff, frame.best_tie = max((frame.best_payoff, frame.best_tie), score)
