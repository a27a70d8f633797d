"""The players of an evaluation's matches. Each looks at a number of positions that is fixed."""

import math
import random
from collections.abc import Callable
from typing import Any

from turnkit import CHANCE, Game, random_move

__tracebackhide__ = True

LARGEST_ESTIMATE = 1e15
WIN = 1e20
"""A win outweighs any estimate, so an evaluation may use any scale."""
PLAYOUT_MOVES = 200
"""How many random moves the Monte Carlo player makes, to choose one real move."""

Evaluate = Callable[[Any, int], float]
"""Returns how good a state is for a seat."""


def points(payoffs: Any, seat: int) -> float:
    """Return 1 if the seat has won, a half for a draw, and 0 for a loss."""
    if payoffs[seat] == payoffs[1 - seat]:
        return 0.5
    return 1.0 if payoffs[seat] > payoffs[1 - seat] else 0.0


def searched_move(
    game: Game[Any, Any], root: Any, depth: int, evaluate: Evaluate, rng: random.Random
) -> Any:
    """Return a best move by alpha-beta to this depth. Ties are broken at random."""
    me = game.turn(root)

    def value(state: Any, depth: int, alpha: float, beta: float) -> float:
        payoffs = game.outcome(state)
        if payoffs is not None:  # With more depth left, the end has come sooner.
            return (2 * points(payoffs, me) - 1) * WIN * (2 + depth)
        turn = game.turn(state)
        if turn == CHANCE:
            if depth < 0:  # One move of chance is made beyond the limit, and no more.
                return _bounded(evaluate(state, me))
            depth_left = depth if depth > 0 else -1
            return sum(
                odds * value(game.apply(state, move), depth_left, -math.inf, math.inf)
                for move, odds in game.chances(state)
                if odds > 0
            )
        if depth <= 0:
            return _bounded(evaluate(state, me))
        for move in game.moves(state):
            child = value(game.apply(state, move), depth - 1, alpha, beta)
            if turn == me:
                alpha = max(alpha, child)
            else:
                beta = min(beta, child)
            if alpha >= beta:
                break
        return alpha if turn == me else beta

    moves = list(game.moves(root))
    rng.shuffle(moves)
    best_move, best_value = moves[0], -math.inf
    if len(moves) == 1:
        return best_move
    for move in moves:
        move_value = value(game.apply(root, move), depth - 1, best_value, math.inf)
        if move_value > best_value:
            best_move, best_value = move, move_value
    return best_move


def _bounded(estimate: float) -> float:
    return max(-LARGEST_ESTIMATE, min(LARGEST_ESTIMATE, estimate))


def monte_carlo_move(game: Game[Any, Any], root: Any, rng: random.Random) -> Any:
    """Return the move after which random games go best. The moves take turns to be tried."""
    me = game.turn(root)
    moves = list(game.moves(root))
    rng.shuffle(moves)
    results: list[list[float]] = [[0.5] for _ in moves]  # An untried move counts as a draw.
    moves_left = PLAYOUT_MOVES
    games = 0
    while moves_left > 0:
        index = games % len(moves)
        state = game.apply(root, moves[index])
        moves_left -= 1
        while game.outcome(state) is None and moves_left > 0:
            state = game.apply(state, random_move(game, state, rng))
            moves_left -= 1
        if (payoffs := game.outcome(state)) is not None:
            results[index].append(points(payoffs, me))
        games += 1
    means = [sum(each) / len(each) for each in results]
    return moves[means.index(max(means))]
