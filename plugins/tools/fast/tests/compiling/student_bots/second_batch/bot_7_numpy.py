import numpy as np

Q = np.array([[30, -8, 4], [-8, -12, -1], [4, -1, 1]])
W = np.block([[Q, np.fliplr(Q)], [np.flipud(Q), np.flip(Q)]])


def evaluate(state, me):
    board = np.array(state.cells).reshape(6, 6)
    return float(np.sum(W * (board == me)) - W[board == 1 - me].sum())


def search(game, state, depth, alpha, beta):
    out = game.outcome(state)
    if out is not None:
        return 1000.0 * out[state.seat]
    if depth == 0:
        return evaluate(state, state.seat)
    best = -np.inf
    for m in game.moves(state):
        best = max(best, -search(game, game.apply(state, m), depth - 1, -beta, -max(alpha, best)))
        if best >= beta:
            break
    return best


def move(game, state):
    moves = game.moves(state)
    values = np.zeros(len(moves))
    for i, m in enumerate(moves):
        values[i] = -search(game, game.apply(state, m), 3, -np.inf, np.inf)
    return moves[int(np.argmax(values))]
