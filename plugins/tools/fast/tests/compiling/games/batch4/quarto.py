"""Quarto."""

from functools import lru_cache, reduce
from itertools import chain, product
from operator import and_, itemgetter

from turnkit import Game

TRAITS = (("tall", "short"), ("dark", "light"), ("round", "square"), ("solid", "hollow"))
PIECES = tuple(map(frozenset, product(*TRAITS)))
ROWS = [range(i, i + 4) for i in range(0, 16, 4)]
LINES = [itemgetter(*line) for line in chain(ROWS, zip(*ROWS), [(0, 5, 10, 15), (3, 6, 9, 12)])]


@lru_cache(maxsize=None)
def share_a_trait(four):
    return None not in four and bool(reduce(and_, (PIECES[p] for p in four)))


class Quarto(Game):
    def start(self):
        return (None,) * 16, None, 0

    def turn(self, state):
        return state[-1]

    def moves(self, state):
        board, held, _ = state
        if held is None:
            return [("give", p) for p in range(16) if p not in board]
        return [("put", i) for i, p in enumerate(board) if p is None]

    def apply(self, state, move):
        (board, held, seat), (verb, n) = state, move
        if verb == "give":
            return board, n, 1 - seat
        return (*board[:n], held, *board[n + 1 :]), None, seat

    def outcome(self, state):
        board, _, seat = state
        if any(map(share_a_trait, (line(board) for line in LINES))):
            return ((1, -1), (-1, 1))[seat]
        return None if None in board else (0, 0)

    def format_move(self, state, move):
        return "{}{}".format(*move)
