"""Pentago."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from turnkit import Game


def to_array(data):
    return np.frombuffer(data, dtype=np.int8).reshape(6, 6)


def has_five(mask):
    windows = sliding_window_view(mask, (5, 5))
    return bool(
        windows.all(axis=2).any()
        or windows.all(axis=3).any()
        or (np.trace(windows, axis1=2, axis2=3) == 5).any()
        or (np.trace(windows[..., ::-1], axis1=2, axis2=3) == 5).any()
    )


class Pentago(Game):
    def start(self):
        return np.zeros((6, 6), dtype=np.int8).tobytes()

    def turn(self, state):
        return int(np.count_nonzero(to_array(state)) % 2)

    def moves(self, state):
        empty = np.argwhere(to_array(state) == 0).tolist()
        return [(r, c, quad, k) for r, c in empty for quad in range(4) for k in (1, -1)]

    def apply(self, state, move):
        r, c, quad, k = move
        board = to_array(state).copy()
        colour = 1 - 2 * self.turn(state)
        board[r, c] = colour
        if not has_five(board == colour):  # five before the twist wins at once
            top, left = 3 * (quad // 2), 3 * (quad % 2)
            block = np.s_[top : top + 3, left : left + 3]
            board[block] = np.rot90(board[block], k).copy()
        return board.tobytes()

    def outcome(self, state):
        board = to_array(state)
        white, black = has_five(board == 1), has_five(board == -1)
        if white or black or board.all():
            return (white - black, black - white)
        return None

    def format_move(self, state, move):
        r, c, quad, k = move
        return f"{chr(97 + c)}{r + 1}q{quad}{'L' if k == 1 else 'R'}"

    def render(self, state):
        return "\n".join(" ".join(row) for row in np.array(list(".OX"))[to_array(state)])
