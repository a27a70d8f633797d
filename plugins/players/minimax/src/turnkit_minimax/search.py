"""Minimax with alpha-beta pruning, a transposition table and iterative deepening.

Every value is the payoff of one seat, `me`. That seat takes the highest value, all others the
lowest, and chance the average (*expectiminimax*). So nothing here assumes that there are two seats
that take turns.

Alpha is the value that `me` is already sure of on the way to a position, and beta is the value that
the others can already hold `me` to. Only a value between the two can change the choice of a move.

The best move of a shallower search is tried first, and only a better one replaces it. With
iterative deepening, that also picks the quickest win and the slowest loss.

This one copy runs both in plain Python and compiled, and gives the same result either way.
"""

import contextlib
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from turnkit import CHANCE, Budget, Game, LimitReached
from turnkit.toolkit import bounds, stuck
from turnkit_minimax.scale import Scale

MAX_TABLE = 1_000_000
"""The most positions in the transposition table."""

ENTRY_BYTES = 800
"""About how much memory one of them takes."""

MOVES_A_POSITION = 16
"""Listing this many moves is charged to the budget as one position."""


class Payoffs(NamedTuple):
    """What the results that have been seen so far show about a game's payoffs."""

    scale: Scale
    """The range to keep estimates in."""
    is_zero_sum: bool = True
    """Whether every result had one payoff, or two that add up to 0."""


class Result(NamedTuple):
    """What one complete search has found."""

    depth: int
    value: float
    move_index: int
    is_exact: bool
    scale: Scale
    """The range that its estimates were kept in."""


def deepen(
    game: Game[Any, Any], state: Any, me: int, max_depth: int, known: Payoffs, budget: Budget
) -> tuple[Result | None, Payoffs]:
    """Look one ply further each time, so that there is a move whenever the budget ends.

    Returns the result of the deepest search that was completed, and what is now known of payoffs.
    """
    search = AlphaBeta(game, me, known, budget)
    result = None
    with contextlib.suppress(LimitReached):
        for depth in range(1, max_depth + 1):
            result = search.to_depth(state, depth)
            if result.is_exact:
                break
    return result, Payoffs(search.next_scale, search.is_zero_sum)


class Bounds(NamedTuple):
    """What is known of a value."""

    lower: float = -math.inf
    upper: float = math.inf
    has_estimate: bool = False


@attrs.define(eq=False)
class Entry:
    """What the transposition table knows of one position."""

    best_index: int = 0
    """The index of the best move that was found."""
    bounds: list[Bounds] = attrs.Factory(list)
    """The bounds on its value at depth 1, at depth 2, and so on."""


class AlphaBeta:
    """Depth-limited searches of one position, for one seat."""

    def __init__(self, game: Game[Any, Any], me: int, known: Payoffs, budget: Budget) -> None:
        self.game = game
        self.me = me
        self.budget = budget
        self.table: dict[Any, Entry] = {}

        self.scale = known.scale
        """The range that the present search keeps its estimates in."""
        self.next_scale = known.scale
        """That range, narrowed by all the results that have been seen so far."""
        self.is_zero_sum = known.is_zero_sum
        self.estimates_used = 0

    def to_depth(self, state: Any, depth: int) -> Result:
        """Return `me`'s value, and the mover's best move. The budget may raise `LimitReached`."""
        root = self.table.setdefault(state, Entry())
        while True:
            if self.scale != self.next_scale:
                self.scale = self.next_scale
                for entry in self.table.values():
                    entry.bounds.clear()
            root.bounds.clear()  # The root must be searched, to find its move.
            self.estimates_used = 0
            value = self.value(state, depth, -math.inf, math.inf)
            # If a new result has narrowed the scale, an estimate may have outranked a sure win.
            # Then the search is repeated.
            if self.next_scale == self.scale or self.estimates_used == 0:
                return Result(depth, value, root.best_index, self.is_exact(value), self.scale)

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
            return float(payoffs[self.me])
        if depth == 0:
            self.estimates_used += 1
            return self.scale.fit(float(game.evaluate(state, self.me)))

        # Another order of moves may have led here before.
        entry = self.entry_for(state, depth)
        lower, upper, has_estimate = entry.bounds[depth - 1]
        if lower >= beta or upper <= alpha or lower == upper:
            if has_estimate:
                self.estimates_used += 1
            return lower if lower >= beta else upper

        estimates_before = self.estimates_used
        if game.turn(state) == CHANCE:
            value = self.expected_value(state, depth)
            alpha, beta = -math.inf, math.inf  # Nothing was pruned, so the value is no mere bound.
        else:
            value = self.best_value(state, entry, depth, alpha, beta)

        lower = value if value > alpha else -math.inf
        upper = value if value < beta else math.inf
        entry.bounds[depth - 1] = Bounds(lower, upper, self.estimates_used > estimates_before)
        return value

    def value_after(self, state: Any, move: Any, depth: int, alpha: float, beta: float) -> float:
        """Return the value of a move. In compiled code, its position is freed when this returns."""
        return self.value(self.game.apply(state, move), depth - 1, alpha, beta)

    def best_value(self, state: Any, entry: Entry, depth: int, alpha: float, beta: float) -> float:
        """Return the value of a position in which a seat moves, and note its best move."""
        moves = self.game.moves(state)
        if len(moves) == 0:
            raise stuck(self.game, state)
        self.budget.spend(len(moves) // MOVES_A_POSITION)

        is_mine = self.game.turn(state) == self.me
        best = -math.inf if is_mine else math.inf
        first = best_index = entry.best_index
        for tried in range(len(moves)):
            # The sooner a good move is tried, the more of the others are pruned.
            index = first if tried == 0 else tried - 1 if tried <= first else tried
            value = self.value_after(state, moves[index], depth, alpha, beta)
            if value > best if is_mine else value < best:
                best, best_index = value, index
            if is_mine:
                alpha = max(alpha, best)
            else:
                beta = min(beta, best)
            if alpha >= beta:
                break  # The cut-off: one side has something better, and won't let play come here.
        entry.best_index = best_index
        return best

    def expected_value(self, state: Any, depth: int) -> float:
        """Return the value of a position in which chance moves: the average of its children.

        An average needs each child's true value, so alpha and beta start afresh.
        """
        total = 0.0
        for move, probability in self.game.chances(state):
            if probability > 0:
                value = self.value_after(state, move, depth, -math.inf, math.inf)
                total += float(probability) * value
        return total

    def entry_for(self, state: Any, depth: int) -> Entry:
        """Return a position's entry, with bounds for this depth. A full table doesn't keep it."""
        entry = self.table.get(state)
        if entry is None:
            entry = Entry()
            if len(self.table) < MAX_TABLE:
                with contextlib.suppress(LimitReached):
                    self.budget.hold(ENTRY_BYTES * len(self.table))
                    self.table[state] = entry
        while len(entry.bounds) < depth:
            entry.bounds.append(Bounds())
        return entry

    def learn_from(self, payoffs: Sequence[float]) -> None:
        """Note what a result shows about the game's payoffs."""
        if len(payoffs) > 2 or (len(payoffs) == 2 and payoffs[0] != -payoffs[1]):
            self.is_zero_sum = False
        self.next_scale = self.next_scale.after(payoffs, self.me)

    def is_exact(self, value: float) -> bool:
        """Return whether the value of the last search is proven, and no estimate."""
        worst_payoff, best_payoff = bounds(self.game)
        if value >= best_payoff:
            return True  # `me` gets the best payoff, whatever the others want.
        if not self.is_zero_sum:
            return False  # The search assumed that the others want `me` to lose, and they may not.
        return self.estimates_used == 0 or value <= worst_payoff
