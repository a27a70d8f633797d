"""Estimates how many histories a game has, without walking through them (Knuth 1975).

One random game gives an estimate that is right on average: each position on its way stands for as
many as the product of the numbers of moves before it.
"""

import random
import statistics
from typing import Any

from turnkit import HiddenGame
from turnkit.toolkit import possible_moves

GROUPS, GAMES = 12, 10
MAX_PLIES = 300
_HUGE = 1e300


def cautious_estimate(game: HiddenGame[Any, Any]) -> float:
    """Return the least of several estimates, so that a few lucky games can't make it too high."""
    rng = random.Random(0)
    return min(statistics.fmean(_estimate(game, rng) for _ in range(GAMES)) for _ in range(GROUPS))


def _estimate(game: HiddenGame[Any, Any], rng: random.Random) -> float:
    """Return the estimate from one random game."""
    state, width, total = game.start(), 1.0, 1.0
    for _ in range(MAX_PLIES):
        if game.outcome(state) is not None:
            break
        moves = possible_moves(game, state)
        if len(moves) == 0:
            break
        width = min(width * len(moves), _HUGE)
        total += width
        state = game.apply(state, rng.choice(moves))
    return total
