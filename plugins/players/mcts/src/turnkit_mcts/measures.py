"""Measures a game's random games, so that a slow game can be given fewer simulations."""

import functools
import random
from typing import Any, NamedTuple

from turnkit import Game
from turnkit.toolkit import possible_moves, random_play
from turnkit_mcts.search import MAX_ROLLOUT

TRIAL_ROLLOUTS = 3
USUAL_ROLLOUT_PLIES = 20
MOVES_THAT_DOUBLE_A_PLY = 32
"""Listing this many moves takes about as long as the rest of a ply."""


class Rollouts(NamedTuple):
    """What a few random games from the start were like."""

    plies: int
    """Their mean length."""
    slowness: int
    """How many times as much work as usual one of them is."""


def of_rollouts(game: Game[Any, Any]) -> Rollouts:
    """Return the measures of a game. The seeds are fixed, so equal games can share them."""
    try:
        hash(game)
    except TypeError:
        return _measure(game)
    return _measure_once(game)


def _measure(game: Game[Any, Any]) -> Rollouts:
    games = [random_play(game, random.Random(seed), MAX_ROLLOUT) for seed in range(TRIAL_ROLLOUTS)]
    plies = sum(len(list(steps)) - 1 for steps in games) // TRIAL_ROLLOUTS
    branching = len(possible_moves(game, game.start())) if plies else 0
    work_a_ply = 1 + branching // MOVES_THAT_DOUBLE_A_PLY
    return Rollouts(plies, max(1, plies * work_a_ply // USUAL_ROLLOUT_PLIES))


_measure_once = functools.lru_cache(maxsize=16, typed=True)(_measure)
