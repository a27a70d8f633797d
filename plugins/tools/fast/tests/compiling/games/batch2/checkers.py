"""Checkers on a 6x6 board. Captures are compulsory, and a chain of jumps is one move."""

from typing import NamedTuple

import attrs
from turnkit import Game, option

SIZE = 6
PIECES = ("rR", "bB")  # capitals are kings


class Position(NamedTuple):
    board: tuple[tuple[str, ...], ...]
    player: int = 0
    ply: int = 0


def directions(piece):
    if piece.isupper():
        return [(-1, -1), (-1, 1), (1, -1), (1, 1)]
    forward = -1 if piece == "r" else 1
    return [(forward, -1), (forward, 1)]


def is_free(board, row, col):
    return 0 <= row < SIZE and 0 <= col < SIZE and board[row][col] == "."


def jump_chains(board, piece, enemy, path, taken=()):
    row, col = path[-1]
    extended = False
    for dr, dc in directions(piece):
        over, land = (row + dr, col + dc), (row + 2 * dr, col + 2 * dc)
        if is_free(board, *land) or land == path[0]:
            if board[over[0]][over[1]] in enemy and over not in taken:
                extended = True
                yield from jump_chains(board, piece, enemy, path + (land,), taken + (over,))
    if taken and not extended:
        yield path


@attrs.frozen
class Checkers(Game):
    """Jump your opponent's pieces. A player who cannot move loses."""

    max_plies: int = option(80, min=1, help="The game is drawn after this many moves.")

    def start(self):
        rows = [".b.b.b", "b.b.b.", "......", "......", ".r.r.r", "r.r.r."]
        return Position(tuple(tuple(row) for row in rows))

    def turn(self, state):
        return state.player

    def moves(self, state):
        steps, jumps = [], []
        enemy = PIECES[1 - state.player]
        for r, row in enumerate(state.board):
            for c, piece in enumerate(row):
                if piece not in PIECES[state.player]:
                    continue
                jumps.extend(jump_chains(state.board, piece, enemy, ((r, c),)))
                for dr, dc in directions(piece):
                    if is_free(state.board, r + dr, c + dc):
                        steps.append(((r, c), (r + dr, c + dc)))
        return jumps or steps

    def apply(self, state, move):
        board = [list(row) for row in state.board]
        piece = board[move[0][0]][move[0][1]]
        for (r1, c1), (r2, c2) in zip(move, move[1:]):
            board[r1][c1] = "."
            if abs(r2 - r1) == 2:
                board[(r1 + r2) // 2][(c1 + c2) // 2] = "."
        r, c = move[-1]
        board[r][c] = piece.upper() if r in (0, SIZE - 1) else piece
        return Position(tuple(map(tuple, board)), 1 - state.player, state.ply + 1)

    def outcome(self, state):
        if not self.moves(state):
            return (-1, 1) if state.player == 0 else (1, -1)
        return (0, 0) if state.ply >= self.max_plies else None

    def format_move(self, state, move):
        return "-".join(f"{'abcdef'[c]}{SIZE - r}" for r, c in move)

    def render(self, state):
        return "\n".join(" ".join(row) for row in state.board)
