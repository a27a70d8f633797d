"""Order and Chaos."""

import re

from turnkit import Game

# Rows end in "/", so the next cell in a line is 0, 5, 6 or 7 characters further on.
FIVE = re.compile("|".join(r"(?:%s.{%d}){4}%s" % (s, gap, s) for s in "XO" for gap in (0, 5, 6, 7)))
MOVE = re.compile(r"(?P<symbol>[XO])(?P<col>[a-f])(?P<row>[1-6])")
FILES = "abcdef"


class OrderAndChaos(Game):
    def start(self):
        return "------/" * 6

    def turn(self, board):
        # Order goes first
        return len(re.findall("[XO]", board)) % 2

    def moves(self, board):
        names = []
        for blank in re.finditer("-", board):
            row, col = divmod(blank.start(), 7)
            names += [f"{symbol}{FILES[col]}{row + 1}" for symbol in "XO"]
        return names

    def apply(self, board, move):
        m = MOVE.fullmatch(move)
        at = (int(m["row"]) - 1) * 7 + FILES.index(m["col"])
        return board[:at] + m["symbol"] + board[at + 1 :]

    def outcome(self, board):
        if FIVE.search(board):
            return (1, -1)
        if "-" not in board:
            return (-1, 1)
        return None

    def render(self, board):
        return re.sub(r"([XO-])", r"\1 ", board).replace("/", "\n")
