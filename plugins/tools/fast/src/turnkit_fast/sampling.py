"""Positions from seeded random play, by the plain rules."""

import random
from typing import Any

from turnkit import Game
from turnkit.toolkit import Step, random_play
from turnkit_fast.compiler.effort import check_limits

STATES = 300
"""Games are played until there are this many."""
PLIES = 300


def sample(game: Game[Any, Any]) -> list[Step]:
    rng = random.Random(0)
    steps: list[Step] = []
    while len(steps) < STATES:
        for step in random_play(game, rng, PLIES):
            check_limits()
            steps.append(step)
    return steps
