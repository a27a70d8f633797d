"""Alpha-beta search to a fixed depth, which values positions as the plain minimax player does.

One seat maximizes and all others minimize, which is called paranoid search. A chance position has
the average of its children, as in expectimax.
"""

import ctypes
import math
from collections.abc import Callable
from ctypes import c_bool, c_double, c_int16, c_int32, c_int64
from typing import NamedTuple

from turnkit import CHANCE
from turnkit_fast.compiler.library.primitives import should_pause
from turnkit_fast.kernels import DONE, FULL, PAUSED, STEP, WIDE, Rule
from turnkit_fast.positions import OVER, Array, Position, Row, same, slot_of

_NOT_EXPANDED = -1
_HUGE = 1e300
"""A finite stand-in for infinity."""
_MARGINS_IN_A_RANGE = 100


class Transposition(ctypes.Structure):
    """A slot of the transposition table.

    Its best move is tried first in any later search. Its bounds serve only the very same depth.
    """

    _fields_ = (
        ("low", c_double),
        ("high", c_double),
        ("best_move", c_int32),
        ("depth", c_int16),  # 0 in an empty slot.
        ("is_estimate", c_bool),  # Whether the bounds rest on `evaluate`.
    )
    state: Row

    def decides(self, alpha: float, beta: float) -> bool:
        """Return whether the bounds are exact, or lie outside the window from alpha to beta."""
        return bool(self.low >= beta or self.high <= alpha or self.low == self.high)


class Frame(ctypes.Structure):
    """One position on the line that is being searched."""

    _fields_ = (
        ("alpha", c_double),
        ("beta", c_double),
        ("first_alpha", c_double),  # The window before any child was searched.
        ("first_beta", c_double),
        ("best", c_double),  # The value so far.
        ("node", c_int64),  # The position's index in `positions`.
        ("first", c_int64),  # The index of its first child.
        ("count", c_int64),  # The number of its children.
        ("first_move", c_int64),  # The move to try first.
        ("best_move", c_int64),
        ("tried", c_int64),  # How many children are done, or _NOT_EXPANDED.
        ("estimates_before", c_int64),  # The cursor's `estimates` on expanding.
    )

    def enter(self, node: int, first: int, alpha: float, beta: float) -> None:
        """Begin to search the position at index `node`. Its children will lie from `first` on."""
        self.node = node
        self.first = first
        self.tried = _NOT_EXPANDED
        self.alpha = alpha
        self.beta = beta

    def move(self) -> int:
        """Return the move that is being tried: `first_move` first, then the others in order."""
        if self.tried == 0:
            return int(self.first_move)
        return self.tried - 1 if self.tried <= self.first_move else self.tried


class Cursor(ctypes.Structure):
    """Where the search stands, and what it has learned about the game's payoffs."""

    _fields_ = (
        ("me", c_int64),  # The seat that maximizes.
        ("horizon", c_int64),  # The depth of the whole search.
        ("level", c_int64),  # The index of the current frame.
        ("searched", c_int64),
        ("estimates", c_int64),  # How many values have rested on `evaluate`.
        # An estimate must lie between the best loss and the worst win, so that a sure win beats it.
        ("floor", c_double),
        ("ceiling", c_double),
        ("next_floor", c_double),  # The same, with the results that this search has found.
        ("next_ceiling", c_double),
        ("is_zero_sum", c_bool),  # Whether every result so far was, with at most two seats.
    )


class Tables(NamedTuple):
    """All that the kernel works on."""

    positions: Array
    frames: Array
    table: Array
    cursor: Cursor


def search(expand: Rule, estimate: Callable[..., float], tables: Tables, until: int) -> int:
    """Search depth first, until the root has its value or the kernel must return.

    Each turn of the loop expands a position, goes down to a child, or goes up with a value.
    """
    positions, frames, table, cursor = tables
    while cursor.searched < until and not should_pause(STEP):
        frame = frames[cursor.level]
        depth = cursor.horizon - cursor.level
        position = positions[frame.node]
        if position.turn == OVER or depth == 0:
            value = _value_of_leaf(estimate, position, cursor)
        elif frame.tried == _NOT_EXPANDED:
            entry = table[slot_of(position.state, len(table))]
            is_known = entry.depth > 0 and same(entry.state, position.state)
            is_decided = (
                is_known and entry.decides(frame.alpha, frame.beta) and entry.depth == depth
            )
            if not is_decided or cursor.level == 0:  # The root must also find its move.
                frame.count = expand(position, positions, frame.first)
                if frame.first + frame.count > len(positions):
                    return FULL
                _begin(frame, position, entry.best_move if is_known else 0, cursor)
                continue
            value = _value_from_table(entry, frame, cursor)
        elif frame.tried < frame.count and frame.alpha < frame.beta:
            cursor.level += 1
            child = frame.first + frame.move()
            frames[cursor.level].enter(child, frame.first + frame.count, frame.alpha, frame.beta)
            continue
        else:
            value = frame.best
            _store(table, position, depth, frame, cursor)

        if cursor.level == 0:
            return DONE
        cursor.level -= 1
        parent = frames[cursor.level]
        _back_up(parent, positions[parent.node].turn, position, value, cursor.me)
    return PAUSED


def _begin(frame: Frame, position: Position, first_move: int, cursor: Cursor) -> None:
    """Prepare the frame of a position whose children have just been made."""
    cursor.searched += 1 + frame.count // WIDE
    if position.turn == CHANCE:  # An average needs the exact value of every child.
        frame.alpha = -math.inf
        frame.beta = math.inf
        frame.best = 0.0
    else:
        frame.best = -math.inf if position.turn == cursor.me else math.inf
    frame.first_alpha = frame.alpha
    frame.first_beta = frame.beta
    frame.first_move = first_move
    frame.best_move = 0
    frame.tried = 0
    frame.estimates_before = cursor.estimates


def _back_up(frame: Frame, turn: int, child: Position, value: float, me: int) -> None:
    """Take a child's value into its parent's frame. `turn` is the parent's."""
    if turn == CHANCE:
        frame.best += child.probability * value
    elif turn == me and value > frame.best:
        frame.best = value
        frame.best_move = frame.move()
        frame.alpha = max(frame.alpha, value)
    elif turn != me and value < frame.best:
        frame.best = value
        frame.best_move = frame.move()
        frame.beta = min(frame.beta, value)
    frame.tried += 1


def _value_from_table(entry: Transposition, frame: Frame, cursor: Cursor) -> float:
    """Return the bound by which an entry decides a frame, and count the position as searched."""
    cursor.searched += 1
    if entry.is_estimate:
        cursor.estimates += 1
    return float(entry.low if entry.low >= frame.beta else entry.high)


def _store(table: Array, position: Position, depth: int, frame: Frame, cursor: Cursor) -> None:
    """Put a finished frame in the table. A value outside the first window is only a bound."""
    value = frame.best
    entry = table[slot_of(position.state, len(table))]
    entry.state = position.state
    entry.depth = depth
    entry.best_move = frame.best_move
    entry.is_estimate = cursor.estimates > frame.estimates_before
    entry.low = value if value > frame.first_alpha else -math.inf
    entry.high = value if value < frame.first_beta else math.inf


def forget_estimates(table: Array) -> int:
    """Erase all bounds that rest on estimates, since their range has changed. Best moves stay."""
    for entry in table:
        if entry.is_estimate:
            entry.low = -math.inf
            entry.high = math.inf
    return DONE


def _value_of_leaf(estimate: Callable[..., float], position: Position, cursor: Cursor) -> float:
    """Return the payoff of a finished position, or else an estimate between floor and ceiling."""
    cursor.searched += 1
    if position.turn == OVER:
        _learn_from_result(position.payoffs, cursor)
        return float(position.payoffs[cursor.me])
    cursor.estimates += 1
    width = cursor.ceiling - cursor.floor
    value = _kept_below(estimate(position, cursor.me), cursor.ceiling, width)
    return -_kept_below(-value, -cursor.floor, width)


def _learn_from_result(payoffs: Array, cursor: Cursor) -> None:
    """Note if a result is not zero-sum, or is a better loss or a worse win than any so far."""
    if len(payoffs) == 1:
        return
    if len(payoffs) > 2 or payoffs[0] != -payoffs[1]:
        cursor.is_zero_sum = False
    mine = payoffs[cursor.me]
    if cursor.next_floor < mine < cursor.next_ceiling:
        best_rival = -math.inf
        for seat in range(len(payoffs)):
            if seat != cursor.me:
                best_rival = max(best_rival, payoffs[seat])
        if mine < best_rival:
            cursor.next_floor = mine
        elif mine > best_rival:
            cursor.next_ceiling = mine


def _kept_below(value: float, limit: float, width: float) -> float:
    """Return a value that doesn't pass the limit of a range of this width.

    Values near the limit or beyond it are squeezed into a margin below it, and keep their order.
    """
    if width < math.inf:
        margin = width / _MARGINS_IN_A_RANGE
    else:
        margin = (abs(limit) or 1.0) / _MARGINS_IN_A_RANGE
    if limit == math.inf or not margin or value <= limit - margin:
        return min(value, limit, _HUGE)
    excess = min((value - limit) / margin + 1, _HUGE)  # In margins, from the margin's beginning.
    return limit - margin / (1 + math.log(1 + excess))
