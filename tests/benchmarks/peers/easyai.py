"""easyAI at its best: a table, moves undone in place, a raised recursion limit, our bitboards.

    python easyai.py nim|halving SIZE
    python easyai.py connect4 SIZE      (a square board)

Prints the first player's value and the seconds spent searching.
"""

import sys
import time

from easyAI import Negamax, TranspositionTable, TwoPlayerGame, solve_with_depth_first_search


class Peer(TwoPlayerGame):
    current_player = 1
    players = (None, None)


class Nim(Peer):
    def __init__(self, sticks):
        self.sticks = sticks

    def possible_moves(self):
        return range(1, min(3, self.sticks) + 1)

    def make_move(self, move):
        self.sticks -= move

    def unmake_move(self, move):
        self.sticks += move

    def is_over(self):
        return self.sticks == 0

    def scoring(self):
        return -1

    def ttentry(self):
        return self.sticks


class Halving(Peer):
    def __init__(self, number):
        self.number = number

    def possible_moves(self):
        return ((self.number, self.number - 1), (self.number, self.number // 2))

    def make_move(self, move):
        self.number = move[1]

    def unmake_move(self, move):
        self.number = move[0]

    def is_over(self):
        return self.number == 0

    def scoring(self):
        return 1

    def ttentry(self):
        return self.number


class ConnectFour(Peer):
    def __init__(self, size):
        self.height = size + 1
        order = sorted(range(size), key=lambda column: abs(2 * column - size + 1))
        self.columns = [((1 << size) - 1) << column * self.height for column in order]
        self.bottom = sum(1 << column * self.height for column in range(size))
        self.board = sum(self.columns)
        self.mine = self.theirs = 0

    def possible_moves(self):
        playable = (self.mine | self.theirs) + self.bottom
        return [playable & column for column in self.columns if playable & column]

    def make_move(self, cell):
        self.mine, self.theirs = self.theirs, self.mine | cell

    def unmake_move(self, cell):
        self.mine, self.theirs = self.theirs ^ cell, self.mine

    def lost(self):
        for step in (1, self.height - 1, self.height, self.height + 1):
            pairs = self.theirs & self.theirs >> step
            if pairs & pairs >> 2 * step:
                return True
        return False

    def is_over(self):
        return self.lost() or self.mine | self.theirs == self.board

    def scoring(self):
        return -1 if self.lost() else 0

    def ttentry(self):
        return self.mine + (self.mine | self.theirs)


if __name__ == "__main__":
    name, size = sys.argv[1], int(sys.argv[2])
    sys.setrecursionlimit(10**8)
    game = {"nim": Nim, "halving": Halving, "connect4": ConnectFour}[name](size)
    began = time.perf_counter()
    if name == "connect4":  # With draws, its alpha-beta is faster than its depth-first solver.
        search = Negamax(size * size, win_score=1, tt=TranspositionTable())
        search(game)
        value = round(search.alpha)
    else:
        value = solve_with_depth_first_search(game, 1, maxdepth=10**8, tt=TranspositionTable())
    print(value, time.perf_counter() - began)
