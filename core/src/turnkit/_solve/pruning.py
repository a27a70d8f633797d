"""Alpha-beta with the narrowest window: can the seat to move reach a given score, or not?

A `Score` is packed into one int here, the payoff in the high bits and the tie-break in the low
ones. A score that is one ply further away is then one step nearer to zero.
"""

import math
import struct
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game
from turnkit._api.moves import stuck
from turnkit._api.search import Score
from turnkit._solve.common import BATCH, footprint, zero_sum_payoffs

_TIE_BITS = 26
_ENTRY_BYTES = 230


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
    """Its table holds a lower and an upper bound for each key, which stay true for good."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self.table: dict[Any, tuple[int, int]] = {}
        self.finals: dict[tuple[float, ...], list[int]] = {}
        # Play goes on, so even the greatest payoff is a ply away. This cuts off slow lines.
        top = max(0, pack((greatest_payoff(game), -1)))
        self.unknown = (-top, top)

    def final(self, outcome: Any) -> list[int]:
        """Each seat's score at the end of play."""
        payoffs = zero_sum_payoffs(self.game, outcome)
        return self.finals.setdefault(payoffs, [pack((payoff, 0)) for payoff in payoffs])

    def bound(self, state: Any, goal: Score, budget: Budget) -> Score | None:
        game, table, unknown, finals = self.game, self.table, self.unknown, self.finals
        apply, outcome, turn = game.apply, game.outcome, game.turn
        moves = getattr(game, "promising_moves", game.moves)
        key_of = game.key if game.seats == 2 and type(game).key is not Game.key else None
        nothing = pack((-math.inf, 0))

        seat, need = turn(state), pack(goal)
        if seat == CHANCE:
            return None
        key = key_of(state) if key_of else state
        low, high = table.get(key, unknown)
        if low >= need or high < need:
            return unpack(low if low >= need else high)

        # `need` and `best` are scores of children, as `seat` sees them. The stack is flat, five
        # items a level, because a game may be a million plies deep.
        need += 1 if need > 0 else -1
        best, todo = nothing, iter(moves(state))
        stack: list[Any] = []
        check_at = 5 * 32
        batch = countdown = budget.batch(BATCH)
        while True:
            for move in todo if best < need else ():
                child = apply(state, move)
                payoffs = outcome(child)
                if payoffs is not None:
                    score = (finals.get(tuple(payoffs)) or self.final(payoffs))[seat]
                else:
                    mover = turn(child)
                    if mover == CHANCE:
                        budget.spend(batch - countdown)
                        return None
                    child_key = key_of(child) if key_of else child
                    low, high = table.get(child_key, unknown)
                    wanted = need if mover == seat else 1 - need
                    if low < wanted <= high:  # The table can't tell: search the child.
                        stack += (state, key, seat, todo, best)
                        state, key, seat = child, child_key, mover
                        best, todo = nothing, iter(moves(child))
                        need = wanted + 1 if wanted > 0 else wanted - 1
                        countdown -= 1
                        if not countdown:
                            budget.spend(batch)
                            held = len(table) + len(stack) // 5
                            budget.hold(held * (_ENTRY_BYTES + footprint(state)))
                            batch = countdown = budget.batch(BATCH)
                        if len(stack) == check_at:  # A search that circles goes ever deeper.
                            if len(set(stack[1::5])) * 5 < check_at:
                                budget.spend(batch - countdown)
                                return None
                            check_at *= 2
                        break
                    score = low if low >= wanted else high
                    if mover != seat:
                        score = -score
                if score > best:
                    best = score
                    if best >= need:
                        break
            else:  # This position is decided: store its bound and return to its parent.
                if best is nothing:
                    raise stuck(game, state)
                score = best - 1 if best > 0 else best + 1 if best else 0
                low, high = table.get(key, unknown)
                table[key] = (score, high) if best >= need else (low, score)
                if not stack:
                    budget.spend(batch - countdown)
                    return unpack(score)
                need, mover = need - 1 if need > 0 else need + 1, seat
                state, key, seat, todo, best = stack[-5:]
                del stack[-5:]
                if mover != seat:
                    need, score = 1 - need, -score
                if score > best:
                    best = score
