"""Estimates of single moves, for reviews and for analysis in the browser.

An ordinary search spends almost all its simulations on the best move, and stops at its first proof.
The other moves' means are then only noise. So here each move gets a search of its own.
"""

import contextlib
from typing import Any

from turnkit import Answer, Budget, Seat, Unsupported
from turnkit_mcts import measures
from turnkit_mcts.search import EVERY_MOVE, MAX_ROLLOUT, Settings
from turnkit_mcts.searcher import Candidate, Searcher

EXPLORATION = 1.0
SEED = 0

PLIES_AN_ESTIMATE = 250_000
"""The simulations for one estimate play about this many plies, with compiled rules."""
FEWEST_SIMULATIONS = 3_000
MOST_SIMULATIONS = 20_000
PLAIN_SLOWNESS = 12
"""Plain rules get this many times fewer simulations."""


class MctsEstimator:
    """The `Estimator` of one game. Every search starts from the same seed, so answers repeat."""

    method = "random games"

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._searcher = Searcher(seat, Settings(EXPLORATION, MAX_ROLLOUT), work=None)
        simulations = PLIES_AN_ESTIMATE // max(1, measures.of_rollouts(seat.game).plies)
        self._simulations = min(MOST_SIMULATIONS, max(FEWEST_SIMULATIONS, simulations))

    def estimate(self, state: Any, move: Any, effort: float) -> Answer:
        """Return the mover's mean payoff, in simulations that all begin with this move."""
        return self._search(state, effort, list(self._seat.game.moves(state)).index(move))

    def promising(self, state: Any, effort: float) -> list[Any]:
        """Return the move that one search chooses, and then the others by their visits."""
        answer = self._search(state, effort, EVERY_MOVE)
        tried = [Candidate(*candidate) for candidate in answer.candidates]
        tried.sort(key=lambda each: (each.move == answer.move, each.visits), reverse=True)
        return [each.move for each in tried]

    def _search(self, state: Any, effort: float, only_move: int) -> Answer:
        simulations = effort * self._simulations
        if self._searcher.is_compiled:
            with contextlib.suppress(Unsupported):  # Plain Python then does this search.
                return self._searcher.best(state, SEED, self._budget(simulations), only_move)
        budget = self._budget(simulations / PLAIN_SLOWNESS)
        return self._searcher.best(state, SEED, budget, only_move)

    def _budget(self, simulations: float) -> Budget:
        return self._seat.budget(max(1, int(simulations)))
