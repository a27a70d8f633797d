"""Times random games on the plain and on the compiled rules, for `engine compile` to report."""

import random
import time
from collections.abc import Callable

from turnkit import random_move
from turnkit_fast.bridge import MAX_PLAYOUT
from turnkit_fast.compiler.errors import Deoptimization
from turnkit_fast.compiler.runtime import array
from turnkit_fast.entries import PLAY_MANY
from turnkit_fast.positions import RandomGenerator
from turnkit_fast.rules import CompiledRules

SECONDS = 0.03
"""How long each kind of rules is timed."""


def speedup(rules: CompiledRules) -> float:
    """Return how many times as many random games the compiled rules play in the same time."""
    game = rules.game
    plain_rng = random.Random(0)
    compiled_rng = RandomGenerator(1)
    pair = array(rules.Position, 2)
    start = rules.position(game.start())

    def play_plain() -> int:
        state = game.start()
        for _ in range(MAX_PLAYOUT):
            if game.outcome(state) is not None:
                break
            state = game.apply(state, random_move(game, state, plain_rng))
        return 1

    def play_compiled() -> int:
        try:
            return int(rules.routine(PLAY_MANY)(rules.context, start, pair, compiled_rng))
        except Deoptimization:
            return 1

    return _games_per_second(play_compiled) / _games_per_second(play_plain)


def _games_per_second(play: Callable[[], int]) -> float:
    """Return the rate of a function that plays some games and returns their number."""
    began = time.perf_counter()
    games = 0
    seconds = 0.0
    while seconds < SECONDS:
        games += play()
        seconds = time.perf_counter() - began
    return games / seconds
