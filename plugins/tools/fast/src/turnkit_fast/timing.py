"""Times random games on the plain and on the compiled rules, for `engine compile` to report."""

import contextlib
import random
import time
from collections.abc import Callable

from turnkit import random_move
from turnkit_fast.bridge import MAX_PLAYOUT
from turnkit_fast.compiler.errors import Deoptimization
from turnkit_fast.compiler.runtime import array
from turnkit_fast.positions import RandomGenerator
from turnkit_fast.rules import CompiledRules

SECONDS = 0.03


def speedup(rules: CompiledRules) -> float:
    game, rng, dice = rules.game, random.Random(0), RandomGenerator(1)
    pair, start = array(rules.Position, 2), rules.position(game.start())

    def plain() -> int:
        state = game.start()
        for _ in range(MAX_PLAYOUT):
            if game.outcome(state) is not None:
                break
            state = game.apply(state, random_move(game, state, rng))
        return 1

    def compiled() -> int:
        with contextlib.suppress(Deoptimization):
            return int(rules.routine("play_many")(rules.context, start, pair, dice))
        return 1

    return _rate(compiled) / _rate(plain)


def _rate(play: Callable[[], int]) -> float:
    began, games = time.perf_counter(), 0
    while (spent := time.perf_counter() - began) < SECONDS:
        games += play()
    return games / spent
