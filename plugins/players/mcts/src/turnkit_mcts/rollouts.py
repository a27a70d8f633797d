"""Random moves and random games, which both searches use. These are compiled with the searches."""

import random
from collections.abc import Sequence
from typing import Any

from turnkit import CHANCE, Rules
from turnkit.toolkit import stuck

Payoffs = Sequence[float]


def random_move(game: Rules[Any, Any], state: Any, rng: random.Random) -> Any:
    """Return a random move. A seat's are equally likely, and chance follows its probabilities."""
    if game.turn(state) == CHANCE:
        chances = game.chances(state)
        return chances[drawn_index(chances, rng)][0]
    moves = game.moves(state)
    if len(moves) == 0:
        raise stuck(game, state)
    # The 32 bits are a fraction of 1, which is scaled to an index. That is quicker than `choice`.
    return moves[(rng.getrandbits(32) * len(moves)) >> 32]


def drawn_index(chances: Sequence[tuple[Any, float]], rng: random.Random) -> int:
    """Return the index of one of these `(move, probability)` pairs, as a roulette wheel would."""
    left = rng.random()
    drawn = 0
    for index in range(len(chances)):
        probability = float(chances[index][1])
        if probability > 0:
            drawn = index
            left -= probability
            if left < 0:
                break
    return drawn


def payoff_scale(payoff_range: tuple[float, float] | None) -> float:
    """Return half the width of the payoffs' range, which UCB1's exploration is multiplied by.

    Without a declared range it is 0, and a search raises it as it meets payoffs.
    """
    if payoff_range is None:
        return 0.0
    least, most = payoff_range
    return (most - least) / 2
