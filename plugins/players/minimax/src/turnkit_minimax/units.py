"""Brings a bot writer's evaluation within the payoffs, in a way that keeps averages true.

`Scale` squeezes large estimates and keeps only their order. That is enough for taking the highest
or the lowest, but the average at a chance position needs the estimates in proportion.
"""

import math
import random
from collections.abc import Callable
from typing import Any

from turnkit import Game
from turnkit.toolkit import Step, has_own, random_play

SAMPLES, PLIES = 200, 100
HEADROOM = 16
"""A search may meet estimates this many times as large as any that random play met."""


def unit_of(game: Game[Any, Any], seat: int) -> float:
    """What to divide the game's estimates by. It is a power of two, so nothing is rounded."""
    if not has_own(game, "chances"):
        return 1.0
    rng, steps = random.Random(0), list[Step]()
    while len(steps) < SAMPLES:
        steps += random_play(game, rng, PLIES)
    sizes, payoffs = [0.0], list[float]()
    for step in steps:
        if (outcome := game.outcome(step.state)) is not None:
            payoffs += outcome
        else:
            sizes.append(abs(game.evaluate(step.state, seat)))
    largest = max(size for size in sizes if size < 1e100)
    room = max(map(abs, game.payoff_range or payoffs or [1])) or 1
    if largest <= room:  # Its author has kept to the payoffs' own units.
        return 1.0
    return math.ldexp(1, math.ceil(math.log2(HEADROOM * largest / room)))


def divided(game: Game[Any, Any], unit: float) -> Callable[[Any, Any, int], float]:
    """The game's evaluation, in that unit."""

    def estimate(_: Any, state: Any, seat: int) -> float:
        return game.evaluate(state, seat) / unit

    return estimate
