"""One learned player in one match: its budgets, and its reports."""

import contextlib
import random
import time
from collections.abc import Callable
from typing import Any

from turnkit import CHANCE, Answer, Budget, Seat, Unsupported
from turnkit.toolkit import legal_play, random_play, win_rate
from turnkit_learning.evaluation import Weights
from turnkit_learning.features.schema import Encode
from turnkit_learning.network import for_compiling
from turnkit_learning.search import Verdict, think

COMPILED_NODES = 100_000
PLAIN_NODES = 2_000
"""These are the positions for a move if the user sets no limit."""
ESTIMATE_SHARE = 0.2
"""An estimate for a review gets this share of them."""
TRIAL_NODES = 100
TRIAL_PLIES = 300
SLOWNESS = 50
"""The network makes a position take about as long as so many of a plain search."""


class Thinker:
    """Searches for one seat, compiled if that repays. It is an `Estimator` too."""

    method = "the learned model"

    def __init__(
        self, seat: Seat, encode: Encode, weights: Weights, nodes: int | None, seconds: float | None
    ) -> None:
        self.seat = seat
        self.game = game = seat.game
        self.encode, self.weights = encode, weights
        self.nodes, self.seconds = nodes, seconds
        self._estimated: tuple[Any, float, list[Verdict]] | None = None
        self.compiled: Callable[..., list[Verdict]] | None = None
        with legal_play(game, game.start()):
            state = self._first_choice()
            if state is not None and seat.is_worth_compiling(nodes and SLOWNESS * nodes):
                trial = (encode, for_compiling(weights), Budget(TRIAL_NODES))
                self.compiled = seat.compile(think, game, state, *trial)

    def _first_choice(self) -> Any:
        """Return a position in which a seat is to move, or None if a random game has none."""
        for step in random_play(self.game, random.Random(0), TRIAL_PLIES):
            if self.game.outcome(step.state) is None and self.game.turn(step.state) != CHANCE:
                return step.state
        return None

    def choose(self, state: Any) -> Any:
        """Return the best move found, and note its value."""
        verdicts, budget = self._search(state, self.nodes, self.seconds)
        ranked = self._ranked(state, verdicts)
        move, verdict = ranked[0]
        self.seat.note(value=verdict.value, exact=False, positions=budget.spent)
        if self.seat.verbose:
            self.seat.note(candidates=[self._row(state, *pair) for pair in ranked])
        return move

    def estimate(self, state: Any, move: Any, effort: float) -> Answer:
        """Return the mover's expected payoff after a move. One search serves all the moves."""
        index = list(self.game.moves(state)).index(move)
        return Answer(self._verdicts(state, effort)[index].value, exact=False)

    def promising(self, state: Any, effort: float) -> list[Any]:
        return [move for move, _ in self._ranked(state, self._verdicts(state, effort))]

    def _verdicts(self, state: Any, effort: float) -> list[Verdict]:
        if self._estimated is None or self._estimated[:2] != (state, effort):
            usual = self.nodes or ESTIMATE_SHARE * self._usual_nodes()
            self._estimated = state, effort, self._search(state, int(effort * usual) + 1, None)[0]
        return self._estimated[2]

    def _usual_nodes(self) -> int:
        return COMPILED_NODES if self.compiled else PLAIN_NODES

    def _search(
        self, state: Any, nodes: int | None, seconds: float | None
    ) -> tuple[list[Verdict], Budget]:
        began = time.perf_counter()
        given = (self.game, state, self.encode, self.weights)

        def new_budget() -> Budget:
            return self.seat.budget(nodes if nodes or seconds else self._usual_nodes(), seconds)

        if self.compiled:
            budget = new_budget()
            with contextlib.suppress(Unsupported):
                return self.compiled(*given, budget), budget
            self.compiled = None  # Plain Python takes over for the rest of the match.
        budget = new_budget()
        if budget.seconds is not None:
            budget.seconds -= time.perf_counter() - began
        with legal_play(self.game, state):
            return think(*given, budget), budget

    def _ranked(self, state: Any, verdicts: list[Verdict]) -> list[tuple[Any, Verdict]]:
        pairs = zip(self.game.moves(state), verdicts, strict=True)
        return sorted(pairs, key=lambda pair: pair[1].preference, reverse=True)

    def _row(self, state: Any, move: Any, verdict: Verdict) -> dict[str, Any]:
        return {
            "move": self.game.format_move(state, move),
            "visits": verdict.visits,
            "value": verdict.value,
            "win rate": win_rate(self.game, verdict.value),
        }
