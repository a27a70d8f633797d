"""Positions from seeded random play, by the plain rules."""

import random
from typing import Any

from turnkit import Game
from turnkit.toolkit import Step, random_play

STATES = 300
"""Games are played until there are this many."""
PLIES = 300


def sample(game: Game[Any, Any]) -> list[Step]:
    rng = random.Random(0)
    steps: list[Step] = []
    while len(steps) < STATES:
        steps += random_play(game, rng, PLIES)
    return steps
