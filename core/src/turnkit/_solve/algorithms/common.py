"""What the plain searches share: how they count work, and what they refuse."""

import contextlib
import gc
from collections.abc import Iterator
from typing import Any

from turnkit._api.game import Game
from turnkit._api.moves import checked_payoffs
from turnkit._base.errors import RuleError, Unsupported

WIDE = 16
"""Each this many moves in one position count as one more position, since listing them is work."""


def zero_sum_payoffs(game: Game[Any, Any], outcome: Any) -> tuple[float, ...]:
    payoffs = checked_payoffs(game, outcome)
    if len(payoffs) == 2 and abs(sum(payoffs)) > 1e-9:
        raise Unsupported(
            f"This game can end with the payoffs {payoffs}, which don't sum to 0, so it has no "
            "single exact value. The solver takes one-seat games and two-seat zero-sum games; "
            "players that estimate can still play it."
        )
    # Search stops at the greatest payoff that is declared, so it would miss a greater one.
    if game.payoff_range and max(map(abs, payoffs)) > max(map(abs, game.payoff_range)):
        raise RuleError(
            f"{type(game).__name__} can end with the payoffs {payoffs}, which are outside its "
            f"payoff_range {game.payoff_range}. Widen that."
        )
    return payoffs


@contextlib.contextmanager
def without_gc() -> Iterator[None]:
    """A search makes millions of tuples and no garbage cycles; collecting would double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
