"""Turns an evaluation on any scale into expected payoffs, which can be averaged with results."""

import math
import random
import statistics
from collections.abc import Callable
from typing import Any

from turnkit import Game
from turnkit.toolkit import random_play

SAMPLE_SIZE = 200
SAMPLE_PLIES = 100
"""The sample has at least `SAMPLE_SIZE` positions, from random games of at most this length."""
REACH = 0.9
"""How far an estimate may get from an even result to the best. So a sure result outranks it."""
MAX_LEAD = 1e15
"""An infinite lead is cut down to this, since infinity divided by infinity is no number."""


def as_payoffs(game: Game[Any, Any]) -> Callable[[Any, Any, int], float]:
    """Return an evaluation that orders positions as the game's does, but lies within the payoffs.

    The scale is learned from random play, so `1000 * f + 5` plays as `f` does.
    """
    estimates, payoffs = _sample(game)
    centre, spread = _centre_and_spread(estimates)
    least, most = _payoff_range(game, payoffs)
    even = (least + most) / 2
    reach = REACH * (most - least) / 2

    def expected_payoff(game: Any, state: Any, seat: int) -> float:
        lead: float = (game.evaluate(state, seat) - centre) / spread
        lead = max(-MAX_LEAD, min(lead, MAX_LEAD))
        # `lead / (1 + abs(lead))`, the softsign function, maps any number to between -1 and 1.
        return even + reach * lead / (1 + abs(lead))

    return expected_payoff


def _sample(game: Game[Any, Any]) -> tuple[list[float], list[float]]:
    """Return the estimates and the payoffs that random play meets.

    The seed is fixed, so every match gets the same scale.
    """
    rng = random.Random(0)
    states: list[Any] = []
    while len(states) < SAMPLE_SIZE:
        states.extend(step.state for step in random_play(game, rng, SAMPLE_PLIES))

    estimates: list[float] = []
    payoffs: list[float] = []
    for state in states:
        outcome = game.outcome(state)
        if outcome is None:
            estimates.extend(game.evaluate(state, seat) for seat in range(game.seats))
        else:
            payoffs.extend(outcome)
    return estimates, payoffs


def _centre_and_spread(estimates: list[float]) -> tuple[float, float]:
    """Return the estimates' median, and twice their median distance from it.

    A huge estimate says "as good as won". With means in place of medians, it would make all the
    other estimates look alike.
    """
    finite = [estimate for estimate in estimates if math.isfinite(estimate)]
    centre = statistics.median(finite) if finite else 0.0
    distances = [abs(estimate - centre) for estimate in finite if estimate != centre]
    typical_distance = statistics.median(distances) if distances else 1.0
    return centre, 2 * typical_distance


def _payoff_range(game: Game[Any, Any], payoffs_seen: list[float]) -> tuple[float, float]:
    """Return the game's declared range, or else the range that was seen, or else -1 to 1."""
    if game.payoff_range is not None:
        return game.payoff_range
    if len(set(payoffs_seen)) > 1:
        return min(payoffs_seen), max(payoffs_seen)
    return -1, 1
