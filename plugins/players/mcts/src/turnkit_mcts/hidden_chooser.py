"""One MCTS player in a hidden game: its budgets, and its reports."""

import random
from collections.abc import Callable
from typing import Any

from turnkit import CHANCE, Budget, HiddenGame, HiddenSeat, Seen, Unsupported
from turnkit.toolkit import legal_play
from turnkit_mcts import information_sets
from turnkit_mcts.determinization import Determinizer, History
from turnkit_mcts.rollouts import drawn_index
from turnkit_mcts.searcher import TRIAL_SIMULATIONS, Candidate

USUAL_SIMULATIONS = 1_000
SIMULATIONS_A_MOVE = 10
"""If the user sets no limit, a position with very many moves gets this many for each of them."""

POSITIONS_A_SIMULATION = 10
SAMPLING_STEPS_A_SIMULATION = 10
TIMED_SAMPLING_STEPS = 20_000
"""The steps for sampling determinizations, where only time limits the simulations."""

MIN_TOTAL_WEIGHT = 1e-200
"""Below this, the weights of long histories are about to round to 0, and are not used."""


class HiddenMctsChooser:
    """The chooser of one seat's moves, from what that seat has seen."""

    def __init__(
        self,
        seat: HiddenSeat,
        *,
        simulations: int | None,
        seconds: float | None,
        exploration: float,
    ) -> None:
        """The keywords are the options of `Mcts`."""
        self.seat = seat
        self.game = game = seat.game
        self.simulations = simulations
        self.seconds = seconds
        self.exploration = float(exploration)
        self.determinizer = Determinizer(game, seat.index, seat.rng)

        work = None
        if simulations is not None or seconds is None:
            work = POSITIONS_A_SIMULATION * (simulations or USUAL_SIMULATIONS)
        self.compiled: Callable[..., list[tuple[int, float]]] | None = None
        with legal_play(game, game.start()):
            if seat.is_worth_compiling(work) and (history := _trial_history(game)) is not None:
                trial = ([history], [1.0], self.exploration, random.Random(0))
                self.compiled = seat.compile(
                    information_sets.search, game, game.start(), *trial, Budget(TRIAL_SIMULATIONS)
                )

    def choose(self, seen: Seen) -> Any:
        """Return the most visited move, and note its value."""
        seat = self.seat
        limit = self.simulations
        if limit is None and self.seconds is None:
            limit = max(USUAL_SIMULATIONS, SIMULATIONS_A_MOVE * len(seen.moves))
        budget = seat.budget(limit, self.seconds)
        with legal_play(self.game, self.game.start()):
            histories = self.determinizations(seen, budget)
            tried = self.search(histories, budget) if histories else []
        if not tried:  # No history was found that fits what the seat has seen.
            seat.note(guessing=True)
            return seat.rng.choice(seen.moves)

        tried.sort(key=lambda candidate: (candidate.visits, candidate.value), reverse=True)
        best = tried[0]
        seat.note(value=best.value, simulations=sum(candidate.visits for candidate in tried))
        if seat.verbose:
            names = dict(zip(seen.moves, seen.names, strict=True))
            rows = [
                {"move": names.get(move), "visits": visits, "value": value}
                for move, value, visits in tried
            ]
            seat.note(candidates=rows)
        return best.move

    def determinizations(self, seen: Seen, budget: Budget) -> list[History]:
        """Return histories that fit what the seat has seen. They may take half the time."""
        clock = Budget()
        if budget.seconds is not None:
            clock.seconds = budget.seconds / 2
        max_steps = TIMED_SAMPLING_STEPS
        if budget.positions:
            max_steps = SAMPLING_STEPS_A_SIMULATION * budget.positions
        return self.determinizer.update(seen, max_steps, clock)

    def search(self, histories: list[History], budget: Budget) -> list[Candidate]:
        """Return the moves that were tried. The search is compiled if it can be."""
        game = self.game
        weights = [float(history.weight) for history in histories]
        if sum(weights) < MIN_TOTAL_WEIGHT:
            weights = [1.0] * len(weights)
        indices = [history.indices() for history in histories]
        arguments = (game, game.start(), indices, weights, self.exploration, self.seat.rng, budget)
        try:
            tallies = (self.compiled or information_sets.search)(*arguments)
        except Unsupported:
            self.compiled = None  # Plain Python takes over for the rest of the match.
            tallies = information_sets.search(*arguments)
        pairs = zip(game.moves(histories[0].state), tallies, strict=True)
        return [
            Candidate(move, total / visits, visits) for move, (visits, total) in pairs if visits
        ]


def _trial_history(game: HiddenGame[Any, Any]) -> list[int] | None:
    """Return a random history that ends with a seat to move. It has some moves, if any such has."""
    rng = random.Random(0)
    state, history, found = game.start(), list[int](), None
    while not found and game.outcome(state) is None and len(history) < information_sets.MAX_PLIES:
        if game.turn(state) == CHANCE:
            history.append(drawn_index(game.chances(state), rng))
            move, _ = game.chances(state)[history[-1]]
        else:
            found = list(history)
            history.append(rng.randrange(len(game.moves(state))))
            move = game.moves(state)[history[-1]]
        state = game.apply(state, move)
    return found
