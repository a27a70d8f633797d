import itertools
import logging

log = logging.getLogger(__name__)


class OutOfNodes(Exception):
    pass


def move(game, state):
    me = game.turn(state)
    nodes = 0

    def value(s, depth, alpha, beta):
        nonlocal nodes
        nodes += 1
        if nodes > 3000:
            raise OutOfNodes(f"stopped after {nodes} nodes")
        over = game.outcome(s)
        if over:
            return over[me] * 1e6
        if not depth:
            return s.cells.count(me) - s.cells.count(1 - me)
        maximizing = game.turn(s) == me
        for m in game.moves(s):
            v = value(game.apply(s, m), depth - 1, alpha, beta)
            if maximizing:
                alpha = max(alpha, v)
            else:
                beta = min(beta, v)
            if alpha >= beta:
                break
        return alpha if maximizing else beta

    best = game.moves(state)[0]
    for depth in itertools.count(1):
        try:
            scores = {m: value(game.apply(state, m), depth, -1e9, 1e9) for m in game.moves(state)}
        except OutOfNodes as why:
            log.debug("depth %d: %s", depth, why)
            break
        best = max(scores, key=scores.get)
        if depth > 36:
            break
    return best
