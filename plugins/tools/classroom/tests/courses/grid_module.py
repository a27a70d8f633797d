"""Tic-tac-toe as a module of functions, the shape that CS50's AI course asks for. It is correct, and unpruned."""

import copy

X, O, EMPTY = "X", "O", None
LINES = [[(r, c) for c in range(3)] for r in range(3)] + [
    [(r, c) for r in range(3)] for c in range(3)
]
LINES += [[(i, i) for i in range(3)], [(i, 2 - i) for i in range(3)]]


def initial_state():
    return [[EMPTY] * 3 for _ in range(3)]


def player(board):
    return X if len(actions(board)) % 2 else O


def actions(board):
    return {(r, c) for r in range(3) for c in range(3) if board[r][c] is EMPTY}


def result(board, action):
    if action not in actions(board):
        raise ValueError("that square is taken")
    after = copy.deepcopy(board)
    after[action[0]][action[1]] = player(board)
    return after


def winner(board):
    for mark in (X, O):
        if any(all(board[r][c] == mark for r, c in line) for line in LINES):
            return mark
    return None


def terminal(board):
    return winner(board) is not None or not actions(board)


def utility(board):
    return {X: 1, O: -1, None: 0}[winner(board)]


def worth(board):
    if terminal(board):
        return utility(board)
    return (max if player(board) == X else min)(worth(result(board, a)) for a in actions(board))


def minimax(board):
    if terminal(board):
        return None
    return (max if player(board) == X else min)(
        actions(board), key=lambda a: worth(result(board, a))
    )
