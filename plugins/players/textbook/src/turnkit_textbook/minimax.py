"""Minimax (von Neumann 1928; Shannon 1950): I take the highest value, and the others the lowest."""

from collections.abc import Callable
from typing import Any

from turnkit import Game


def minimax(
    game: Game[Any, Any], state: Any, me: int, depth: float, visit: Callable[[Any], None]
) -> dict[Any, float]:
    """The value of each of my moves, looking `depth` plies ahead. `visit` counts the positions."""

    def value(state: Any, depth: float) -> float:
        visit(state)
        payoffs = game.outcome(state)
        if payoffs is not None:
            return payoffs[me]
        if depth == 0:
            return game.evaluate(state, me)
        values = [value(game.apply(state, move), depth - 1) for move in game.moves(state)]
        return max(values) if game.turn(state) == me else min(values)

    visit(state)
    return {move: value(game.apply(state, move), depth - 1) for move in game.moves(state)}
