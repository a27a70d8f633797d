"""Estimates of single moves, for reviews and for analysis in the browser.

An ordinary search spends almost all its simulations on the best move, and stops at its first proof.
The other moves' means are then only noise. So here each move gets a search of its own.
"""

import contextlib
import random
from collections.abc import Callable
from typing import Any

from turnkit import Answer, Budget, Seat, Unsupported
from turnkit_mcts.search import Candidate, TreeSearch

EXPLORATION = 1.0
SEED = 0
TRIAL_ROLLOUTS = 5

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
        self._game = seat.game
        self._compiled: Callable[..., Answer] | None = None
        with contextlib.suppress(Unsupported):
            offer = seat.compiled()
            if offer is not None:
                self._compiled = offer.algorithm("mcts", exploration=EXPLORATION, candidates=True)

        trial = self._plain_search()
        lengths = [trial.rollout(self._game.start(), trial.rng)[1] for _ in range(TRIAL_ROLLOUTS)]
        simulations = PLIES_AN_ESTIMATE * TRIAL_ROLLOUTS // max(1, sum(lengths))
        self._simulations = min(MOST_SIMULATIONS, max(FEWEST_SIMULATIONS, simulations))

    def estimate(self, state: Any, move: Any, effort: float) -> Answer:
        """Return the mover's mean payoff, in simulations that all begin with this move."""
        return self._search(state, effort, only=[move])

    def promising(self, state: Any, effort: float) -> list[Any]:
        """Return the move that one search chooses, and then the others by their visits."""
        answer = self._search(state, effort, only=None)
        tried = [Candidate(*candidate) for candidate in answer.candidates]
        tried.sort(key=lambda each: (each.move == answer.move, each.visits), reverse=True)
        return [each.move for each in tried]

    def _search(self, state: Any, effort: float, only: list[Any] | None) -> Answer:
        simulations = effort * self._simulations
        if self._compiled is not None:
            with contextlib.suppress(Unsupported):  # Plain Python then does this search.
                return self._compiled(state, SEED, self._budget(simulations), only=only)
        return self._plain_search().best(state, self._budget(simulations / PLAIN_SLOWNESS), only)

    def _budget(self, simulations: float) -> Budget:
        return self._seat.budget(max(1, int(simulations)))

    def _plain_search(self) -> TreeSearch:
        return TreeSearch(self._game, random.Random(SEED), EXPLORATION)
