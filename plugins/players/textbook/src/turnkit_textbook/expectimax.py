"""Expectimax (Michie 1966), or expectiminimax: minimax, with an average wherever chance moves."""

from collections.abc import Callable
from typing import Any

from turnkit import CHANCE, Game


def expectimax(
    game: Game[Any, Any], state: Any, me: int, depth: float, visit: Callable[[Any], None]
) -> dict[Any, float]:
    """The expected value of each of my moves. A move of chance counts as a ply."""

    def value(state: Any, depth: float) -> float:
        visit(state)
        payoffs = game.outcome(state)
        if payoffs is not None:
            return payoffs[me]
        if depth == 0:
            return game.evaluate(state, me)
        if game.turn(state) == CHANCE:
            return sum(
                probability * value(game.apply(state, move), depth - 1)
                for move, probability in game.chances(state)
                if probability > 0
            )
        values = [value(game.apply(state, move), depth - 1) for move in game.moves(state)]
        return max(values) if game.turn(state) == me else min(values)

    visit(state)
    return {move: value(game.apply(state, move), depth - 1) for move in game.moves(state)}
