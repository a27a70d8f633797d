"""Collects positions from seeded random play, by the plain rules."""

import random
from typing import Any

from turnkit import Game
from turnkit.toolkit import Step, random_play
from turnkit_fast.compiler.effort import check_limits

MIN_STATES = 300
"""Games are played until the sample has this many states."""
MAX_PLIES = 300
"""A game is cut off after this many moves."""


def sample(game: Game[Any, Any]) -> list[Step]:
    """Return the steps of some random games. The seed is fixed, so they are always the same."""
    rng = random.Random(0)
    steps: list[Step] = []
    while len(steps) < MIN_STATES:
        for step in random_play(game, rng, MAX_PLIES):
            check_limits()
            steps.append(step)
    return steps
