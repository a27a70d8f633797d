"""Alpha-beta with the narrowest window: can the seat to move reach a given score, or not?

A `Score` is packed into one int here, the payoff in the high bits and the tie-break in the low
ones. A score that is one ply further away is then one step nearer to zero.
"""

import math
import struct
from collections.abc import Iterator
from operator import length_hint
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game, has_own, moves_to_search
from turnkit._api.moves import stuck
from turnkit._api.search import Score
from turnkit._solve.algorithms.common import WIDE, zero_sum_payoffs
from turnkit._solve.algorithms.memory import MOVE_BYTES, Sizer

_TIE_BITS = 26
_ENTRY_BYTES = 170
_RANGE_ITERATOR = type(iter(range(0)))
_NO_MOVES: Iterator[Any] = iter(())


def pack(score: Score) -> int:
    payoff, tie = score
    rank = int.from_bytes(struct.pack(">d", abs(payoff)))  # a float's bits sort as it does
    return ((rank if payoff > 0 else -rank) << _TIE_BITS) + tie


_NOTHING = pack((-math.inf, 0))


def unpack(code: int) -> Score:
    rank = (code + (1 << _TIE_BITS - 1)) >> _TIE_BITS
    payoff: float = struct.unpack(">d", abs(rank).to_bytes(8))[0]
    return (payoff if rank >= 0 else -payoff, code - (rank << _TIE_BITS))


def greatest_payoff(game: Game[Any, Any]) -> float:
    return max(map(abs, game.payoff_range)) if game.payoff_range else math.inf


class Pruner:
    """Its tables hold lower and upper bounds by key, which stay true for good."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self.lows: dict[Any, int] = {}
        self.highs: dict[Any, int] = {}
        self.finals: dict[tuple[float, ...], list[int]] = {}
        self.moves = moves_to_search(game)
        self.key_of = game.key if game.seats == 2 and has_own(game, "key") else None
        # Play goes on, so even the greatest payoff is a ply away. This cuts off slow lines.
        self.top = max(0, pack((greatest_payoff(game), -1)))
        self.key_sizer, self.state_sizer = Sizer(), Sizer()

    def final(self, outcome: Any) -> list[int]:
        """Each seat's score at the end of play."""
        payoffs = zero_sum_payoffs(self.game, outcome)
        return self.finals.setdefault(payoffs, [pack((payoff, 0)) for payoff in payoffs])

    def bound(self, state: Any, goal: Score, budget: Budget) -> Score | None:
        """A lower bound if it reaches `goal`, else an upper one. None at chance or at a cycle."""
        need, key = pack(goal), self.key_of(state) if self.key_of else state
        if self.game.turn(state) == CHANCE:
            return None
        if (low := self.lows.get(key, -self.top)) >= need:
            return unpack(low)
        if (high := self.highs.get(key, self.top)) < need:
            return unpack(high)
        score = self._search(state, key, need, _Meter(self, budget))
        return None if score is None else unpack(score)

    def _search(self, state: Any, key: Any, need: int, meter: "_Meter") -> int | None:
        """Depth first, on stacks of its own, because a game may be a million plies deep.

        `need` and `best` are scores of children, as `seat` sees them. Everything is a local
        variable, and the stacks are flat, since this loop is where plain search spends its time.
        """
        apply, outcome, turn = self.game.apply, self.game.outcome, self.game.turn
        moves, key_of, lows, highs = self.moves, self.key_of, self.lows, self.highs
        finals, top, bottom = self.finals, self.top, -self.top
        keys: list[Any] = []
        stack: list[Any] = []
        seat, best, todo = turn(state), _NOTHING, iter(moves(state))
        need += 1 if need > 0 else -1
        countdown = meter.begin(todo)
        while True:
            for move in todo:
                child = apply(state, move)
                if (payoffs := outcome(child)) is not None:
                    score = (finals.get(tuple(payoffs)) or self.final(payoffs))[seat]
                elif (mover := turn(child)) == CHANCE:
                    return meter.end(countdown, None)
                else:
                    child_key = key_of(child) if key_of else child
                    wanted = need if mover == seat else 1 - need  # what would spoil it for `seat`
                    score = lows.get(child_key, bottom)
                    if score < wanted and (score := highs.get(child_key, top)) >= wanted:
                        keys.append(key)  # The tables can't tell, so search the child.
                        stack += (state, seat, todo, best)
                        best, todo = _NOTHING, iter(moves(child))
                        countdown -= 1
                        if not countdown:
                            countdown = meter.report((state, child), keys, child_key, todo)
                        if len(keys) == meter.next_depth and meter.has_cycle(keys):
                            return meter.end(countdown, None)
                        state, key, seat = child, child_key, mover
                        need = wanted + 1 if wanted > 0 else wanted - 1
                        break
                    if mover != seat:
                        score = -score
                if score > best:
                    best = score
                    if best >= need:
                        todo = _NO_MOVES
                        break
            else:  # This position is decided: store its bound and return to its parent.
                if best is _NOTHING:
                    raise stuck(self.game, state)
                score = best - 1 if best > 0 else best + 1 if best else 0
                (lows if best >= need else highs)[key] = score
                if not keys:
                    return meter.end(countdown, score)
                need, mover, key = need - 1 if need > 0 else need + 1, seat, keys.pop()
                best, todo, seat, state = stack.pop(), stack.pop(), stack.pop(), stack.pop()
                if mover != seat:
                    need, score = 1 - need, -score
                if score > best:
                    best = score
                    if best >= need:
                        todo = _NO_MOVES


class _Meter:
    """What one search does only now and then: report to the budget, and look for a cycle."""

    def __init__(self, pruner: Pruner, budget: Budget) -> None:
        self.pruner, self.budget = pruner, budget
        self.batch = self.weight = self.widest = 0
        self.next_depth = 32

    def begin(self, todo: Iterator[Any]) -> int:
        """The size of the next batch. The number of moves here stands for all of its positions'."""
        self.weight = 1 + length_hint(todo) // WIDE
        self.batch = max(1, self.pruner.key_sizer.batch(self.budget) // self.weight)
        return self.batch

    def report(self, step: tuple[Any, Any], keys: list[Any], key: Any, todo: Iterator[Any]) -> int:
        pruner, (parent, child) = self.pruner, step
        self.budget.spend(self.batch * self.weight)
        if type(todo) is not _RANGE_ITERATOR:
            self.widest = max(self.widest, length_hint(todo))
        entry = _ENTRY_BYTES + pruner.key_sizer.measure(key, keys[-1])
        state = pruner.state_sizer.measure(child, parent) if pruner.key_of else 0
        level = entry + state + self.widest * MOVE_BYTES
        self.budget.hold((len(pruner.lows) + len(pruner.highs)) * entry + len(keys) * level)
        return self.begin(todo)

    def has_cycle(self, keys: list[Any]) -> bool:
        """A search that goes round a cycle gets ever deeper, so it needn't be asked often."""
        self.next_depth *= 2
        return len(set(keys)) < len(keys)

    def end(self, countdown: int, score: int | None) -> int | None:
        self.budget.spend((self.batch - countdown) * self.weight)
        return score
