"""The null-window alpha-beta search of MTD, the "memory-enhanced test driver".

One search answers one question: does the seat to move reach this score? Core's solver asks such
questions until the bounds meet, and the transposition table keeps what earlier answers proved.
"""

import ctypes
import math
from ctypes import c_double, c_int32, c_int64, sizeof
from typing import Any, NamedTuple

from turnkit import CHANCE, Budget, LimitReached
from turnkit_fast import entries
from turnkit_fast.building import kernel
from turnkit_fast.compiler.library.primitives import prefetch, should_pause
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import (
    BATCH,
    DONE,
    FULL,
    PAUSED,
    STEP,
    UNSUITED,
    WIDE,
    ZERO_SUM_TOLERANCE,
    Rule,
    bounds_table,
    scores,
)
from turnkit_fast.kernels.scores import DRAW, UNKNOWN, Score, negated
from turnkit_fast.positions import OVER, Array, Position, Row, extended, same, slot_of
from turnkit_fast.rules import CompiledRules

MAX_DEPTH = 2**22
TABLE_SHARE = 0.5
"""The table's share of the memory limit. While it grows, the old one takes a quarter more."""
SMALL_TABLE = 2**17
MAX_SLOTS = 2**31
SLOTS_A_SECOND = 4_000_000
"""How large a new table may be, for each second of a time limit."""
_NOT_EXPANDED = 0


class Frame(ctypes.Structure):
    """One position on the line that is being searched. `need` and `best` are children's scores."""

    _fields_ = (
        ("need_payoff", c_double),
        ("best_payoff", c_double),
        ("need_distance", c_int32),
        ("best_distance", c_int32),
        ("node", c_int32),  # The position's index in `positions`.
        ("next", c_int32),  # The index of the next child to try, or _NOT_EXPANDED.
        ("end", c_int32),  # The first free index, which comes just after the children.
        ("searched_before", c_int32),  # The cursor's `searched` on entering.
    )

    def enter(self, node: int, end: int, goal: Score, searched: int) -> None:
        """Begin to ask whether the position at index `node` reaches `goal`."""
        self.node = node
        self.next = _NOT_EXPANDED
        self.end = end
        self.searched_before = searched
        self.need_payoff, self.need_distance = scores.one_ply_later(goal)
        self.best_payoff, self.best_distance = UNKNOWN


class Cursor(ctypes.Structure):
    """Where the search stands, and its result."""

    _fields_ = (
        ("depth", c_int64),
        ("searched", c_int64),  # How many positions were searched, over all questions.
        ("stored", c_int64),  # How many entries were put in the table.
        ("greatest_payoff", c_double),
        ("result_payoff", c_double),
        ("result_distance", c_int64),
    )


class Tables(NamedTuple):
    """All that the kernel works on."""

    positions: Array
    frames: Array
    table: Array
    cursor: Cursor


class MemoryTest:
    """The driver of the null-window search."""

    def __init__(self, rules: CompiledRules) -> None:
        self.rules = rules
        self.expand = rules.routine(entries.PROMISING_CHILDREN)
        entry = extended(bounds_table.Bounds, key=type(rules.Position().key))
        table = array(entry, 4096)
        cursor = Cursor(greatest_payoff=max(map(abs, rules.game.payoff_range or [math.inf])))
        self.tables = Tables(array(rules.Position, 1024), array(Frame, 64), table, cursor)
        self.search = kernel(_search, self.expand, self.tables, 0)
        self.rehash = kernel(bounds_table.rehash, table, table)
        self.find_repetition = kernel(_find_repetition, self.tables, array(c_int32, 1))

    def bound(self, state: Any, goal: Score, budget: Budget) -> Score | None:
        """Return a bound on the mover's score: a lower one if it is `>= goal`, else an upper one.

        Returns None if the search meets chance, or a line that comes back to a position.
        """
        root = self.rules.position(state)
        if root.turn == CHANCE:
            return None
        cursor = self.tables.cursor
        self.tables.positions[0] = root
        self.tables.frames[0].enter(node=0, end=1, goal=goal, searched=cursor.searched)
        cursor.depth = 0
        stored_before = cursor.stored
        while True:
            before = cursor.searched
            until = before + budget.batch(BATCH)
            status = self.search(self.rules.context, self.expand, self.tables, until)
            budget.spend(cursor.searched - before)
            self._grow_table(budget, recent=cursor.stored - stored_before)
            if status == DONE:
                payoff = cursor.result_payoff + 0.0  # Adding 0.0 turns -0.0 into 0.0.
                return payoff, cursor.result_distance
            if status == UNSUITED:
                return None
            if status == FULL and not self._lengthen_line(budget):
                return None

    def _lengthen_line(self, budget: Budget) -> bool:
        """Make room for a longer line. Returns False if the line has come back to a position."""
        positions, frames, _, cursor = self.tables
        held = sum(map(sizeof, self.tables))
        if cursor.depth + 2 < len(frames):
            budget.hold(held + 2 * sizeof(positions))
            self.tables = self.tables._replace(positions=grown(positions, 2 * len(positions)))
            return True
        if cursor.depth + 2 >= MAX_DEPTH:
            raise LimitReached(f"The limit of {MAX_DEPTH:,} plies in one line was reached.")
        slots = array(c_int32, 2 * len(frames))
        if self.find_repetition(self.rules.context, self.tables, slots) == UNSUITED:
            return False
        budget.hold(held + 2 * sizeof(frames))
        self.tables = self.tables._replace(frames=grown(frames, 2 * len(frames)))
        return True

    def _grow_table(self, budget: Budget, recent: int) -> None:
        """Replace a crowded table by a larger one, as far as the budget allows.

        A large table is slower to reach, so it grows only if the `recent` entries, which are those
        of the current question, would fill it by themselves.
        """
        old = self.tables.table
        if self.tables.cursor.stored <= len(old) // 2:
            return
        if len(old) >= SMALL_TABLE and recent <= len(old):
            return
        limit = min(TABLE_SHARE * budget.megabytes * 1e6 // sizeof(old._type_), MAX_SLOTS)
        if budget.seconds is not None:  # Growing can't be paused, so it must fit the time.
            limit = min(limit, SLOTS_A_SECOND * budget.seconds)
        wanted = max(4 * len(old), 2 * recent)
        pairs_of_slots = int(min(wanted, limit)) // 2
        if 2 * pairs_of_slots >= 1.5 * len(old):
            self.tables = self.tables._replace(table=array(old._type_, 2 * pairs_of_slots))
            self.rehash(self.rules.context, old, self.tables.table)


def _find_repetition(tables: Tables, slots: Array) -> int:
    """Return `UNSUITED` if a key comes twice on the line. `slots` is an empty hash table."""
    positions, frames, _, cursor = tables
    for depth in range(cursor.depth + 1):
        key = positions[frames[depth].node].key
        slot = slot_of(key, len(slots))
        while slots[slot]:
            if same(positions[slots[slot] - 1].key, key):
                return UNSUITED
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = frames[depth].node + 1  # 0 stands for an empty slot.
    return DONE


def _search(expand: Rule, tables: Tables, until: int) -> int:
    """Search depth first, until the root's question is answered or the kernel must return."""
    positions, frames, table, cursor = tables
    # Play goes on, so even the greatest payoff is a ply away.
    top = max(DRAW, (cursor.greatest_payoff, -1))
    depth = cursor.depth
    while True:
        frame = frames[depth]
        node = positions[frame.node]
        seat = node.turn
        need = (frame.need_payoff, frame.need_distance)
        best = (frame.best_payoff, frame.best_distance)
        child, end = frame.next, frame.end

        if child == _NOT_EXPANDED:
            cursor.depth = depth
            if cursor.searched >= until or should_pause(STEP):
                return PAUSED
            child = end
            end += expand(node, positions, child)
            if end > len(positions) or depth + 2 >= len(frames):
                return FULL
            frame.end = end
            cursor.searched += 1 + (end - child) // WIDE
            for each in range(child, end):
                if positions[each].turn == CHANCE:
                    return UNSUITED
                prefetch(table, bounds_table.first_slot(table, positions[each].key))
            # The enhanced transposition cutoff: a child that is known already may be good enough.
            for each in range(child, end):
                score = _known_score(positions[each], table, seat, need, top)
                if score >= need:
                    best = score
                    break

        # Pass over the children that need no search.
        while child < end and best < need:
            score = _known_score(positions[child], table, seat, need, top)
            if score == UNKNOWN:
                break
            best = max(best, score)
            child += 1

        if child < end and best < need:  # Go down into the next child.
            frame.next = child + 1
            frame.best_payoff, frame.best_distance = best
            goal = need if positions[child].turn == seat else scores.refutation(need)
            depth += 1
            frames[depth].enter(child, end, goal, cursor.searched)
            continue

        # This position's question is answered, so go back up with the bound.
        score = _record(tables, node.key, best, need, top, _cost_of(frame, cursor))
        if depth == 0:
            cursor.result_payoff, cursor.result_distance = score
            return DONE
        depth -= 1
        parent = frames[depth]
        if positions[parent.node].turn != seat:
            score = negated(score)
        best = max((parent.best_payoff, parent.best_distance), score)
        parent.best_payoff, parent.best_distance = best


def _known_score(child: Position, table: Array, seat: int, need: Score, top: Score) -> Score:
    """Return a bound on a child's score for `seat` that decides if it reaches `need`, or UNKNOWN.

    No unfinished position scores more than `top`.
    """
    if child.turn == OVER:
        payoffs = child.payoffs
        if len(payoffs) == 2 and abs(payoffs[0] + payoffs[1]) > ZERO_SUM_TOLERANCE:
            raise ValueError
        return payoffs[seat], 0
    wanted = need if child.turn == seat else scores.refutation(need)
    low, high = negated(top), top
    if low < wanted <= high:
        slot = bounds_table.find(table, child.key)
        if slot == bounds_table.ABSENT:
            return UNKNOWN
        low, high = table[slot].get()
        if low < wanted <= high:
            return UNKNOWN
    score = low if low >= wanted else high
    return score if child.turn == seat else negated(score)


def _cost_of(frame: Frame, cursor: Cursor) -> int:
    """Return the logarithm of the number of positions searched below a frame, and at least 1."""
    searched = (cursor.searched - frame.searched_before) & 0xFFFFFFFF  # The frame keeps 32 bits.
    return int((searched | 1).bit_length())


def _record(tables: Tables, key: Row, best: Score, need: Score, top: Score, cost: int) -> Score:
    """Store the bound that a position's children gave, and return the tightest that is known."""
    table = tables.table
    score = scores.one_ply_earlier(best)
    low, high = negated(top), top
    slot = bounds_table.find(table, key)
    if slot == bounds_table.ABSENT:
        slot = bounds_table.insert(table, key, cost)
        tables.cursor.stored += 1
    else:
        low, high = table[slot].get()
        cost = max(cost, table[slot].cost)
    if best >= need:
        low = max(low, score)
    else:
        high = min(high, score)
    table[slot].set(low, high, cost)
    return low if best >= need else high
