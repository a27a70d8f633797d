"""Walks through a game's positions: breadth first, or at random.

Each walk is a generator, so a caller can stop reading when it has seen enough.
"""

import collections
import random
from collections.abc import Iterator
from typing import Any

import attrs

from turnkit._api.game import Rules, possible_moves
from turnkit._api.moves import random_move


@attrs.define(eq=False, repr=False)
class Step:
    """A position, with the move that led to it and the step before."""

    state: Any
    move: Any = None
    before: "Step | None" = None

    def names(self, game: Rules[Any, Any]) -> tuple[str, ...]:
        """Return the names of the moves that lead here."""
        names = []
        step = self
        while step.before:
            names.append(game.format_move(step.before.state, step.move))
            step = step.before
        return tuple(reversed(names))


def reachable(game: Rules[Any, Any], start: Step | None = None) -> Iterator[Step]:
    """Yield each position once, by breadth-first search, and so with a shortest way there."""
    first = start or Step(game.start())
    reached = {first.state}
    queue = collections.deque([first])
    yield first
    while queue:
        step = queue.popleft()
        if game.outcome(step.state) is not None:
            continue
        for move in possible_moves(game, step.state):
            child = game.apply(step.state, move)
            if child not in reached:
                reached.add(child)
                child_step = Step(child, move, step)
                queue.append(child_step)
                yield child_step


def random_play(
    game: Rules[Any, Any], rng: random.Random, plies: int, start: Step | None = None
) -> Iterator[Step]:
    """Yield the positions of one random game, from the first to its end or to that many plies."""
    step = start or Step(game.start())
    yield step
    for _ in range(plies):
        if game.outcome(step.state) is not None:
            return
        move = random_move(game, step.state, rng)
        step = Step(game.apply(step.state, move), move, step)
        yield step
