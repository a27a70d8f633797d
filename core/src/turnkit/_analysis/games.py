"""Values the moves of a game. Each move is searched by itself, by the first way that settles it:

1. the exact solver, with a small budget in plain Python, which is enough for small games;
2. a search for a forced end within a few plies, which works in games of any size;
3. the exact solver, with a large budget;
4. a plugin's estimate. On a large board, only the most promising moves get one.
"""

import contextlib
import functools
import random
from collections.abc import Iterator
from typing import Any

from turnkit._analysis.analyst import FIRST_TRY_POSITIONS, MEGABYTES, Analysis, Analyst, Judgement
from turnkit._analysis.valuations import UNKNOWN, PayoffScale, Valuation
from turnkit._api.budget import Budget
from turnkit._api.game import Game
from turnkit._api.moves import checked_payoffs
from turnkit._api.player import GivesEstimates, Seat
from turnkit._api.search import Answer, Estimator
from turnkit._api.traits import traits
from turnkit._base.errors import LimitReached, Unsupported
from turnkit._loading.plugins import Plugins, session_of
from turnkit._rules.viewpoints import value_for
from turnkit._solve.games import GameSolver

# The budgets, in positions of compiled search, for all the moves of one position together.
QUICK_END_POSITIONS = 400_000
EXACT_POSITIONS = 1_500_000
REVIEW_QUICK_END_POSITIONS = 100_000
REVIEW_EXACT_POSITIONS = 10_000_000
MISSED_WIN_POSITIONS = 1_500_000
WHOLE_GRAPH_POSITIONS = 30_000_000
"""A game with chance is solved all at once, or not at all. After that, every answer is free."""

ALL_ESTIMATED = 16
"""If no more than this many moves are unsettled, each gets an estimate."""
SHORTLIST = 8
"""Otherwise, this many do."""
MOST_TRIED = 24
"""A move that turns out to be settled makes room for another, until so many have been tried."""
CLOSE_LOOK_POSITIONS = 120_000
"""The budget for one such move."""

Valuations = dict[Any, Valuation]
"""Each legal move's valuation. The methods below fill it in."""


class GameAnalyst(Analyst):
    """The analyst of a game that is no puzzle."""

    scale: PayoffScale

    def __init__(
        self,
        game: Game[Any, Any],
        plugins: Plugins,
        effort: float,
        source: GivesEstimates | None = None,
    ) -> None:
        """The estimates come from the `source`, or else from the hook `turnkit_estimator`."""
        super().__init__(game, plugins, effort)
        self._source = source
        self.scale = PayoffScale(game)
        self._small_solver = self._new_solver(compiled=False)
        """The solver for the first try. It is given up once a position has proved too large."""
        self._has_exact_values = self._small_solver is not None
        self._kept_solver: GameSolver | None = None
        """A solver whose table later positions may use."""
        self._is_beyond_solver = False
        """Whether a review has gone so far back that the exact solver failed."""
        self._proven: dict[Any, Answer] = {}
        """In a review, the answer for each later position that was settled."""

    @property
    def estimated_from(self) -> str:
        return self._estimator.method if self._estimator else ""

    def analyse(self, state: Any) -> Iterator[Analysis]:
        valuations = self._first_try(state)

        def so_far(progress: float) -> Analysis:
            return Analysis(tuple(self._best_first(valuations)), progress)

        if _unsettled(valuations):
            yield so_far(0.0)
        solver = self._large_solver() if _unsettled(valuations) else None
        if solver:
            self._find_quick_ends(state, valuations, solver, QUICK_END_POSITIONS)
            yield so_far(0.2)
            self._solve(state, valuations, solver, self._exact_budget(solver, EXACT_POSITIONS))
            # An old table would make the answers depend on which positions were asked before.
            is_complete = solver.has_chance and not _unsettled(valuations)
            self._kept_solver = solver if is_complete else None

        candidates = _unsettled(valuations)
        wanted = len(candidates)
        if wanted > ALL_ESTIMATED:
            yield so_far(0.4)
            wanted = SHORTLIST
            candidates = self._promising(state, valuations, self.effort * SHORTLIST)[:MOST_TRIED]
        estimated = 0
        for move in candidates:
            yield so_far(0.5 + 0.5 * estimated / wanted)
            valuations[move] = self._look_closely(state, move, solver)
            if not valuations[move].is_exact:
                estimated += 1
            if estimated == wanted:
                break

        valued = self._best_first(valuations)
        is_best_known = valued[0].valuation.value is not None
        yield self._with_best_marked(valued) if is_best_known else Analysis(tuple(valued))

    def judge(self, state: Any, move: Any) -> Judgement:
        valuations = {move: UNKNOWN} | self._first_try(state)  # The played move comes first.
        solver = self._large_solver() if _unsettled(valuations) else None
        if solver:
            self._kept_solver = solver
            self._use_later_proofs(state, valuations)
            self._find_quick_ends(state, valuations, solver, REVIEW_QUICK_END_POSITIONS)
            self._find_missed_win(state, valuations, solver)
            if not self._is_beyond_solver:
                budget = self._exact_budget(solver, REVIEW_EXACT_POSITIONS)
                self._solve(state, valuations, solver, budget)
                self._is_beyond_solver = budget.spent > (budget.positions or 0)

        is_settled = not _unsettled(valuations) or self._has_sure_win(valuations)
        rivals = [] if is_settled else self._promising(state, valuations, self.effort)[:SHORTLIST]
        if valuations[move] is UNKNOWN:
            valuations[move] = self._look_closely(state, move, solver)
        for rival in rivals:
            if valuations[rival] is UNKNOWN:
                valuations[rival] = self._look_closely(state, rival, solver)
            # A rival that is proven to lose says nothing of the position, so the next is tried.
            if not valuations[rival].is_exact or self._has_sure_win(valuations):
                break
        return self._judgement(state, move, valuations)

    def _judgement(self, state: Any, move: Any, valuations: Valuations) -> Judgement:
        after = valuations[move]
        best, before, _ = self._best_first(valuations)[0]
        if before.value is None:
            return Judgement(None, UNKNOWN, after)
        is_as_long = after.plies == before.plies or None in (after.plies, before.plies)
        if after.value == before.value and after.kind == before.kind and is_as_long:
            best = move
        is_all_exact = all(valuation.is_exact for valuation in valuations.values())
        if is_all_exact or self._has_sure_win(valuations):
            # A move that is not settled might win sooner, but not sooner than at once.
            are_plies_sure = is_all_exact or before.plies == 1
            self._proven[state] = Answer(before.value, before.plies if are_plies_sure else None)
        else:  # A move that is not settled may be better still.
            before = Valuation("estimate", before.value)
        return Judgement(best, before, after)

    # Exact values

    def _first_try(self, state: Any) -> Valuations:
        """Return a valuation for each move: exact where that is cheap, and else `UNKNOWN`."""
        game = self.game
        valuations = {}
        for move in self._moves_of(state):
            outcome = game.outcome(game.apply(state, move))
            if outcome is None:
                valuations[move] = UNKNOWN
            else:
                payoff = checked_payoffs(game, outcome)[game.turn(state)]
                valuations[move] = Valuation("exact", payoff, plies=1)
        if self._small_solver is None:
            return valuations
        attempt = dict(valuations)
        budget = Budget(FIRST_TRY_POSITIONS, megabytes=MEGABYTES)
        self._solve(state, attempt, self._small_solver, budget)
        if budget.spent <= FIRST_TRY_POSITIONS:
            return attempt
        self._small_solver = None
        return valuations

    def _new_solver(self, *, compiled: bool) -> GameSolver | None:
        """Return a new exact solver, or None if the game has no exact values."""
        try:
            solver = self._services.solver(compiled=compiled)
        except Unsupported:
            return None
        assert isinstance(solver, GameSolver)
        return solver

    def _large_solver(self) -> GameSolver | None:
        if not self._has_exact_values:
            return None
        if self._kept_solver is not None:
            return self._kept_solver
        solver = self._new_solver(compiled=True)
        if solver is not None and self._is_compiled:
            solver.searches.prepare(self._services.offer())
        return solver

    def _exact_budget(self, solver: GameSolver, positions: int) -> Budget:
        return self._budget(WHOLE_GRAPH_POSITIONS if solver.has_chance else positions)

    def _solve(
        self, state: Any, valuations: Valuations, solver: GameSolver, budget: Budget
    ) -> None:
        """Solve as many moves as the budget allows: first for values, then for plies."""
        moves = _unsettled(valuations)
        try:
            with contextlib.suppress(LimitReached):
                for with_plies in (False, True):
                    for move in moves:
                        child = self.game.apply(state, move)
                        answer = solver.solve(child, budget, plies=with_plies)
                        valuations[move] = self._exact(state, child, answer)
        except Unsupported:  # The solver has met payoffs that don't sum to 0.
            self._has_exact_values = False
            self._small_solver = None

    def _find_quick_ends(
        self, state: Any, valuations: Valuations, solver: GameSolver, positions: int
    ) -> None:
        """Settle the moves after which either seat can force a win within a few plies."""
        moves = _unsettled(valuations)
        for move in moves:
            child = self.game.apply(state, move)
            with contextlib.suppress(Unsupported):
                answer = solver.quick_end(child, self._budget(positions // len(moves)))
                if answer is not None:
                    valuations[move] = self._exact(state, child, answer)

    def _find_missed_win(self, state: Any, valuations: Valuations, solver: GameSolver) -> None:
        """Look as hard for a forced win here as the review will look after the move before.

        Otherwise, that move could be proven to lose, and the win that it gave away be overlooked.
        """
        if not _unsettled(valuations) or self._has_sure_win(valuations):
            return
        with contextlib.suppress(Unsupported):
            answer = solver.quick_end(state, self._budget(CLOSE_LOOK_POSITIONS))
            if answer is not None and answer.value > 0:
                self._find_quick_ends(state, valuations, solver, MISSED_WIN_POSITIONS)

    def _use_later_proofs(self, state: Any, valuations: Valuations) -> None:
        for move in _unsettled(valuations):
            child = self.game.apply(state, move)
            if child in self._proven:
                valuations[move] = self._exact(state, child, self._proven[child])

    def _exact(self, state: Any, child: Any, answer: Answer) -> Valuation:
        """Return a move's valuation, from the solver's answer for the position after the move."""
        value = value_for(self.game.turn(state), answer.value, self.game, child)
        has_plies = answer.plies is not None and value != 0
        return Valuation("exact", value, (answer.plies or 0) + 1 if has_plies else None)

    def _has_sure_win(self, valuations: Valuations) -> bool:
        """Return whether some move surely gets the best payoff that the game says there is."""
        if self.game.payoff_range is None:
            return False
        _, most = self.game.payoff_range
        return any(each.is_exact and each.value == most for each in valuations.values())

    # Estimates

    @functools.cached_property
    def _estimator(self) -> Estimator | None:
        seat = Seat(
            game=self.game,
            index=0,
            rng=random.Random(0),
            time_limit=None,
            services=self._services,
            notes={},
            seed=0,
            megabytes=MEGABYTES,
        )
        if self._source:
            return self._source.estimator(seat)
        with contextlib.suppress(Unsupported):
            estimator: Estimator | None = session_of(self._plugins).hooks.call(
                "turnkit_estimator", seat=seat
            )
            return estimator
        return None

    def _promising(self, state: Any, valuations: Valuations, effort: float) -> list[Any]:
        """Return the unsettled moves, the most promising first.

        With very many moves, the estimator's order is mostly luck. So if the game has an evaluation
        of its own, the two take turns to name a move.
        """
        unsettled = _unsettled(valuations)
        if self._estimator is None or len(unsettled) < 2:
            return unsettled
        ranked = self._estimator.promising(state, effort)
        if traits(self.game).has_evaluation:
            seat = self.game.turn(state)

            def evaluation_after(move: Any) -> float:
                return self.game.evaluate(self.game.apply(state, move), seat)

            by_evaluation = sorted(unsettled, key=evaluation_after, reverse=True)
            ranked = [move for pair in zip(ranked, by_evaluation, strict=False) for move in pair]
        in_order = dict.fromkeys([*ranked, *unsettled])
        return [move for move in in_order if valuations[move] is UNKNOWN]

    def _look_closely(self, state: Any, move: Any, solver: GameSolver | None) -> Valuation:
        """Return a move's estimate, unless a longer search for a forced end settles the move.

        Random games often miss a threat that takes two moves to carry out.
        """
        alone = {move: UNKNOWN}
        if solver:
            self._find_quick_ends(state, alone, solver, CLOSE_LOOK_POSITIONS)
        return alone[move] if alone[move].is_exact else self._estimate(state, move)

    def _estimate(self, state: Any, move: Any) -> Valuation:
        if self._estimator is None:
            return UNKNOWN
        answer = self._estimator.estimate(state, move, self.effort)
        # In a game without exact values, a proof depends on how the others break their ties.
        is_proven = answer.exact and self._has_exact_values
        return Valuation("exact" if is_proven else "estimate", answer.value + 0.0)


def _unsettled(valuations: Valuations) -> list[Any]:
    return [move for move, valuation in valuations.items() if valuation is UNKNOWN]
