"""What the searches share: how they count their work, and which payoffs they refuse."""

import contextlib
import gc
import math
from collections.abc import Iterator
from typing import Any

from turnkit._api.game import Game
from turnkit._api.moves import checked_payoffs
from turnkit._base.errors import RuleError, Unsupported

MOVES_PER_POSITION = 16
"""Listing moves is work too, so the budget is charged one more position for this many moves."""
ZERO_SUM_TOLERANCE = 1e-9
"""Two payoffs count as summing to 0 if their sum is this close to 0."""


def greatest_payoff(game: Game[Any, Any]) -> float:
    """Return the most that a seat can win or lose, or infinity if the game doesn't say."""
    if not game.payoff_range:
        return math.inf
    return max(map(abs, game.payoff_range))


def zero_sum_payoffs(game: Game[Any, Any], outcome: Any) -> tuple[float, ...]:
    """Return the payoffs of a finished game, after checking that the solver can work with them."""
    payoffs = checked_payoffs(game, outcome)
    if len(payoffs) == 2 and abs(sum(payoffs)) > ZERO_SUM_TOLERANCE:
        raise Unsupported(
            f"This game can end with the payoffs {payoffs}, which don't sum to 0, so it has no "
            "single exact value. The solver takes one-seat games and two-seat zero-sum games; "
            "players such as mcts can still play it."
        )
    # Search stops at the greatest payoff that is declared, so it would miss a greater one.
    if max(map(abs, payoffs)) > greatest_payoff(game):
        raise RuleError(
            f"{type(game).__name__} can end with the payoffs {payoffs}, which are outside its "
            f"payoff_range {game.payoff_range}. Widen that."
        )
    return payoffs


@contextlib.contextmanager
def without_gc() -> Iterator[None]:
    """Switch off Python's collector of reference cycles for the length of a `with` block.

    A search makes millions of tuples and no cycles, and looking for cycles would double its time.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
