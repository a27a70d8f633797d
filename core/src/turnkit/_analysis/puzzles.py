"""Values the moves of a puzzle, by the cost of the best solution that begins with each."""

import contextlib
from collections.abc import Iterator
from typing import Any

from turnkit._analysis.analyst import FIRST_TRY_POSITIONS, MEGABYTES, Analysis, Analyst, Judgement
from turnkit._analysis.valuations import NO_SOLUTION, UNKNOWN, CostScale, Valuation
from turnkit._api.budget import Budget
from turnkit._api.puzzle import Puzzle
from turnkit._api.search import Answer
from turnkit._api.traits import traits
from turnkit._base.errors import LimitReached
from turnkit._loading.plugins import Plugins
from turnkit._rules.costs import cost_of, estimate_of
from turnkit._rules.viewpoints import same_value

SEARCH_POSITIONS = 12_000_000
"""The budget for one position, in positions of compiled search."""


class PuzzleAnalyst(Analyst):
    """The analyst of a puzzle. Where search fails, it gives the heuristic's bound, or no value."""

    game: Puzzle[Any, Any]

    def __init__(self, game: Puzzle[Any, Any], plugins: Plugins, effort: float) -> None:
        super().__init__(game, plugins, effort)
        self.scale = CostScale(game)
        self._has_heuristic = traits(game).has_heuristic
        self._small_solver = self._services.solver(compiled=False)
        self._large_solver = self._services.solver()
        self._answers: dict[Any, Answer] = {}
        self._is_beyond_solver = False
        """Whether a search has failed. The positions beside that one are then not searched."""

    def analyse(self, state: Any) -> Iterator[Analysis]:
        self._is_beyond_solver = False
        valuations = dict.fromkeys(self._moves_of(state), UNKNOWN)
        yield Analysis(tuple(self._best_first(valuations)), progress=0.0)
        best, best_valuation = self._best_move(state)
        for done, move in enumerate(valuations, start=1):
            if best_valuation.value == NO_SOLUTION or (move == best and best_valuation.is_exact):
                valuations[move] = best_valuation
            else:
                yield Analysis(tuple(self._best_first(valuations)), done / (len(valuations) + 1))
                valuations[move] = self._value_of(state, move)
        valued = self._best_first(valuations)
        is_best_known = best is not None and best_valuation.is_exact
        yield self._with_best_marked(valued) if is_best_known else Analysis(tuple(valued))

    def judge(self, state: Any, move: Any) -> Judgement:
        after = self._value_of(state, move)
        best, before = self._best_move(state)
        if before.is_exact and after.is_exact:
            assert before.value is not None and after.value is not None
            if same_value(self.game, before.value, after.value):
                best = move
        return Judgement(best, before, after)

    def _best_move(self, state: Any) -> tuple[Any, Valuation]:
        """Return the first move of a best solution, or None; and what the position is worth."""
        valuation = self._value_from(state, cost_so_far=0)
        if not valuation.is_exact or valuation.value == NO_SOLUTION:
            return None, valuation
        return self._answers[state].move, valuation

    def _value_of(self, state: Any, move: Any) -> Valuation:
        return self._value_from(self.game.apply(state, move), cost_of(self.game, state, move))

    def _value_from(self, state: Any, cost_so_far: float) -> Valuation:
        """Return the valuation of a solution that reaches `state` at this cost."""
        outcome = self.game.outcome(state)
        if outcome is not None:
            return Valuation("exact", 0.0 - cost_so_far if outcome[0] > 0 else NO_SOLUTION)
        answer = self._solve(state)
        if answer is not None and answer.value < 0:
            return Valuation("exact", NO_SOLUTION)
        if answer is not None and answer.cost is not None:
            return Valuation("exact", 0.0 - cost_so_far - answer.cost)
        if self._has_heuristic:
            return Valuation("bound", 0.0 - cost_so_far - estimate_of(self.game, state))
        return UNKNOWN

    def _solve(self, state: Any) -> Answer | None:
        """Return the solver's answer for an unfinished position, or None if that is too large."""
        if state not in self._answers:
            with contextlib.suppress(LimitReached):
                budget = Budget(FIRST_TRY_POSITIONS, megabytes=MEGABYTES)
                answer = self._small_solver.best(state, budget)
                if answer.cost is not None or answer.value < 0:
                    self._answers[state] = answer
        if state not in self._answers and not self._is_beyond_solver:
            try:
                budget = self._budget(SEARCH_POSITIONS)
                self._answers[state] = self._large_solver.best(state, budget)
            except LimitReached:
                self._is_beyond_solver = True
        return self._answers.get(state)
