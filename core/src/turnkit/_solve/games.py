"""The exact solver for games. It asks formulas, then prunes, then solves the whole graph."""

import contextlib
import math
import random
from collections.abc import Sequence
from typing import Any

import attrs

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game, has_own, moves_to_search
from turnkit._api.moves import checked_turn, stuck
from turnkit._api.search import EVER, Answer, Formula, Score
from turnkit._base.errors import LimitReached, Unsupported
from turnkit._rules.viewpoints import owner, same_value, value_for
from turnkit._rules.walks import random_play
from turnkit._solve.algorithms.alphabeta import greatest_payoff
from turnkit._solve.algorithms.common import zero_sum_payoffs
from turnkit._solve.searches import Searches

LONG_LINE = 150
"""Counting plies by pruning revisits a position for each distance; longer games use the graph."""
SHALLOW_POSITIONS = 2_000
"""Positions spent on looking for a quick win where pruning has failed, as the graph may be huge."""


class _CannotPrune(Exception):
    """The search met chance, a repeated position, or a very long line."""


@attrs.frozen
class _Finding:
    answer: Answer
    floor: Score
    """A score that the mover is sure of. Keeping it up, move by move, ends a won game."""
    pruned: bool = False


class GameSolver:
    def __init__(self, game: Game[Any, Any], formulas: Sequence[Formula], searches: Searches):
        if game.seats > 2:
            raise Unsupported(
                f"A game with {game.seats} seats has no single exact value. The solver takes "
                "one-seat games and two-seat zero-sum games; players that estimate can still "
                "play it."
            )
        self.game = game
        self.formulas = formulas
        self.searches = searches
        self.method = ""
        if not formulas:  # First of all, since random play would spoil impure rules for good.
            searches.watch().before(game.start())
        self.has_chance = (has_own(game, "chances") or not formulas) and _sample_play(game)
        self._prunes = not self.has_chance
        self._has_graph = self.has_searched = False
        if self.has_chance:  # Iterating makes each position about three times as dear.
            searches.trial //= 3

    def solve(self, state: Any, budget: Budget | None = None, *, plies: bool = True) -> Answer:
        return self._find(state, budget or Budget(), plies).answer

    def best(self, state: Any, budget: Budget | None = None) -> Answer:
        budget = budget or Budget()
        found = self._find(state, budget, plies=False)
        rough = self._with_move(state, found, budget)
        if found.pruned and rough.plies is None and rough.value:
            with contextlib.suppress(LimitReached):
                return self._with_move(state, self._find(state, budget, plies=True), budget)
        return rough

    def _find(self, state: Any, budget: Budget, plies: bool) -> _Finding:
        game = self.game
        if (payoffs := game.outcome(state)) is not None:
            self.method = "rules"
            return _exact(zero_sum_payoffs(game, payoffs)[owner(game, state)], 0)
        for formula in self.formulas if game.turn(state) != CHANCE else ():
            if (answer := formula(state)) is not None:
                self.method = "formula"
                answer = attrs.evolve(answer, value=float(answer.value) + 0.0)
                return _Finding(answer, score(answer.value, answer.plies))
        value, self.has_searched = None, True
        if self._prunes:
            try:
                low, high = self._prove_value(state, budget)
                value = _Finding(Answer(low[0] + 0.0), low, pruned=True)
                if not (plies and low[0]):
                    return value
                return self._prove_plies(state, low, high, budget)
            except LimitReached:
                if value is None:
                    raise
                return value
            except _CannotPrune:
                self._prunes = False
        if value is None and not self.has_chance and (quick := self._shallow_search(state, budget)):
            return quick
        try:
            worth, steps, chance = self.searches.run_from(
                state, lambda search, part: search.tabulate(state, part), budget
            )
        except LimitReached:
            self._prunes = not self.has_chance  # Another position may be within its reach.
            if value is None:
                raise
            return value
        self.method = self.searches.label("whole graph")
        self.has_chance |= chance
        self._has_graph = True
        known = worth != 0 and not self.has_chance
        return _Finding(Answer(worth + 0.0, steps if known else None), score(worth, steps))

    def _bound(self, state: Any, goal: Score, budget: Budget) -> Score:
        bound = self.searches.run_from(
            state, lambda search, part: search.bound(state, goal, part), budget
        )
        if bound is None:
            raise _CannotPrune
        self.method = self.searches.label("alpha-beta")
        return bound

    def _prove_value(self, state: Any, budget: Budget) -> tuple[Score, Score]:
        """Narrow a lower and an upper bound on the score until their payoffs agree."""
        top = greatest_payoff(self.game)
        low, high = (-top, 1), (top, -1)
        self.method = self.searches.label("alpha-beta")
        while low[0] < high[0]:
            goal = _next_goal(low[0], high[0])
            bound = self._bound(state, goal, budget)
            low, high = (bound, high) if bound >= goal else (low, bound)
        return low, high

    def _prove_plies(self, state: Any, low: Score, high: Score, budget: Budget) -> _Finding:
        value = low[0]
        if max(abs(low[1]), abs(high[1])) > LONG_LINE:
            raise _CannotPrune
        while low < high:
            # Short lines are far cheaper to search, so lean toward them.
            gap = (high[1] - low[1]) // 3
            goal = (value, high[1] - gap if value > 0 else low[1] + 1 + gap)
            bound = self._bound(state, goal, budget)
            low, high = (bound, high) if bound >= goal else (low, bound)
        return _exact(value, abs(low[1]))

    def _shallow_search(self, state: Any, budget: Budget) -> _Finding | None:
        """A forced end within a few plies. Searches of limited depth can't cycle for ever."""
        top = greatest_payoff(self.game)
        if self._has_graph or not 0 < top < math.inf:
            return None
        part = budget.part(SHALLOW_POSITIONS)
        with contextlib.suppress(LimitReached, _CannotPrune):
            for plies in range(1, 12):
                if self._bound(state, (top, -plies), part) >= (top, -plies):
                    return _exact(top, plies)
                if self._bound(state, (-top, plies + 1), part) <= (-top, plies):
                    return _exact(-top, plies)
        return None

    def _with_move(self, state: Any, found: _Finding, budget: Budget) -> Answer:
        if found.answer.move is not None:
            return found.answer
        game, method = self.game, self.method
        moves = moves_to_search(game)(state)
        if not len(moves):
            raise stuck(game, state)
        seat = game.turn(state)
        if found.pruned:
            with contextlib.suppress(_CannotPrune):
                for move in moves:
                    if self._keeps(game.apply(state, move), seat, found.floor, budget):
                        return attrs.evolve(found.answer, move=move)
        scores = []
        for move in moves:
            child = game.apply(state, move)
            payoff, rank = self._find(child, budget, plies=True).floor
            scores.append(tuple(value_for(seat, part, game, child) for part in (payoff, rank)))
            budget.spend(1)
        self.method = method
        most = max(scores)[0]
        best = [i for i, (payoff, _) in enumerate(scores) if same_value(game, payoff, most)]
        return attrs.evolve(found.answer, move=moves[max(best, key=lambda i: scores[i][1])])

    def _keeps(self, child: Any, seat: int, floor: Score, budget: Budget) -> bool:
        """Is `seat` still sure of `floor` after the move that leads to `child`?"""
        payoff, tie = floor
        tie = tie + 1 if payoff > 0 else tie - 1 if payoff < 0 else -EVER
        if (payoffs := self.game.outcome(child)) is not None:
            return (payoffs[seat], 0) >= (payoff, tie)
        if self.game.turn(child) == seat:
            return self._bound(child, (payoff, tie), budget) >= (payoff, tie)
        spoiler = (-payoff, -tie + 1)
        return self._bound(child, spoiler, budget) < spoiler


def score(value: float, plies: int | None) -> Score:
    return (value, (-(plies or 0) if value > 0 else plies or 0) if value else 0)


def _exact(value: float, plies: int) -> _Finding:
    return _Finding(Answer(value + 0.0, plies), score(value, plies), pruned=plies > 0)


def _next_goal(low: float, high: float) -> Score:
    """First ask who wins; then halve the range of payoffs, or double it while it is open."""
    if low <= 0 < high:
        return (0.0, EVER)
    if low < 0 <= high:
        return (0.0, -EVER)
    middle = 2 * low if high == math.inf else 2 * high if low == -math.inf else (low + high) / 2
    return (middle if low < middle < high else low, EVER)


def _sample_play(game: Game[Any, Any]) -> bool:
    """Play a little at random, to refuse an unsuitable game early. Returns whether chance moved."""
    rng, chance = random.Random(0), False
    for _ in range(8):
        for step in random_play(game, rng, 200):
            if (payoffs := game.outcome(step.state)) is not None:
                zero_sum_payoffs(game, payoffs)
            else:
                chance |= checked_turn(game, step.state) == CHANCE
    return chance
