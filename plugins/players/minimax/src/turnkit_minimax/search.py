"""Minimax with alpha-beta pruning, to a fixed depth.

Every value is the payoff of one seat, `me`. That seat takes the highest value, all others the
lowest, and chance the average. So nothing here assumes that there are two seats taking turns.
"""

import math
from typing import Any

from turnkit import CHANCE, Answer, Budget, Game

HASTE = 1e-10
"""A result counts for a little more per ply of depth left: win quickly, and lose slowly."""
DOUBT = 1e-6
"""An estimate stays this far inside the payoffs' range, so that it never passes for a result."""
MAX_TABLE = 1_000_000


class AlphaBeta:
    def __init__(self, game: Game[Any, Any], me: int) -> None:
        self.game, self.me = game, me
        self.budget = Budget()
        self.bounds: dict[tuple[Any, int], tuple[float, float, bool]] = {}  # by state and depth
        self.best_moves: dict[Any, Any] = {}
        self.least, self.most = game.payoff_range or (-math.inf, math.inf)
        self.guesses = 0  # how often an estimate was used
        self.hostile = True  # Has every result so far been zero-sum between at most two seats?

    def best(self, state: Any, depth: int, budget: Budget) -> Answer:
        """The best move for `me`, who is to move. Raises `LimitReached` if the budget ends."""
        self.budget, self.guesses = budget, 0
        self.bounds.clear()
        value = self.value(state, depth, -math.inf, math.inf)
        exact = value >= self.most or (self.hostile and (not self.guesses or value <= self.least))
        return Answer(float(f"{value:.7g}"), move=self.best_moves[state], exact=exact)

    def value(self, state: Any, depth: int, alpha: float, beta: float) -> float:
        """The state's value if that lies between `alpha` and `beta`; else a bound beyond them."""
        game = self.game
        self.budget.spend(1)
        if (payoffs := game.outcome(state)) is not None:
            self.hostile &= len(payoffs) == 1 or (len(payoffs) == 2 and sum(payoffs) == 0)
            return payoffs[self.me] * (1 + HASTE * depth)
        if depth == 0:
            self.guesses += 1
            return min(max(game.evaluate(state, self.me), self.least + DOUBT), self.most - DOUBT)

        low, high, guessed = self.bounds.get((state, depth), (-math.inf, math.inf, False))
        if low >= beta or high <= alpha or low == high:
            self.guesses += guessed
            return low if low >= beta else high

        before = self.guesses
        if game.turn(state) == CHANCE:
            alpha, beta = -math.inf, math.inf
            value = sum(
                probability * self.value(game.apply(state, move), depth - 1, alpha, beta)
                for move, probability in game.chances(state)
                if probability > 0
            )
        else:
            value = self.choose(state, depth, alpha, beta)

        if len(self.bounds) + len(self.best_moves) > MAX_TABLE:
            self.bounds.clear()
            self.best_moves = {state: self.best_moves.get(state)}
        low = value if value > alpha else -math.inf
        high = value if value < beta else math.inf
        self.bounds[state, depth] = (low, high, self.guesses > before)
        return value

    def choose(self, state: Any, depth: int, alpha: float, beta: float) -> float:
        """The value where a seat moves. The best move of a shallower search is tried first."""
        mine = self.game.turn(state) == self.me
        favourite = self.best_moves.get(state)
        best, best_move = -math.inf if mine else math.inf, None
        moves = sorted(self.game.moves(state), key=lambda move: move != favourite)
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
