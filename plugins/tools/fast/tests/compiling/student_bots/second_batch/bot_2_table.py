from collections import namedtuple
from enum import Enum, auto


class Bound(Enum):
    EXACT = auto()
    LOWER = auto()
    UPPER = auto()


Entry = namedtuple("Entry", "depth value bound best")
TABLE = {}
stats = {"hits": 0, "nodes": 0}


def evaluate(state):
    return sum(1 if c == state.seat else -1 for c in state.cells if c != 2)


def negamax(game, state, depth, alpha=float("-inf"), beta=float("inf")):
    stats["nodes"] += 1
    a0 = alpha
    if (e := TABLE.get(state)) and e.depth >= depth:
        stats["hits"] += 1
        if e.bound is Bound.EXACT:
            return e.value
        elif e.bound is Bound.LOWER:
            alpha = max(alpha, e.value)
        else:
            beta = min(beta, e.value)
        if alpha >= beta:
            return e.value
    out = game.outcome(state)
    if out is not None:
        return 100 * out[state.seat]
    if depth == 0:
        return evaluate(state)
    moves = list(game.moves(state))
    if e is not None and e.best in moves:
        moves.remove(e.best)
        moves.insert(0, e.best)
    value, best = float("-inf"), None
    for m in moves:
        child = game.apply(state, m)
        v = -negamax(game, child, depth - 1, -beta, -alpha)
        if v > value:
            value, best = v, m
        alpha = max(alpha, v)
        if alpha >= beta:
            break
    bound = Bound.UPPER if value <= a0 else Bound.LOWER if value >= beta else Bound.EXACT
    TABLE[state] = Entry(depth, value, bound, best)
    return value


def move(game, state):
    if len(TABLE) > 200_000:
        TABLE.clear()
    negamax(game, state, 5)
    return TABLE[state].best
