DEPTH = 4


def count(state, me):
    return state.cells.count(me) - state.cells.count(1 - me)


def minimax(game, state, depth, me):
    result = game.outcome(state)
    if result is not None:
        return 1000 * result[me], None
    if depth == 0:
        return count(state, me), None
    scored = [(minimax(game, game.apply(state, m), depth - 1, me)[0], m) for m in game.moves(state)]
    pick = max if game.turn(state) == me else min
    return pick(scored, key=lambda pair: pair[0])


def move(game, state):
    _, best = minimax(game, state, DEPTH, game.turn(state))
    return best
