"""Tries a hidden game's rules compiled, `observe` among them, for `engine compile`."""

import random
import time
from typing import Any

from turnkit import CallTerms, CompiledFunction, HiddenGame, random_move

GAMES_COMPARED = 20
GAMES_TIMED = 200
MAX_PLIES = 300
_PRIME = 2**31 - 1
_TERMS = CallTerms(warn=lambda text: None)


def play_games(game: HiddenGame[Any, Any], start: Any, rng: random.Random, count: int) -> Any:
    """Play random games. Return the sum of p1's payoffs, and a checksum of what the seats saw.

    Views are numbered as they first appear, so the checksum shows which of them were equal.
    """
    numbers: dict[Any, int] = {}
    total, checksum = 0.0, 0
    for _ in range(count):
        state = start
        for _ in range(MAX_PLIES):
            for seat in range(game.seats):
                number = numbers.setdefault(game.observe(state, seat), len(numbers))
                checksum = (31 * checksum + number) % _PRIME
            payoffs = game.outcome(state)
            if payoffs is not None:
                total += payoffs[0]
                break
            state = game.apply(state, random_move(game, state, rng))
    return total, checksum


def check(runner: CompiledFunction, game: HiddenGame[Any, Any]) -> None:
    """Compile `play_games`, and raise `Unsupported` unless they agree with the plain ones."""
    trial = (game, game.start(), random.Random(0), GAMES_COMPARED)
    runner.check(trial, _TERMS)


def speedup(runner: CompiledFunction, game: HiddenGame[Any, Any]) -> float:
    """Return how many times as fast random games are on the compiled rules."""
    runner.run((game, game.start(), random.Random(0), GAMES_TIMED), _TERMS)  # This may compile.
    began = time.perf_counter()
    runner.run((game, game.start(), random.Random(0), GAMES_TIMED), _TERMS)
    middle = time.perf_counter()
    play_games(game, game.start(), random.Random(0), GAMES_TIMED)
    return (time.perf_counter() - middle) / (middle - began)
