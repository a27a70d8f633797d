"""Minimax with alpha-beta pruning and a transposition table, to a fixed depth.

Every value is the payoff of one seat, `me`. That seat takes the highest value, all others the
lowest, and chance the average (*expectiminimax*). So nothing here assumes that there are two seats
that take turns.

Alpha is the value that `me` is already sure of on the way to a position, and beta is the value that
the others can already hold `me` to. Only a value between the two can change the choice of a move.

The best move of a shallower search is tried first, and only a better one replaces it. With
iterative deepening, that also picks the quickest win and the slowest loss.
"""

import math
from collections.abc import Sequence
from typing import Any

from turnkit import CHANCE, Answer, Budget, Game
from turnkit.toolkit import bounds, stuck
from turnkit_minimax.scale import Scale

MAX_TABLE = 1_000_000
"""The most entries in the transposition table and the table of best moves together."""
MOVES_A_POSITION = 16
"""Listing this many moves is charged to the budget as one position."""

Entry = tuple[float, float, bool]
"""A lower and an upper bound on a value, and whether an estimate went into them."""
NO_ENTRY: Entry = (-math.inf, math.inf, False)


class AlphaBeta:
    """Depth-limited search for one seat. It remembers best moves from one search to the next."""

    def __init__(self, game: Game[Any, Any], me: int) -> None:
        self.game = game
        self.me = me
        self.budget = Budget()
        self.worst_payoff, self.best_payoff = bounds(game)

        self.table: dict[tuple[Any, int], Entry] = {}
        """The transposition table: what is known of each state's value at each depth."""
        self.best_moves: dict[Any, Any] = {}
        """The best move found in each state, for move ordering."""

        self.scale = Scale(self.worst_payoff, self.best_payoff)
        """The range that the present search keeps its estimates in."""
        self.next_scale = self.scale
        """That range, narrowed by all the results that have been seen so far."""
        self.estimates_used = 0
        self.is_zero_sum = True
        """Whether every result so far had one payoff, or two that add up to 0."""

    def best(self, state: Any, depth: int, budget: Budget) -> Answer:
        """Return `me`'s value, and the mover's best move.

        Raises `LimitReached` if the budget ends first.
        """
        self.budget = budget
        while True:
            self.scale = self.next_scale
            self.estimates_used = 0
            self.table.clear()
            value = self.value(state, depth, -math.inf, math.inf)
            # If a new result has narrowed the scale, an estimate may have outranked a sure win.
            # Then the search is repeated.
            if self.next_scale == self.scale or self.estimates_used == 0:
                break
        return Answer(
            _without_rounding_noise(value),
            move=self.best_moves.get(state),
            exact=self.is_exact(value),
            estimate_range=(self.scale.floor, self.scale.ceiling),
        )

    def value(self, state: Any, depth: int, alpha: float, beta: float) -> float:
        """Return a state's value if that lies between `alpha` and `beta`.

        Otherwise return a bound: the value is at most a result that is `<= alpha`, and at least
        a result that is `>= beta`.
        """
        game = self.game
        self.budget.spend(1)

        # At the end of the game, or at the horizon, the search stops.
        payoffs = game.outcome(state)
        if payoffs is not None:
            self.learn_from(payoffs)
            return payoffs[self.me]
        if depth == 0:
            self.estimates_used += 1
            return self.scale.fit(game.evaluate(state, self.me))

        # Another order of moves may have led here before.
        lower, upper, has_estimate = self.table.get((state, depth), NO_ENTRY)
        if lower >= beta or upper <= alpha or lower == upper:
            if has_estimate:
                self.estimates_used += 1
            return lower if lower >= beta else upper
        if len(self.table) + len(self.best_moves) > MAX_TABLE:
            self.table.clear()
            self.best_moves = {state: self.best_moves.get(state)}

        estimates_before = self.estimates_used
        seat = game.turn(state)
        if seat == self.me:
            value = self.max_value(state, depth, alpha, beta)
        elif seat != CHANCE:
            value = self.min_value(state, depth, alpha, beta)
        else:
            value = self.expected_value(state, depth)
            alpha, beta = -math.inf, math.inf  # Nothing was pruned, so the value is no mere bound.

        lower = value if value > alpha else -math.inf
        upper = value if value < beta else math.inf
        self.table[state, depth] = (lower, upper, self.estimates_used > estimates_before)
        return value

    def max_value(self, state: Any, depth: int, alpha: float, beta: float) -> float:
        """Return the value of a position in which `me` moves."""
        moves = self.ordered_moves(state)
        best_value, best_move = -math.inf, moves[0]
        for move in moves:
            value = self.value(self.game.apply(state, move), depth - 1, alpha, beta)
            if value > best_value:
                best_value, best_move = value, move
            alpha = max(alpha, best_value)
            if alpha >= beta:
                break  # A beta cut-off: the others have something better, and won't come here.
        self.best_moves[state] = best_move
        return best_value

    def min_value(self, state: Any, depth: int, alpha: float, beta: float) -> float:
        """Return the value of a position in which another seat moves."""
        moves = self.ordered_moves(state)
        best_value, best_move = math.inf, moves[0]
        for move in moves:
            value = self.value(self.game.apply(state, move), depth - 1, alpha, beta)
            if value < best_value:
                best_value, best_move = value, move
            beta = min(beta, best_value)
            if alpha >= beta:
                break  # An alpha cut-off: `me` has something better, and won't come here.
        self.best_moves[state] = best_move
        return best_value

    def expected_value(self, state: Any, depth: int) -> float:
        """Return the value of a position in which chance moves: the average of its children.

        An average needs each child's true value, so alpha and beta start afresh.
        """
        return sum(
            probability * self.value(self.game.apply(state, move), depth - 1, -math.inf, math.inf)
            for move, probability in self.game.chances(state)
            if probability > 0
        )

    def ordered_moves(self, state: Any) -> list[Any]:
        """Return the legal moves, with the best move of an earlier search first.

        The sooner a good move is tried, the more of the others are pruned.
        """
        moves = list(self.game.moves(state))
        if not moves:
            raise stuck(self.game, state)
        self.budget.spend(len(moves) // MOVES_A_POSITION)
        earlier_best = self.best_moves.get(state)
        if earlier_best in moves:
            first = moves.pop(moves.index(earlier_best))
            moves.insert(0, first)
        return moves

    def learn_from(self, payoffs: Sequence[float]) -> None:
        """Note what a result shows about the game's payoffs."""
        if len(payoffs) > 2 or (len(payoffs) == 2 and sum(payoffs) != 0):
            self.is_zero_sum = False
        self.next_scale = self.next_scale.after(payoffs, self.me)

    def is_exact(self, value: float) -> bool:
        """Return whether the value of the last search is proven, and no estimate."""
        if value >= self.best_payoff:
            return True  # `me` gets the best payoff, whatever the others want.
        if not self.is_zero_sum:
            return False  # The search assumed that the others want `me` to lose, and they may not.
        return self.estimates_used == 0 or value <= self.worst_payoff


def _without_rounding_noise(value: float) -> float:
    """Return a value as it should be shown: 0.3 for 0.30000000000000004, and 0.0 for -0.0."""
    if value == 0:
        return 0.0
    return float(f"{value:.15g}")
