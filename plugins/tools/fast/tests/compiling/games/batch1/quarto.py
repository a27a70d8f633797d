from functools import reduce
from operator import and_, or_

import attrs
from turnkit import Game

# A piece is a number from 0 to 15, with a bit each for tall, dark, round and hollow.
LINES = [range(4 * i, 4 * i + 4) for i in range(4)] + [range(i, 16, 4) for i in range(4)]
LINES += [range(0, 16, 5), range(3, 13, 3)]


def alike(pieces):
    return None not in pieces and (reduce(and_, pieces) != 0 or reduce(or_, pieces) != 15)


@attrs.frozen
class Quarto(Game):
    """Place the piece you are given, then give one. Four alike in a line wins."""

    def start(self):
        return (None,) * 16, None, 0

    def turn(self, s):
        return s[2]

    def moves(self, s):
        board, held, _ = s
        if held is None:
            return sorted(set(range(16)) - set(board))
        return [i for i, piece in enumerate(board) if piece is None]

    def apply(self, s, m):
        board, held, who = s
        if held is None:
            return board, m, who ^ 1
        return (*board[:m], held, *board[m + 1 :]), None, who

    def outcome(self, s):
        board, _, who = s
        if any(alike([board[i] for i in line]) for line in LINES):
            return [(1, -1), (-1, 1)][who]
        return None if None in board else (0, 0)

    def format_move(self, s, m):
        return f"give{m:04b}" if s[1] is None else "abcd"[m % 4] + str(m // 4 + 1)
