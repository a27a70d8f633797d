"""Alpha-beta to a fixed depth, with one seat against all others and averages at chance.

It values positions exactly as the plain minimax player does. An entry in the transposition table
holds a state's best move, which orders later searches, and bounds for the very same depth.
"""

import ctypes
import math
from collections.abc import Callable
from ctypes import c_bool, c_double, c_int32, c_int64, sizeof
from typing import Any, NamedTuple

from turnkit import CHANCE, Answer, Budget
from turnkit.toolkit import bounds
from turnkit_fast.building import kernel
from turnkit_fast.compiler.library.primitives import should_pause
from turnkit_fast.compiler.runtime import array, grown
from turnkit_fast.kernels import BATCH, DONE, FULL, PAUSED, STEP, WIDE, Rule
from turnkit_fast.positions import OVER, Array, Position, Row, extended, same, slot_of
from turnkit_fast.rules import CompiledRules

TABLE_SLOTS, TABLE_BYTES = 1 << 19, 50_000_000


class Entry(ctypes.Structure):
    _fields_ = (
        ("low", c_double),
        ("high", c_double),
        ("best_move", c_int32),
        ("depth", ctypes.c_int16),
        ("is_estimate", c_bool),
    )
    state: Row


class Frame(ctypes.Structure):
    _fields_ = (
        *((name, c_double) for name in ("alpha", "beta", "first_alpha", "first_beta", "best")),
        *((name, c_int64) for name in ("node", "first", "count", "first_move", "best_move")),
        ("tried", c_int64),  # -1 before the children are made.
        ("estimates_before", c_int64),
    )

    def enter(self, node: int, first: int, alpha: float, beta: float) -> None:
        self.node, self.first, self.tried, self.alpha, self.beta = node, first, -1, alpha, beta

    def move(self) -> int:
        """Which move is being tried: the table's best first, then the others in their order."""
        if self.tried == 0:
            return int(self.first_move)
        return self.tried - 1 if self.tried <= self.first_move else self.tried


class Cursor(ctypes.Structure):
    _fields_ = (
        *((name, c_int64) for name in ("me", "horizon", "level", "clock", "estimates")),
        # Estimates are kept between the best loss and the worst win: so far, and from now on.
        *((name, c_double) for name in ("floor", "ceiling", "next_floor", "next_ceiling")),
        ("is_zero_sum", c_bool),  # Has every result been, between at most two seats?
    )


class Tables(NamedTuple):
    positions: Array
    frames: Array
    table: Array
    cursor: Cursor


class AlphaBeta:
    def __init__(self, rules: CompiledRules, seat: int) -> None:
        self.rules, self.entries = rules, (rules.routine("children"), rules.routine("estimate"))
        self.least, self.most = bounds(rules.game)
        self.latest: tuple[Any, int] | None = None
        entry = extended(Entry, state=type(rules.Position().state))
        table = array(entry, min(TABLE_SLOTS, TABLE_BYTES // sizeof(entry)))
        # Any search touches all of its pages at once, which a short first move has no time for.
        ctypes.memset(table, 0, sizeof(table))
        cursor = Cursor(me=seat, floor=self.least, ceiling=self.most, is_zero_sum=True)
        cursor.next_floor, cursor.next_ceiling = self.least, self.most
        self.tables = Tables(array(rules.Position, 256), array(Frame, 1), table, cursor)
        self.search = kernel(_search, *self.entries, self.tables, 0)
        self.forget = kernel(_forget_estimates, table)

    def best(self, state: Any, depth: int, before: int, budget: Budget) -> Answer:
        """The quickest win comes from deepening, so this deepens if its caller doesn't."""
        cursor = self.tables.cursor
        for each in range(depth if self.latest == (state, depth - 1) else 1, depth + 1):
            while True:
                scale = cursor.next_floor, cursor.next_ceiling
                if scale != (cursor.floor, cursor.ceiling):
                    cursor.floor, cursor.ceiling = scale
                    self.forget(self.rules.context, self.tables.table)
                answer = self._search_once(state, each, budget)
                if scale == (cursor.next_floor, cursor.next_ceiling) or not cursor.estimates:
                    break
        self.latest = state, depth
        return answer

    def _search_once(self, state: Any, depth: int, budget: Budget) -> Answer:
        tables = self.tables = self.tables._replace(frames=array(Frame, depth + 1))
        cursor, root = tables.cursor, tables.frames[0]
        tables.positions[0] = self.rules.position(state)
        root.enter(0, 1, -math.inf, math.inf)
        cursor.horizon, cursor.level, cursor.clock, cursor.estimates = depth, 0, 0, 0
        status = PAUSED
        while status != DONE:
            before = cursor.clock
            status = self.search(
                self.rules.context, *self.entries, tables, before + budget.batch(BATCH)
            )
            budget.spend(cursor.clock - before)
            if status == FULL:
                budget.hold(3 * sizeof(tables.positions))
                positions = grown(tables.positions, 2 * len(tables.positions))
                tables = self.tables = tables._replace(positions=positions)
        is_proven = cursor.is_zero_sum and (not cursor.estimates or root.best <= self.least)
        move, child = None, tables.positions[1 + root.best_move]
        if tables.positions[0].turn != CHANCE:
            move = self.rules.move_to(state, child, root.best_move)
        value, is_exact = float(f"{root.best:.15g}") + 0.0, root.best >= self.most or is_proven
        return Answer(value, None, move, is_exact, estimate_range=(cursor.floor, cursor.ceiling))


def _search(expand: Rule, estimate: Callable[..., float], tables: Tables, until: int) -> int:
    positions, frames, table, cursor = tables
    while cursor.clock < until and not should_pause(STEP):
        frame, depth = frames[cursor.level], cursor.horizon - cursor.level
        position = positions[frame.node]
        if position.turn == OVER or depth == 0:
            value = _leaf(estimate, position, cursor)
        elif frame.tried < 0:
            entry = table[slot_of(position.state, len(table))]
            is_known = entry.depth > 0 and same(entry.state, position.state)
            is_enough = (
                entry.low >= frame.beta or entry.high <= frame.alpha or entry.low == entry.high
            )
            if not (is_known and is_enough and entry.depth == depth and cursor.level):
                frame.count = expand(position, positions, frame.first)
                if frame.first + frame.count > len(positions):
                    return FULL
                _begin(frame, position, entry.best_move if is_known else 0, cursor)
                continue
            cursor.clock += 1
            cursor.estimates += entry.is_estimate
            value = entry.low if entry.low >= frame.beta else entry.high
        elif frame.tried < frame.count and frame.alpha < frame.beta:
            cursor.level += 1
            child = frame.first + frame.move()
            frames[cursor.level].enter(child, frame.first + frame.count, frame.alpha, frame.beta)
            continue
        else:
            value = frame.best
            entry = table[slot_of(position.state, len(table))]
            entry.state, entry.depth, entry.best_move = position.state, depth, frame.best_move
            entry.is_estimate = cursor.estimates > frame.estimates_before
            entry.low = value if value > frame.first_alpha else -math.inf
            entry.high = value if value < frame.first_beta else math.inf

        if cursor.level == 0:
            return DONE
        cursor.level -= 1
        frame = frames[cursor.level]
        _back_up(frame, positions[frame.node].turn, position, value, cursor.me)
    return PAUSED


def _leaf(estimate: Callable[..., float], position: Position, cursor: Cursor) -> float:
    cursor.clock += 1
    payoffs = position.payoffs
    if position.turn != OVER:
        cursor.estimates += 1
        width = cursor.ceiling - cursor.floor
        value = _below(estimate(position, cursor.me), cursor.ceiling, width)
        return -_below(-value, -cursor.floor, width)
    cursor.is_zero_sum &= len(payoffs) == 1 or (len(payoffs) == 2 and payoffs[0] == -payoffs[1])
    mine: float = payoffs[cursor.me]
    if len(payoffs) > 1 and cursor.next_floor < mine < cursor.next_ceiling:
        rival = -math.inf
        for seat in range(len(payoffs)):
            rival = rival if seat == cursor.me else max(rival, payoffs[seat])
        cursor.next_floor = mine if mine < rival else cursor.next_floor
        cursor.next_ceiling = mine if mine > rival else cursor.next_ceiling
    return mine


def _below(value: float, limit: float, width: float) -> float:
    """A value near the limit or beyond it goes into the last hundredth, and keeps its order."""
    margin = (width if width < math.inf else abs(limit) or 1.0) / 100
    if limit == math.inf or not margin or value <= limit - margin:
        return min(value, limit, 1e300)
    return limit - margin / (1 + math.log(1 + min((value - limit) / margin + 1, 1e300)))


def _forget_estimates(table: Array) -> int:
    for entry in table:
        if entry.is_estimate:
            entry.low, entry.high = -math.inf, math.inf
    return DONE


def _begin(frame: Frame, position: Position, first_move: int, cursor: Cursor) -> None:
    cursor.clock += 1 + frame.count // WIDE
    if position.turn == CHANCE:
        frame.alpha, frame.beta, frame.best = -math.inf, math.inf, 0.0
    else:
        frame.best = -math.inf if position.turn == cursor.me else math.inf
    frame.first_alpha, frame.first_beta = frame.alpha, frame.beta
    frame.first_move, frame.best_move, frame.tried = first_move, 0, 0
    frame.estimates_before = cursor.estimates


def _back_up(frame: Frame, turn: int, child: Position, value: float, me: int) -> None:
    if turn == CHANCE:
        frame.best += child.probability * value
    elif turn == me and value > frame.best:
        frame.best, frame.best_move, frame.alpha = value, frame.move(), max(frame.alpha, value)
    elif turn != me and value < frame.best:
        frame.best, frame.best_move, frame.beta = value, frame.move(), min(frame.beta, value)
    frame.tried += 1
