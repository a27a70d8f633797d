"""Positions from seeded random play, by the plain rules."""

import random
from typing import Any, NamedTuple

from turnkit import Game, random_move

STATES = 300
"""Games are played until there are this many."""
PLIES = 300


class Step(NamedTuple):
    state: Any
    before: "Step | None"
    move: Any

    def moves(self, game: Game[Any, Any]) -> tuple[str, ...]:
        """The names of the moves that lead here."""
        names, step = [], self
        while step.before:
            names.append(game.format_move(step.before.state, step.move))
            step = step.before
        return tuple(reversed(names))


def sample(game: Game[Any, Any]) -> list[Step]:
    rng = random.Random(0)
    steps: list[Step] = []
    while len(steps) < STATES:
        steps.append(step := Step(game.start(), None, None))
        for _ in range(PLIES):
            if game.outcome(step.state) is not None:
                break
            move = random_move(game, step.state, rng)
            steps.append(step := Step(game.apply(step.state, move), step, move))
    return steps
