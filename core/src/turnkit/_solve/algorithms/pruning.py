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
from turnkit._api.game import CHANCE, Game
from turnkit._api.moves import stuck
from turnkit._api.search import Score
from turnkit._solve.algorithms.common import BATCH, MOVE_BYTES, WIDE, footprint, zero_sum_payoffs

_TIE_BITS = 26
_ENTRY_BYTES = 170
_RANGE_ITERATOR = type(iter(range(0)))
_NO_MOVES: Iterator[Any] = iter(())


def pack(score: Score) -> int:
    payoff, tie = score
    rank = int.from_bytes(struct.pack(">d", abs(payoff)))  # a float's bits sort as it does
    return ((rank if payoff > 0 else -rank) << _TIE_BITS) + tie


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

    def final(self, outcome: Any) -> list[int]:
        """Each seat's score at the end of play."""
        payoffs = zero_sum_payoffs(self.game, outcome)
        return self.finals.setdefault(payoffs, [pack((payoff, 0)) for payoff in payoffs])

    def bound(self, state: Any, goal: Score, budget: Budget) -> Score | None:
        game, lows, highs, finals = self.game, self.lows, self.highs, self.finals
        apply, outcome, turn = game.apply, game.outcome, game.turn
        moves = getattr(game, "promising_moves", game.moves)
        key_of = game.key if game.seats == 2 and type(game).key is not Game.key else None
        nothing = pack((-math.inf, 0))
        # Play goes on, so even the greatest payoff is a ply away. This cuts off slow lines.
        top = max(0, pack((greatest_payoff(game), -1)))
        bottom = -top

        seat, need = turn(state), pack(goal)
        if seat == CHANCE:
            return None
        key = key_of(state) if key_of else state
        if (score := lows.get(key, bottom)) >= need or (score := highs.get(key, top)) < need:
            return unpack(score)

        # `need` and `best` are scores of children, as `seat` sees them; a child that the other
        # seat moves in spoils them by reaching `spoiler`. The stack is flat, five items a level,
        # because a game may be a million plies deep.
        need += 1 if need > 0 else -1
        best, todo = nothing, iter(moves(state))
        stack: list[Any] = []
        depth, check_at, widest = 0, 32, 0
        weight = 1 + length_hint(todo) // WIDE  # sampled once a batch, to keep the loop short
        batch = countdown = max(1, budget.batch(BATCH) // weight)
        while True:
            spoiler = 1 - need
            for move in todo:
                child = apply(state, move)
                payoffs = outcome(child)
                if payoffs is not None:
                    score = (finals.get(tuple(payoffs)) or self.final(payoffs))[seat]
                else:
                    mover = turn(child)
                    if mover == CHANCE:
                        budget.spend((batch - countdown) * weight)
                        return None
                    child_key = key_of(child) if key_of else child
                    wanted = need if mover == seat else spoiler
                    score = lows.get(child_key, bottom)
                    if score < wanted and (score := highs.get(child_key, top)) >= wanted:
                        # The tables can't tell, so search the child.
                        stack += (state, key, seat, todo, best)
                        state, key, seat = child, child_key, mover
                        best, todo = nothing, iter(moves(child))
                        need = wanted + 1 if wanted > 0 else wanted - 1
                        depth += 1
                        countdown -= 1
                        if not countdown:
                            budget.spend(batch * weight)
                            weight = 1 + length_hint(todo) // WIDE
                            if type(todo) is not _RANGE_ITERATOR:
                                widest = max(widest, length_hint(todo))
                            held = len(lows) + len(highs) + depth
                            listed = depth * widest * MOVE_BYTES
                            budget.hold(held * (_ENTRY_BYTES + footprint(state)) + listed)
                            batch = countdown = max(1, budget.batch(BATCH) // weight)
                        if depth == check_at:  # A search that circles goes ever deeper.
                            if len(set(stack[1::5])) < depth:
                                budget.spend((batch - countdown) * weight)
                                return None
                            check_at *= 2
                        break
                    if mover != seat:
                        score = -score
                if score > best:
                    best = score
                    if best >= need:
                        todo = _NO_MOVES
                        break
            else:  # This position is decided: store its bound and return to its parent.
                if best is nothing:
                    raise stuck(game, state)
                score = best - 1 if best > 0 else best + 1 if best else 0
                (lows if best >= need else highs)[key] = score
                if not depth:
                    budget.spend((batch - countdown) * weight)
                    return unpack(score)
                need, mover = need - 1 if need > 0 else need + 1, seat
                state, key, seat, todo, best = stack[-5:]
                del stack[-5:]
                depth -= 1
                if mover != seat:
                    need, score = 1 - need, -score
                if score > best:
                    best = score
                    if best >= need:
                        todo = _NO_MOVES
