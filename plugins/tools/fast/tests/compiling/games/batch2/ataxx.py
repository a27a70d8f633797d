from collections import Counter
from functools import lru_cache
from itertools import product

import attrs
from turnkit import Game, option

EMPTY = -1
PASS = (-1, -1)


@lru_cache(maxsize=None)
def ring(size, cell, distance):
    """The cells exactly that many king's steps away."""
    row, col = divmod(cell, size)
    return tuple(
        r * size + c
        for r, c in product(range(size), repeat=2)
        if max(abs(r - row), abs(c - col)) == distance
    )


@attrs.frozen
class Ataxx(Game):
    """Clone one step or jump two, and convert the neighbours. Most pieces wins."""

    size: int = option(4, min=3, max=7, help="Side of the board.")
    jump_limit: int = option(10, min=1, help="The game stops after this long without a clone.")

    @property
    def cells(self):
        return self.size**2

    def start(self):
        corners = {0: 0, self.cells - 1: 0, self.size - 1: 1, self.cells - self.size: 1}
        return tuple(corners.get(i, EMPTY) for i in range(self.cells)), 0, 0

    def turn(self, state):
        _, who, _ = state
        return who

    def moves(self, state):
        board, who, _ = state
        clones, jumps = [], []
        for to in filter(lambda i: board[i] == EMPTY, range(self.cells)):
            if who in (board[i] for i in ring(self.size, to, 1)):
                clones.append((to, to))
            jumps += [(i, to) for i in ring(self.size, to, 2) if board[i] == who]
        return clones + jumps or [PASS]

    def apply(self, state, move):
        board, who, clock = state
        if move == PASS:
            return board, 1 - who, clock + 1
        frm, to = move
        changes = {i: who for i in ring(self.size, to, 1) if board[i] != EMPTY}
        changes[frm] = EMPTY
        changes[to] = who
        board = tuple(changes.get(i, old) for i, old in enumerate(board))
        return board, 1 - who, 0 if frm == to else clock + 1

    def outcome(self, state):
        board, _, clock = state
        count = Counter(board)
        if len(count) == 3 and clock < self.jump_limit:
            return None
        sign = (count[0] > count[1]) - (count[0] < count[1])
        return sign, -sign

    def format_move(self, state, move):
        return "pass" if move == PASS else "%d-%d" % move
