"""Negamax with a transposition table.

The table is kept between moves, since most of the previous search is still
useful two plies later. `nodes` and `hits` are for the plots in the write-up.
"""

from math import inf

EXACT, LOWER, UPPER = range(3)
MAX_ENTRIES = 300_000

table = {}  # state -> (depth, flag, value, best move)
nodes = 0
hits = 0


def negamax(game, state, depth, alpha, beta):
    """Return (value for the player to move, best move)."""
    global nodes, hits
    nodes += 1

    seat = game.turn(state)
    payoff = game.outcome(state)
    if payoff is not None:
        return 2 * payoff[seat], None
    if depth == 0:
        return game.evaluate(state, seat), None

    alpha_orig = alpha
    hint = None
    if state in table:
        stored_depth, flag, value, hint = table[state]
        if stored_depth >= depth and (
            flag == EXACT or (flag == LOWER and value >= beta) or (flag == UPPER and value <= alpha)
        ):
            hits += 1
            return value, hint

    best, best_move = -inf, None
    for m in sorted(game.moves(state), key=lambda m: m != hint):
        value, _ = negamax(game, game.apply(state, m), depth - 1, -beta, -alpha)
        if -value > best:
            best, best_move = -value, m
        alpha = max(alpha, best)
        if alpha >= beta:
            break

    if best <= alpha_orig:
        flag = UPPER
    elif best >= beta:
        flag = LOWER
    else:
        flag = EXACT
    table[state] = (depth, flag, best, best_move)
    return best, best_move


def move(game, state):
    if len(table) > MAX_ENTRIES:
        table.clear()
    depth = 12 if state.cells.count(2) <= 10 else 8
    return negamax(game, state, depth, -inf, inf)[1]


def stats():
    return f"{nodes} nodes, {hits} table hits, {len(table)} entries"
