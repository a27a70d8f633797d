"""Searches for games as students write them: right ones in many styles, and wrong ones."""

import math
import random

INF = math.inf


def _value(game, state, me, depth, alpha, beta, cuts="max min", loose=False, order=list):
    payoffs = game.outcome(state)
    if payoffs is not None:
        return payoffs[me]
    if depth == 0:
        return game.evaluate(state, me)
    is_max = game.turn(state) == me
    best = -INF if is_max else INF
    for move in order(game.moves(state)):
        window = (alpha, beta)
        if "shallow" in cuts:
            window = (best, INF) if is_max else (-INF, best)
        value = _value(game, game.apply(state, move), me, depth - 1, *window, cuts, loose, order)
        best = max(best, value) if is_max else min(best, value)
        alpha, beta = (max(alpha, best), beta) if is_max else (alpha, min(beta, best))
        is_outside = alpha > beta if loose else alpha >= beta
        if is_outside and ("max" if is_max else "min") in cuts:
            break
    return best


def _pick(game, state, depth=99, me=None, **style):
    me = game.turn(state) if me is None else me

    def worth(move):
        return _value(game, game.apply(state, move), me, depth - 1, -INF, INF, **style)

    return max(game.moves(state), key=worth)


def fresh_windows(game, state, depth=99):
    return _pick(game, state, depth)


def loose_and_backwards(game, state, depth=99):
    return _pick(game, state, depth, loose=True, order=lambda moves: list(moves)[::-1])


def shuffled(game, state, depth=99):
    return _pick(game, state, depth, order=lambda moves: random.sample(list(moves), len(moves)))


def deepening(game, state, depth=12):
    return [_pick(game, state, plies) for plies in range(1, depth + 1)][-1]


def negamax(game, state, depth=99, alpha=-INF, beta=INF):
    """Fail-hard, with its successors sorted. It returns (value, move)."""
    me = game.turn(state)
    if game.outcome(state) is not None:
        return game.outcome(state)[me], None
    if depth == 0:
        return game.evaluate(state, me), None
    children = [(move, game.apply(state, move)) for move in game.moves(state)]
    children.sort(key=lambda child: -game.evaluate(child[1], me))
    best = None
    for move, child in children:
        value = -negamax(game, child, depth - 1, -beta, -alpha)[0]
        if value > alpha:
            alpha, best = value, move
        if alpha >= beta:
            break
    return alpha, best


def only_the_value(game, state, depth=99):
    return _value(game, state, game.turn(state), depth, -INF, INF)


def from_the_book(state, game):
    player = game.to_move(state)

    def search(state, alpha, beta):
        if game.terminal_test(state):
            return None, game.utility(state, player)
        sign = 1 if game.to_move(state) == player else -1
        best = None, -sign * INF
        for action in game.actions(state):
            value = search(game.result(state, action), alpha, beta)[1]
            if sign * value > sign * best[1]:
                best = action, value
            alpha, beta = (max(alpha, value), beta) if sign > 0 else (alpha, min(beta, value))
            if alpha >= beta:
                break
        return best

    return search(state, -INF, INF)


def reads_the_sticks(game, state):
    _sticks, _seat = state
    return _pick(game, state)


def minimax(game, state, depth=99):
    return _pick(game, state, depth, cuts="")


def half_pruned(game, state, depth=99):
    return _pick(game, state, depth, cuts="min")


def shallow(game, state):
    return _pick(game, state, cuts="max min shallow")


def always_for_p1(game, state):
    return _pick(game, state, me=0)


def too_deep(game, state, depth):
    return _pick(game, state, depth + 1)


def depth_first(game, state, depth):
    """It asks for the estimate at the depth limit, even if the game is over there."""

    def value(state, depth):
        if depth == 0:
            return game.evaluate(state, me)
        if game.outcome(state) is not None:
            return game.outcome(state)[me]
        values = [value(game.apply(state, move), depth - 1) for move in game.moves(state)]
        return max(values) if game.turn(state) == me else min(values)

    me = game.turn(state)
    return max(game.moves(state), key=lambda move: value(game.apply(state, move), depth - 1))


def knows_who_wins(game, state):
    """In Nim, whoever can't move has lost."""

    def wins(state):
        return any(not wins(game.apply(state, move)) for move in game.moves(state))

    return min(game.moves(state), key=lambda move: wins(game.apply(state, move)))


def formula(game, state):
    sticks, _ = state
    return sticks % 4 or 1


def _expected(game, state, me, depth, even_odds):
    if game.outcome(state) is not None:
        return game.outcome(state)[me]
    if game.turn(state) == -1:
        chances = game.chances(state)
        return sum(
            (1 / len(chances) if even_odds else odds)
            * _expected(game, game.apply(state, move), me, depth, even_odds)
            for move, odds in chances
        )
    if depth == 0:
        return game.evaluate(state, me)
    values = [
        _expected(game, game.apply(state, move), me, depth - 1, even_odds)
        for move in game.moves(state)
    ]
    return max(values) if game.turn(state) == me else min(values)


def expectimax(game, state, depth, even_odds=False):
    def worth(move):
        return _expected(game, game.apply(state, move), game.turn(state), depth - 1, even_odds)

    return max(game.moves(state), key=worth)


def even_odds(game, state, depth):
    return expectimax(game, state, depth, even_odds=True)


def _with_a_table(game, state, keeps_bounds):
    me = game.turn(state)
    table = {}

    def value(state, alpha, beta):
        if game.outcome(state) is not None:
            return game.outcome(state)[me]
        if state in table:
            return table[state]
        is_max = game.turn(state) == me
        best, window = -INF if is_max else INF, (alpha, beta)
        for move in game.moves(state):
            child = value(game.apply(state, move), alpha, beta)
            best = max(best, child) if is_max else min(best, child)
            alpha, beta = (max(alpha, best), beta) if is_max else (alpha, min(beta, best))
            if alpha >= beta:
                break
        if keeps_bounds or window[0] < best < window[1]:
            table[state] = best
        return best

    return max(game.moves(state), key=lambda move: value(game.apply(state, move), -INF, INF))


def sound_table(game, state):
    return _with_a_table(game, state, keeps_bounds=False)


def unsound_table(game, state):
    return _with_a_table(game, state, keeps_bounds=True)


def unswapped(game, state, alpha=-INF, beta=INF):
    """Negamax that negates its window, and forgets to swap the ends."""
    if game.outcome(state) is not None:
        return game.outcome(state)[game.turn(state)], None
    best = -INF, None
    for move in game.moves(state):
        value = -unswapped(game, game.apply(state, move), -alpha, -beta)[0]
        if value > best[0]:
            best = value, move
        alpha = max(alpha, value)
        if alpha >= beta:
            break
    return best


def takes_an_equal_bound(game, state):
    best = -INF
    for move in game.moves(state):
        value = _value(game, game.apply(state, move), game.turn(state), 99, best, INF)
        if value >= best:
            best, answer = value, move
    return answer
