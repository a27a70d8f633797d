# Assignment 2: minimax with alpha-beta pruning
# Evaluation = corners + mobility + discs (discs only really matter at the end)

DEPTH = 6
EMPTY = 2

# corner -> the three squares next to it
CORNERS = {0: [1, 6, 7], 5: [4, 10, 11], 30: [24, 25, 31], 35: [28, 29, 34]}


def my_eval(game, state, me):
    board = state.cells
    opp = 1 - me
    score = 0

    for corner in CORNERS:
        if board[corner] == me:
            score += 30
        elif board[corner] == opp:
            score -= 30
        else:
            # being next to an empty corner is bad
            for sq in CORNERS[corner]:
                if board[sq] == me:
                    score -= 7
                elif board[sq] == opp:
                    score += 7

    if game.turn(state) == me:
        score += 2 * len(game.moves(state))
    else:
        score -= 2 * len(game.moves(state))

    if board.count(EMPTY) < 8:
        score += 3 * (board.count(me) - board.count(opp))
    return score


def max_value(game, state, me, alpha, beta, depth):
    result = game.outcome(state)
    if result is not None:
        return result[me] * 1000
    if depth == 0:
        return my_eval(game, state, me)
    v = float("-inf")
    for m in game.moves(state):
        v = max(v, min_value(game, game.apply(state, m), me, alpha, beta, depth - 1))
        if v >= beta:
            return v
        alpha = max(alpha, v)
    return v


def min_value(game, state, me, alpha, beta, depth):
    result = game.outcome(state)
    if result is not None:
        return result[me] * 1000
    if depth == 0:
        return my_eval(game, state, me)
    v = float("inf")
    for m in game.moves(state):
        v = min(v, max_value(game, game.apply(state, m), me, alpha, beta, depth - 1))
        if v <= alpha:
            return v
        beta = min(beta, v)
    return v


def move(game, state):
    me = game.turn(state)
    best_move = None
    best_score = float("-inf")
    for m in game.moves(state):
        score = min_value(game, game.apply(state, m), me, best_score, float("inf"), DEPTH - 1)
        # print(m, score)
        if score > best_score:
            best_score = score
            best_move = m
    return best_move
