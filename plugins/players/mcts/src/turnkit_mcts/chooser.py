"""One MCTS player in a game of perfect information: its budgets, and its reports."""

import contextlib
import time
from typing import Any

from turnkit import Answer, Budget, Seat, Unsupported
from turnkit.toolkit import legal_play, win_rate
from turnkit_mcts import measures
from turnkit_mcts.search import MAX_ROLLOUT, Settings
from turnkit_mcts.searcher import SEED_BITS, Candidate, Searcher

PLAIN_SIMULATIONS = 2_000
COMPILED_SIMULATIONS = 100_000
"""These are the simulations for a move if the user sets no limit. Slow games get fewer."""

MIN_POSITIONS_A_SIMULATION = 10


class MctsChooser:
    """The chooser of one seat's moves. It searches with compiled rules if it can."""

    def __init__(
        self,
        seat: Seat,
        *,
        simulations: int | None,
        seconds: float | None,
        exploration: float,
        threads: int,
        evaluate: Any,
    ) -> None:
        """The keywords are the options of `Mcts`."""
        self.rules = seat.game
        """The game as its author wrote it, without a bot writer's evaluation."""
        self.simulations = simulations
        self.seconds = seconds
        with legal_play(self.rules, self.rules.start()):
            rollout_plies, plies, self.slowness = 0, 0, 1
            if evaluate is None:
                rollout_plies = MAX_ROLLOUT
                plies, self.slowness = measures.of_rollouts(seat.game)
            else:
                seat = _with_evaluation_as_payoffs(seat, evaluate)
            self.seat = seat

            work = None
            if simulations is not None:
                work = simulations * max(MIN_POSITIONS_A_SIMULATION, plies)
            self.searcher = Searcher(
                seat, Settings(float(exploration), rollout_plies), work, threads
            )

    def choose(self, state: Any) -> Any:
        """Return the best move found, and note its value."""
        with legal_play(self.rules, state):
            answer, budget = self.search(state)
        self.seat.note(value=answer.value, exact=answer.exact, simulations=budget.spent)
        if self.seat.verbose:
            self.seat.note(candidates=self.candidates(state, answer))
        return answer.move

    def search(self, state: Any) -> tuple[Answer, Budget]:
        """Return the answer of one search, and the budget that it used."""
        began = time.perf_counter()
        seed = self.seat.rng.getrandbits(SEED_BITS)
        if self.searcher.is_compiled:
            budget = self.budget(COMPILED_SIMULATIONS)
            with contextlib.suppress(Unsupported):
                return self.searcher.best(state, seed, budget), budget
        budget = self.budget(PLAIN_SIMULATIONS)
        if budget.seconds is not None:  # A compiled search that gave up has used some of the time.
            budget.seconds -= time.perf_counter() - began
        return self.searcher.best(state, seed, budget), budget

    def budget(self, usual_simulations: int) -> Budget:
        """Return the budget for one move: the user's limits, or else the usual simulations."""
        if self.simulations is None and self.seconds is None:
            return self.seat.budget(usual_simulations // self.slowness)
        return self.seat.budget(self.simulations, self.seconds)

    def candidates(self, state: Any, answer: Answer) -> list[dict[str, Any]]:
        """Return a row for each move tried: the chosen move, and then the most visited first."""
        game = self.seat.game
        tried = [Candidate(*candidate) for candidate in answer.candidates]
        tried.sort(key=lambda each: (each.move == answer.move, each.visits), reverse=True)
        return [
            {
                "move": game.format_move(state, move),
                "visits": visits,
                "value": value,
                "win rate": win_rate(game, value),
            }
            for move, value, visits in tried
        ]


def _with_evaluation_as_payoffs(seat: Seat, evaluate: Any) -> Seat:
    """Return the seat in a game whose `evaluate` is a bot writer's, brought within the payoffs."""
    from turnkit_mcts.estimates import as_payoffs  # It needs `statistics`, which is slow to load.

    seat = seat.with_evaluation(evaluate)
    return seat.with_evaluation(as_payoffs(seat.game))
