"""Alpha-beta (Knuth and Moore 1975): minimax, without the branches that can't change the choice.

Alpha is what I am already sure of on the way here, and beta is what the others can hold me to.
"""

from collections.abc import Callable
from math import inf
from typing import Any

from turnkit import Game


def alphabeta(
    game: Game[Any, Any], state: Any, me: int, depth: float, visit: Callable[[Any], None]
) -> dict[Any, float]:
    """The value of my best move. For a move that is no better than an earlier one, a bound."""

    def value(state: Any, depth: float, alpha: float, beta: float) -> float:
        visit(state)
        payoffs = game.outcome(state)
        if payoffs is not None:
            return payoffs[me]
        if depth == 0:
            return game.evaluate(state, me)
        is_mine = game.turn(state) == me
        best = -inf if is_mine else inf
        for move in game.moves(state):
            child = value(game.apply(state, move), depth - 1, alpha, beta)
            if is_mine:
                best, alpha = max(best, child), max(alpha, child)
            else:
                best, beta = min(best, child), min(beta, child)
            if alpha >= beta:
                break  # The cut-off: one side has something better, and won't let play come here.
        return best

    visit(state)
    values, alpha = {}, -inf
    for move in game.moves(state):
        values[move] = value(game.apply(state, move), depth - 1, alpha, inf)
        alpha = max(alpha, values[move])
    return values
