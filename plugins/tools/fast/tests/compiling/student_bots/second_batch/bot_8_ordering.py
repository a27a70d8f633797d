from collections import Counter
from functools import lru_cache
from math import inf
from operator import itemgetter

history = Counter()
killers = [[None, None] for _ in range(16)]


@lru_cache(maxsize=50000)
def material(cells, seat):
    c = Counter(cells)
    return (
        c[seat]
        - c[1 - seat]
        + 8 * sum((cells[i] == seat) - (cells[i] == 1 - seat) for i in (0, 5, 30, 35))
    )


def ordered(game, state, ply):
    ranked = [((m in killers[ply], history[state.seat, m]), m) for m in game.moves(state)]
    ranked.sort(key=itemgetter(0), reverse=True)
    for _, m in ranked:
        yield m, game.apply(state, m)


def pvs(game, state, depth, ply, alpha, beta):
    if (end := game.outcome(state)) is not None:
        return end[state.seat] * 500, []
    if depth <= 0:
        return material(state.cells, state.seat), []
    line = []
    for i, (m, child) in enumerate(ordered(game, state, ply)):
        v, rest = pvs(game, child, depth - 1, ply + 1, -alpha - 1 if i else -beta, -alpha)
        if i and alpha < -v < beta:
            v, rest = pvs(game, child, depth - 1, ply + 1, -beta, -alpha)
        if -v > alpha:
            alpha, line = -v, [m, *rest]
        if alpha >= beta:
            history[state.seat, m] += depth**2
            killers[ply] = [m, killers[ply][0]]
            break
    return alpha, line


def move(game, state):
    for k in history:
        history[k] //= 2
    score, (first, *_) = pvs(game, state, 5, 0, -inf, inf)
    return first
