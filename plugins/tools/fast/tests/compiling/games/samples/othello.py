"""Othello 8x8: the board is a tuple of 64 cells, the state a NamedTuple."""

from typing import NamedTuple

import attrs
from turnkit import Game

EMPTY, BLACK, WHITE = 0, 1, 2
PASS = 64
DIRECTIONS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


class State(NamedTuple):
    board: tuple[int, ...]
    player: int  # BLACK or WHITE


def flips(board, player, square):
    """The discs that `player` would turn over by playing on `square`."""
    if board[square] != EMPTY:
        return []
    row, col = divmod(square, 8)
    flipped = []
    for dr, dc in DIRECTIONS:
        r, c, line = row + dr, col + dc, []
        while 0 <= r < 8 and 0 <= c < 8 and board[8 * r + c] == 3 - player:
            line.append(8 * r + c)
            r, c = r + dr, c + dc
        if line and 0 <= r < 8 and 0 <= c < 8 and board[8 * r + c] == player:
            flipped.extend(line)
    return flipped


def can_move(board, player):
    return any(flips(board, player, square) for square in range(64))


@attrs.frozen
class Othello(Game):
    """Outflank discs to turn them over. Most discs wins."""

    def start(self):
        board = [EMPTY] * 64
        board[27] = board[36] = WHITE
        board[28] = board[35] = BLACK
        return State(tuple(board), BLACK)

    def turn(self, state):
        return state.player - 1

    def moves(self, state):
        return [sq for sq in range(64) if flips(state.board, state.player, sq)] or [PASS]

    def apply(self, state, move):
        if move == PASS:
            return state._replace(player=3 - state.player)
        board = list(state.board)
        for square in [move, *flips(state.board, state.player, move)]:
            board[square] = state.player
        return State(tuple(board), 3 - state.player)

    def outcome(self, state):
        if can_move(state.board, BLACK) or can_move(state.board, WHITE):
            return None
        black, white = state.board.count(BLACK), state.board.count(WHITE)
        if black == white:
            return (0, 0)
        return (1, -1) if black > white else (-1, 1)

    def format_move(self, state, move):
        return "pass" if move == PASS else f"{'abcdefgh'[move % 8]}{move // 8 + 1}"

    def render(self, state):
        rows = (" ".join(".XO"[cell] for cell in state.board[i : i + 8]) for i in range(0, 64, 8))
        return "  a b c d e f g h\n" + "\n".join(f"{n} {row}" for n, row in enumerate(rows, 1))
