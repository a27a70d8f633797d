"""Minimax with alpha-beta pruning, to a fixed depth.

Every value is the payoff of one seat, `me`. That seat takes the highest value, all others the
lowest, and chance the average. So nothing here assumes that there are two seats taking turns.

The best move of a shallower search is tried first, and only a better one replaces it. With
iterative deepening, that also picks the quickest win and the slowest loss.
"""

import math
from typing import Any

from turnkit import CHANCE, Answer, Budget, Game
from turnkit.toolkit import bounds, stuck
from turnkit_minimax.scale import Scale

MAX_TABLE = 1_000_000


class AlphaBeta:
    def __init__(self, game: Game[Any, Any], me: int) -> None:
        self.game, self.me = game, me
        self.budget = Budget()
        # The transposition table: bounds by state and depth, and whether an estimate is in them.
        self.table: dict[tuple[Any, int], tuple[float, float, bool]] = {}
        self.best_moves: dict[Any, Any] = {}
        self.least, self.most = bounds(game)
        self.scale = self.next_scale = Scale(self.least, self.most)
        self.estimates = 0  # how many were used
        self.is_zero_sum = True  # Has every result been, between at most two seats?

    def best(self, state: Any, depth: int, budget: Budget) -> Answer:
        """`me`'s value, and the mover's best move. Raises `LimitReached` if the budget ends."""
        self.budget = budget
        while True:
            self.scale, self.estimates = self.next_scale, 0
            self.table.clear()
            value = self.value(state, depth, -math.inf, math.inf)
            if self.next_scale == self.scale or not self.estimates:
                break
        is_proven = self.is_zero_sum and (not self.estimates or value <= self.least)
        exact = value >= self.most or is_proven
        move, ends = self.best_moves.get(state), (self.scale.floor, self.scale.ceiling)
        return Answer(float(f"{value:.15g}") + 0.0, move=move, exact=exact, estimate_range=ends)

    def value(self, state: Any, depth: int, alpha: float, beta: float) -> float:
        """The state's value if that lies between `alpha` and `beta`; else a bound beyond them."""
        game = self.game
        self.budget.spend(1)
        if (payoffs := game.outcome(state)) is not None:
            self.is_zero_sum &= len(payoffs) == 1 or (len(payoffs) == 2 and sum(payoffs) == 0)
            self.next_scale = self.next_scale.after(payoffs, self.me)
            return payoffs[self.me]
        if depth == 0:
            self.estimates += 1
            return self.scale.fit(game.evaluate(state, self.me))

        low, high, is_estimate = self.table.get((state, depth), (-math.inf, math.inf, False))
        if low >= beta or high <= alpha or low == high:
            self.estimates += is_estimate
            return low if low >= beta else high

        before = self.estimates
        if len(self.table) + len(self.best_moves) > MAX_TABLE:
            self.table.clear()
            self.best_moves = {state: self.best_moves.get(state)}
        if game.turn(state) == CHANCE:
            alpha, beta = -math.inf, math.inf
            value = sum(
                probability * self.value(game.apply(state, move), depth - 1, alpha, beta)
                for move, probability in game.chances(state)
                if probability > 0
            )
        else:
            value = self.choose(state, depth, alpha, beta)
        low = value if value > alpha else -math.inf
        high = value if value < beta else math.inf
        self.table[state, depth] = (low, high, self.estimates > before)
        return value

    def choose(self, state: Any, depth: int, alpha: float, beta: float) -> float:
        """The value where a seat moves."""
        mine = self.game.turn(state) == self.me
        favourite = self.best_moves.get(state)
        moves = sorted(self.game.moves(state), key=lambda move: move != favourite)
        if not moves:
            raise stuck(self.game, state)
        best, best_move = -math.inf if mine else math.inf, moves[0]
        self.budget.spend(len(moves) // 16)  # Listing very many moves is work too.
        for move in moves:
            value = self.value(self.game.apply(state, move), depth - 1, alpha, beta)
            if value > best if mine else value < best:
                best, best_move = value, move
            alpha, beta = (max(alpha, best), beta) if mine else (alpha, min(beta, best))
            if alpha >= beta:
                break  # The other side has something better earlier, and won't come here.
        self.best_moves[state] = best_move
        return best
