"""The exact solver for games. It takes the first of three methods that works:

1. a plugin's formula or solver;
2. alpha-beta with a null window, which can't deal with chance or with positions that repeat;
3. solving the whole graph of positions, which deals with both but visits every position.

The algorithms are in `algorithms/`. `Searches` decides whether they run plain or compiled.
"""

import contextlib
import functools
import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game
from turnkit._api.moves import checked_turn, stuck
from turnkit._api.search import EVER, Answer, Score
from turnkit._api.solvers import PositionSolver
from turnkit._api.traits import moves_to_search, traits
from turnkit._base.errors import LimitReached, Unsupported
from turnkit._rules.viewpoints import owner, same_value, value_for, without_negative_zero
from turnkit._rules.walks import random_play
from turnkit._solve.algorithms.common import greatest_payoff, zero_sum_payoffs
from turnkit._solve.bisection import bisect_payoff, bisect_plies, find_quick_end
from turnkit._solve.searches import Searches

LONG_LINE = 150
"""The most plies that alpha-beta counts. It visits a position again for each distance to mate, so
the whole graph is quicker for longer games."""
QUICK_END_POSITIONS = 2_000
"""Positions spent on looking for a quick win where alpha-beta has failed. The graph may be huge."""
_COST_OF_CHANCE = 3
"""Value iteration makes each position about this many times as dear."""
_SAMPLE_GAMES = 8
_SAMPLE_PLIES = 200


class _AlphaBetaFailed(Exception):
    """Alpha-beta met chance, a repeated position, or a very long line."""


class _Finding(NamedTuple):
    """An answer, with what the solver needs to find a move that goes with the answer."""

    answer: Answer
    sure_score: Score
    """A score that the mover is sure of. Keeping it up, move by move, ends a won game."""
    is_from_alpha_beta: bool = False


class GameSolver:
    """Exact values and best moves for a game with one seat, or with two whose payoffs sum to 0."""

    def __init__(
        self, game: Game[Any, Any], plugin_solvers: Sequence[PositionSolver], searches: Searches
    ):
        if game.seats > 2:
            raise Unsupported(
                f"A game with {game.seats} seats has no single exact value. The solver takes "
                "one-seat games and two-seat zero-sum games; players that estimate can still "
                "play it."
            )
        self.game = game
        self.plugin_solvers = plugin_solvers
        self.searches = searches
        self.method = ""
        """How the last answer was found."""
        self.has_searched = False
        self.has_chance = False
        """Whether chance has been seen to move."""

        if not plugin_solvers:
            # Check the rules first of all, since random play would spoil impure rules for good.
            searches.watch().before(game.start())
        if not plugin_solvers or traits(game).has_chance:
            self.has_chance = _meets_chance_in_random_play(game)
        if self.has_chance:
            searches.plain_positions_left //= _COST_OF_CHANCE
        self._tries_alpha_beta = not self.has_chance
        self._has_graph = False

    def solve(self, state: Any, budget: Budget | None = None, *, plies: bool = True) -> Answer:
        """Return the value of `state` and, if they are asked for and affordable, its plies."""
        return self._find(state, budget or Budget(), plies=plies).answer

    def best(self, state: Any, budget: Budget | None = None) -> Answer:
        """Return the value of `state` with one best move.

        It first finds a move that keeps the value. If the budget lasts, it then finds the quickest
        win or the slowest loss.
        """
        budget = budget or Budget()
        finding = self._find(state, budget, plies=False)
        answer = self._with_move(state, finding, budget)
        if finding.is_from_alpha_beta and answer.plies is None and answer.value != 0:
            with contextlib.suppress(LimitReached):
                finding = self._find(state, budget, plies=True)
                answer = self._with_move(state, finding, budget)
        return answer

    def quick_end(self, state: Any, budget: Budget) -> Answer | None:
        """Return the answer for `state`, if either seat can force a full win in a few plies.

        This looks at short lines first, so it works in games that are far too large to solve.
        """
        most = greatest_payoff(self.game)
        if self.has_chance or not 0 < most < math.inf:
            return None
        try:
            found = find_quick_end(functools.partial(self._bound, state, budget=budget), most)
        except (LimitReached, _AlphaBetaFailed):
            return None
        return Answer(*found) if found else None

    # Finding the value

    def _find(self, state: Any, budget: Budget, *, plies: bool) -> _Finding:
        """Solve `state` by the first method that works."""
        payoffs = self.game.outcome(state)
        if payoffs is not None:
            self.method = "rules"
            payoff = zero_sum_payoffs(self.game, payoffs)[owner(self.game, state)]
            return _finding_with_plies(payoff, 0)

        finding = self._ask_plugins(state, budget)
        if finding is not None:
            return finding

        self.has_searched = True
        if self._tries_alpha_beta:
            try:
                return self._solve_by_alpha_beta(state, budget, plies=plies)
            except _AlphaBetaFailed:
                self._tries_alpha_beta = False
        return self._look_for_quick_end(state, budget) or self._solve_whole_graph(state, budget)

    def _ask_plugins(self, state: Any, budget: Budget) -> _Finding | None:
        """Return the answer of the first plugin's solver that knows `state`, or None."""
        if self.game.turn(state) == CHANCE:
            return None
        for solver in self.plugin_solvers:
            spent_before = budget.spent
            answer = solver.answer(state, budget)
            if budget.spent > spent_before:
                self.has_searched = True
            if answer is not None:
                self.method = solver.method
                answer = attrs.evolve(answer, value=without_negative_zero(float(answer.value)))
                return _Finding(answer, score(answer.value, answer.plies))
        return None

    def _solve_by_alpha_beta(self, state: Any, budget: Budget, *, plies: bool) -> _Finding:
        """Find the value by alpha-beta; and then the plies, if they are wanted and affordable."""
        search = functools.partial(self._bound, state, budget=budget)
        self.method = self.searches.label("alpha-beta")
        lower, upper = bisect_payoff(search, greatest_payoff(self.game))
        value = without_negative_zero(lower[0])
        if plies and value != 0:
            with contextlib.suppress(LimitReached):
                return self._count_plies(state, lower, upper, budget)
        return _Finding(Answer(value), lower, is_from_alpha_beta=True)

    def _count_plies(self, state: Any, lower: Score, upper: Score, budget: Budget) -> _Finding:
        """Find the plies of a position whose value alpha-beta has found."""
        if max(abs(lower[1]), abs(upper[1])) <= LONG_LINE:
            with contextlib.suppress(_AlphaBetaFailed):
                search = functools.partial(self._bound, state, budget=budget)
                return _finding_with_plies(lower[0], bisect_plies(search, lower, upper))
        self._tries_alpha_beta = False
        return self._solve_whole_graph(state, budget)

    def _bound(self, state: Any, goal: Score, budget: Budget) -> Score:
        """Run one null-window search. Return a lower bound if it reaches `goal`, else an upper."""
        bound: Score | None = self.searches.run_from(
            state, lambda search, part: search.algorithm("bound")(state, goal, part), budget
        )
        if bound is None:
            raise _AlphaBetaFailed
        self.method = self.searches.label("alpha-beta")
        return bound

    def _look_for_quick_end(self, state: Any, budget: Budget) -> _Finding | None:
        """Return a forced end within a few plies, if a little search finds one. Otherwise None."""
        if self._has_graph:
            return None
        answer = self.quick_end(state, budget.part(QUICK_END_POSITIONS))
        return _finding_with_plies(answer.value, answer.plies or 0) if answer else None

    def _solve_whole_graph(self, state: Any, budget: Budget) -> _Finding:
        """Solve every position to which `state` can lead."""
        try:
            value, distance, has_met_chance = self.searches.run_from(
                state, lambda search, part: search.algorithm("tabulate")(state, part), budget
            )
        except LimitReached:
            self._tries_alpha_beta = not self.has_chance  # Another position may be within reach.
            raise
        self.method = self.searches.label("whole graph")
        self._has_graph = True
        if has_met_chance:
            self.has_chance = True
        plies = distance if value != 0 and not self.has_chance else None
        return _Finding(Answer(without_negative_zero(value), plies), score(value, distance))

    # Finding a move

    def _with_move(self, state: Any, finding: _Finding, budget: Budget) -> Answer:
        """Return the finding's answer, with a move that achieves it."""
        if finding.answer.move is not None:
            return finding.answer
        moves = moves_to_search(self.game)(state)
        if len(moves) == 0:
            raise stuck(self.game, state)
        seat = self.game.turn(state)
        method = self.method

        if finding.is_from_alpha_beta:
            with contextlib.suppress(_AlphaBetaFailed):
                for move in moves:
                    child = self.game.apply(state, move)
                    if self._keeps_score(child, seat, finding.sure_score, budget):
                        return attrs.evolve(finding.answer, move=move)

        move = self._best_by_solving_each(state, seat, moves, budget)
        self.method = method  # Name the method for `state`, and not the one for its last child.
        return attrs.evolve(finding.answer, move=move)

    def _keeps_score(self, child: Any, seat: int, sure_score: Score, budget: Budget) -> bool:
        """Return whether `seat` is still sure of `sure_score` after the move to `child`."""
        payoff, distance = sure_score
        # The child is one ply nearer to the end. For a draw, any distance will do.
        if payoff > 0:
            distance += 1
        elif payoff < 0:
            distance -= 1
        else:
            distance = -EVER
        goal = (payoff, distance)

        payoffs = self.game.outcome(child)
        if payoffs is not None:
            return (payoffs[seat], 0) >= goal
        if self.game.turn(child) == seat:
            return self._bound(child, goal, budget) >= goal
        opponents_goal = (-payoff, -distance + 1)  # the least that leaves `seat` short of its goal
        return self._bound(child, opponents_goal, budget) < opponents_goal

    def _best_by_solving_each(
        self, state: Any, seat: int, moves: Sequence[Any], budget: Budget
    ) -> Any:
        """Return the move with the best payoff and, among equal payoffs, the best distance."""
        payoffs = []
        distances = []
        for move in moves:
            child = self.game.apply(state, move)
            payoff, distance = self._find(child, budget, plies=True).sure_score
            payoffs.append(value_for(seat, payoff, self.game, child))
            distances.append(value_for(seat, distance, self.game, child))
            budget.spend(1)
        best_payoff = max(payoffs)
        best_indices = [
            index
            for index, payoff in enumerate(payoffs)
            if same_value(self.game, payoff, best_payoff)
        ]
        return moves[max(best_indices, key=lambda index: distances[index])]


def score(value: float, plies: int | None) -> Score:
    """Return the `Score` for a value and its plies. A quicker win or a slower loss is greater."""
    if value == 0 or plies is None:
        return (value, 0)
    if value > 0:
        return (value, -plies)
    return (value, plies)


def _finding_with_plies(value: float, plies: int) -> _Finding:
    """Return the finding for a finished position, or for one whose plies alpha-beta has counted."""
    answer = Answer(without_negative_zero(value), plies)
    return _Finding(answer, score(value, plies), is_from_alpha_beta=plies > 0)


def _meets_chance_in_random_play(game: Game[Any, Any]) -> bool:
    """Play a few random games, and return whether chance moved in any of them.

    Their payoffs are checked too, so that a game that the solver can't take is refused early.
    """
    rng = random.Random(0)
    has_met_chance = False
    for _ in range(_SAMPLE_GAMES):
        for step in random_play(game, rng, _SAMPLE_PLIES):
            payoffs = game.outcome(step.state)
            if payoffs is not None:
                zero_sum_payoffs(game, payoffs)
            elif checked_turn(game, step.state) == CHANCE:
                has_met_chance = True
    return has_met_chance
