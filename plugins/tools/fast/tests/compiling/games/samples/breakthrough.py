"""Breakthrough: a tuple of rows of characters, and moves that are pairs of squares."""

import attrs
from turnkit import Game, option

PIECE = {0: "b", 1: "w"}
FORWARD = {"b": 1, "w": -1}


@attrs.frozen
class Breakthrough(Game):
    """Reach the far row. Pawns step straight or diagonally, and capture diagonally."""

    rows: int = option(6, min=4, help="Rows.")
    columns: int = option(6, min=2, help="Columns.")

    def start(self):
        layout = "bb" + "." * (self.rows - 4) + "ww"
        return tuple((piece,) * self.columns for piece in layout), 0

    def turn(self, state):
        return state[1]

    def moves(self, state):
        board, seat = state
        mine = PIECE[seat]
        found = []
        for r, row in enumerate(board):
            for c, piece in enumerate(row):
                if piece != mine:
                    continue
                r2 = r + FORWARD[mine]
                for c2 in (c - 1, c, c + 1):
                    if 0 <= c2 < self.columns:
                        target = board[r2][c2]
                        if target == "." or (c2 != c and target != mine):
                            found.append(((r, c), (r2, c2)))
        return found

    def apply(self, state, move):
        board, seat = state
        (r, c), (r2, c2) = move
        grid = [list(row) for row in board]
        grid[r2][c2], grid[r][c] = grid[r][c], "."
        return tuple(map(tuple, grid)), 1 - seat

    def outcome(self, state):
        board, _ = state
        if "b" in board[-1] or not any("w" in row for row in board):
            return (1, -1)
        if "w" in board[0] or not any("b" in row for row in board):
            return (-1, 1)
        return None

    def format_move(self, state, move):
        return "".join(f"{chr(97 + c)}{self.rows - r}" for r, c in move)

    def render(self, state):
        return "\n".join(" ".join(row) for row in state[0])
