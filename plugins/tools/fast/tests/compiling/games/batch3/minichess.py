from dataclasses import dataclass

import attrs
from turnkit import Game, option

ROOK = [(1, 0), (-1, 0), (0, 1), (0, -1)]
BISHOP = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
KNIGHT = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
DIRECTIONS = {"r": ROOK, "b": BISHOP, "n": KNIGHT, "q": ROOK + BISHOP, "k": ROOK + BISHOP}
SETUP = ["rnbqk", "ppppp", ".....", "PPPPP", "RNBQK"]


@dataclass(frozen=True)
class State:
    board: tuple
    white_to_move: bool
    plies: int


def on_board(r, c):
    return 0 <= r < 5 and 0 <= c < 5


def targets(board, r, c):
    piece = board[r][c]
    white = piece.isupper()
    found = []
    if piece.lower() == "p":
        ahead = r - 1 if white else r + 1
        if board[ahead][c] == ".":
            found.append((ahead, c))
        for side in (c - 1, c + 1):
            if on_board(ahead, side) and board[ahead][side] != ".":
                found.append((ahead, side))
    else:
        for dr, dc in DIRECTIONS[piece.lower()]:
            y, x = r + dr, c + dc
            while on_board(y, x):
                found.append((y, x))
                if board[y][x] != "." or piece in "kKnN":
                    break
                y, x = y + dr, x + dc
    return [(y, x) for y, x in found if board[y][x] == "." or board[y][x].isupper() != white]


@attrs.frozen
class Minichess(Game):
    """Gardner's 5x5 chess. There is no check: take the king to win. Pawns become queens."""

    max_plies: int = option(60, min=1, help="The game is drawn after this many plies.")

    def start(self):
        return State(tuple(tuple(row) for row in SETUP), True, 0)

    def turn(self, state):
        return 0 if state.white_to_move else 1

    def moves(self, state):
        result = []
        for r, row in enumerate(state.board):
            for c, piece in enumerate(row):
                if piece != "." and piece.isupper() == state.white_to_move:
                    result.extend(((r, c), to) for to in targets(state.board, r, c))
        return result

    def apply(self, state, move):
        (r, c), (y, x) = move
        board = [list(row) for row in state.board]
        piece = board[r][c]
        if piece in "pP" and y in (0, 4):
            piece = "Q" if state.white_to_move else "q"
        board[r][c], board[y][x] = ".", piece
        return State(tuple(map(tuple, board)), not state.white_to_move, state.plies + 1)

    def outcome(self, state):
        if not any("k" in row for row in state.board):
            return (1, -1)
        if not any("K" in row for row in state.board):
            return (-1, 1)
        if state.plies >= self.max_plies or not self.moves(state):
            return (0, 0)
        return None

    def format_move(self, state, move):
        return "".join(f"{'abcde'[c]}{5 - r}" for r, c in move)

    def render(self, state):
        return "\n".join(" ".join(row) for row in state.board)
