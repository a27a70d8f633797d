"""Shallow search over a learned value function, V(s) = tanh(w . x + b).

The training loop calls td_update() or set_weights() between moves.
"""

import numpy as np

SEARCH_DEPTH = 5

_quadrant = np.array([[0.90, -0.25, 0.12], [-0.25, -0.40, -0.04], [0.12, -0.04, 0.02]])
_top = np.hstack([_quadrant, np.fliplr(_quadrant)])

weights = 0.4 * np.vstack([_top, np.flipud(_top)]).ravel()  # shape (36,)
params = {"bias": 0.0, "mobility": 0.04, "lr": 0.01}


def features(state, seat):
    """+1 for own discs, -1 for the opponent's, 0 for empty."""
    board = np.asarray(state.cells)
    return (board == seat).astype(float) - (board == 1 - seat)


def value(game, state):
    """Value for the side to move."""
    x = features(state, game.turn(state))
    z = weights @ x + params["mobility"] * len(game.moves(state)) + params["bias"]
    return float(np.tanh(z))


def set_weights(w):
    global weights
    weights = np.array(w, dtype=float).reshape(36)


def td_update(game, state, target):
    """One gradient step on the squared error. Returns the loss."""
    v = value(game, state)
    step = params["lr"] * (target - v) * (1 - v**2)
    weights[:] += step * features(state, game.turn(state))
    params["bias"] += step
    return (target - v) ** 2


def lookahead(game, state, depth, alpha=-np.inf, beta=np.inf):
    reward = game.outcome(state)
    if reward is not None:
        return reward[game.turn(state)]
    if depth == 0:
        return value(game, state)
    for a in game.moves(state):
        alpha = max(alpha, -lookahead(game, game.apply(state, a), depth - 1, -beta, -alpha))
        if alpha >= beta:
            break
    return alpha


def move(game, state):
    actions = game.moves(state)
    q = np.zeros(len(actions))
    for i, a in enumerate(actions):
        q[i] = -lookahead(game, game.apply(state, a), SEARCH_DEPTH - 1)
    return actions[int(np.argmax(q))]
