"""One MCTS player in a game of perfect information: its budgets, and its reports."""

import contextlib
import random
import time
from collections.abc import Callable
from typing import Any

from turnkit import Answer, Budget, Seat, Unsupported
from turnkit.toolkit import legal_play, win_rate
from turnkit_mcts.search import MAX_ROLLOUT, Candidate, TreeSearch

PLAIN_SIMULATIONS = 2_000
COMPILED_SIMULATIONS = 100_000
"""These are the simulations for a move if the user sets no limit. Slow games get fewer."""

TRIAL_ROLLOUTS = 3
USUAL_ROLLOUT_PLIES = 20
MOVES_THAT_DOUBLE_A_PLY = 32
"""Listing this many moves takes about as long as the rest of a ply."""
MIN_POSITIONS_A_SIMULATION = 10
SEED_BITS = 62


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
            if evaluate is None:
                algorithm, rollout_plies = "mcts", MAX_ROLLOUT
            else:
                algorithm, rollout_plies = "evaluating_mcts", 0
                seat = _with_evaluation_as_payoffs(seat, evaluate)
            self.seat = seat
            self.plain = TreeSearch(seat.game, seat.rng, exploration, rollout_plies)
            plies = self.mean_rollout_plies()
            self.slowness = self.slowness_of(plies)

        # A small search doesn't repay the time that compiling takes.
        expected_positions = None
        if simulations is not None:
            expected_positions = simulations * max(MIN_POSITIONS_A_SIMULATION, plies)
        self.compiled: Callable[[Any, int, Budget], Answer] | None = None
        with contextlib.suppress(Unsupported):
            offer = seat.compiled(expected_positions)
            if offer is not None:
                self.compiled = offer.algorithm(
                    algorithm, exploration=exploration, threads=threads, candidates=seat.verbose
                )

    def choose(self, state: Any) -> Any:
        """Return the best move found, and note its value."""
        with legal_play(self.rules, state):
            answer, budget = self.search(state)
        simulations = budget.spent
        if budget.positions is not None:  # A search may overrun its limit by one, to find it.
            simulations = min(simulations, budget.positions)
        self.seat.note(value=answer.value, exact=answer.exact, simulations=simulations)
        if self.seat.verbose:
            self.seat.note(candidates=self.candidates(state, answer))
        return answer.move

    def search(self, state: Any) -> tuple[Answer, Budget]:
        """Return the answer of one search, and the budget that it used."""
        began = time.perf_counter()
        if self.compiled is not None:
            budget = self.budget(COMPILED_SIMULATIONS)
            try:
                return self.compiled(state, self.seat.rng.getrandbits(SEED_BITS), budget), budget
            except Unsupported:
                self.compiled = None  # Plain Python takes over for the rest of the match.
        budget = self.budget(PLAIN_SIMULATIONS)
        if budget.seconds is not None:  # A compiled search that gave up has used some of the time.
            budget.seconds -= time.perf_counter() - began
        return self.plain.best(state, budget), budget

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

    def mean_rollout_plies(self) -> int:
        """Return about how long a rollout from the start is. The seeds are fixed, so it repeats."""
        start = self.seat.game.start()
        total = 0
        for seed in range(TRIAL_ROLLOUTS):
            _, plies = self.plain.rollout(start, random.Random(seed))
            total += plies
        return total // TRIAL_ROLLOUTS

    def slowness_of(self, rollout_plies: int) -> int:
        """Return how many times as much work as usual a simulation of this game is."""
        branching = len(self.plain.new_node(self.seat.game.start()).moves)
        work_a_ply = 1 + branching // MOVES_THAT_DOUBLE_A_PLY
        return max(1, rollout_plies * work_a_ply // USUAL_ROLLOUT_PLIES)


def _with_evaluation_as_payoffs(seat: Seat, evaluate: Any) -> Seat:
    """Return the seat in a game whose `evaluate` is a bot writer's, brought within the payoffs."""
    from turnkit_mcts.estimates import as_payoffs  # It needs `statistics`, which is slow to load.

    seat = seat.with_evaluation(evaluate)
    return seat.with_evaluation(as_payoffs(seat.game))
