"""Brings a bot writer's evaluation within the payoffs, in a way that keeps averages true.

`Scale` squeezes large estimates and keeps only their order. That is enough for taking the highest
or the lowest, but the average at a chance position needs the estimates in proportion. So in a game
with chance, all estimates are divided by one number, their *unit*.
"""

import math
import random
from collections.abc import Callable
from typing import Any

from turnkit import Game, traits
from turnkit.toolkit import random_play

SAMPLE_SIZE = 200
SAMPLE_PLIES = 100
"""The sample has at least `SAMPLE_SIZE` positions, from random games of at most this length."""
HEADROOM = 16
"""A search may meet estimates this many times as large as any that random play met."""
AS_GOOD_AS_WON = 1e100
"""An estimate of this size stands for a sure result, and says nothing about the usual ones."""


def unit_of(game: Game[Any, Any], seat: int) -> float:
    """Return what to divide the game's estimates by: a power of two, so that nothing is rounded."""
    if not traits(game).has_chance:
        return 1.0
    largest_estimate = 0.0
    payoffs: list[float] = []
    for state in _sample_states(game):
        outcome = game.outcome(state)
        if outcome is not None:
            payoffs.extend(outcome)
            continue
        size = abs(game.evaluate(state, seat))
        if size < AS_GOOD_AS_WON:
            largest_estimate = max(largest_estimate, size)

    known_payoffs = game.payoff_range or payoffs
    largest_payoff = max((abs(payoff) for payoff in known_payoffs), default=0)
    if largest_payoff == 0:  # Nothing is known of the payoffs' size.
        largest_payoff = 1
    if largest_estimate <= largest_payoff:  # The author has kept to the payoffs' own units.
        return 1.0
    exponent = math.ceil(math.log2(HEADROOM * largest_estimate / largest_payoff))
    return 2.0**exponent


def divided(game: Game[Any, Any], unit: float) -> Callable[[Any, Any, int], float]:
    """Return the game's evaluation, divided by that unit."""

    def estimate(_: Any, state: Any, seat: int) -> float:
        return game.evaluate(state, seat) / unit

    return estimate


def _sample_states(game: Game[Any, Any]) -> list[Any]:
    """Return positions from random play. The seed is fixed, so every match gets the same unit."""
    rng = random.Random(0)
    states: list[Any] = []
    while len(states) < SAMPLE_SIZE:
        states.extend(step.state for step in random_play(game, rng, SAMPLE_PLIES))
    return states
