"""Go on a small board, with area scoring and the simple ko rule."""

from typing import NamedTuple

import attrs
from turnkit import Game, option

EMPTY = "."
STONES = "XO"


class Position(NamedTuple):
    board: str
    previous: str = ""
    passes: int = 0
    ply: int = 0


@attrs.frozen
class SmallGo(Game):
    """Surround territory and capture groups. Two passes end the game."""

    size: int = option(4, min=2, max=9, help="Lines each way.")
    komi: float = option(0.5, help="Points given to White.")

    def neighbours(self, point):
        row, col = divmod(point, self.size)
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            if 0 <= r < self.size and 0 <= c < self.size:
                yield r * self.size + c

    def region(self, board, point):
        """Return the connected points like this one, and what borders them."""
        group, border, todo = {point}, set(), [point]
        while todo:
            for other in self.neighbours(todo.pop()):
                if board[other] != board[point]:
                    border.add(board[other])
                elif other not in group:
                    group.add(other)
                    todo.append(other)
        return group, border

    def place(self, state, point):
        """Return the board after playing here, or None for suicide."""
        board = list(state.board)
        board[point] = STONES[state.ply % 2]
        for other in self.neighbours(point):
            if board[other] not in (EMPTY, board[point]):
                group, border = self.region(board, other)
                if EMPTY not in border:
                    for stone in group:
                        board[stone] = EMPTY
        _, border = self.region(board, point)
        return "".join(board) if EMPTY in border else None

    def start(self):
        return Position(EMPTY * self.size**2)

    def turn(self, state):
        return state.ply % 2

    def moves(self, state):
        free = [p for p, stone in enumerate(state.board) if stone == EMPTY]
        return [p for p in free if self.place(state, p) not in (None, state.previous)] + ["pass"]

    def apply(self, state, move):
        if move == "pass":
            return state._replace(previous="", passes=state.passes + 1, ply=state.ply + 1)
        return Position(self.place(state, move), state.board, 0, state.ply + 1)

    def outcome(self, state):
        if state.passes < 2 and state.ply < 3 * self.size**2:
            return None
        score = {"X": 0, "O": self.komi}
        for point, stone in enumerate(state.board):
            owners = self.region(state.board, point)[1] if stone == EMPTY else {stone}
            if len(owners) == 1:
                score[owners.pop()] += 1
        if score["X"] == score["O"]:
            return (0, 0)
        return (1, -1) if score["X"] > score["O"] else (-1, 1)
