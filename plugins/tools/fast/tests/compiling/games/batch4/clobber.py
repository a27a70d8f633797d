"""Clobber."""

from turnkit import Game

ROWS = 5
COLS = 6


class Clobber(Game):
    def start(self):
        board = ""
        for i in range(ROWS):
            for j in range(COLS):
                if (i + j) % 2 == 0:
                    board += "W"
                else:
                    board += "B"
        return (board, "W")

    def turn(self, state):
        if state[1] == "W":
            return 0
        else:
            return 1

    def moves(self, state):
        board = state[0]
        me = state[1]
        if me == "W":
            enemy = "B"
        else:
            enemy = "W"
        possible = []
        for i in range(len(board)):
            if board[i] == me:
                if i >= COLS and board[i - COLS] == enemy:
                    possible.append(str(i) + "-up")
                if i + COLS < len(board) and board[i + COLS] == enemy:
                    possible.append(str(i) + "-down")
                if i % COLS != 0 and board[i - 1] == enemy:
                    possible.append(str(i) + "-left")
                if i % COLS != COLS - 1 and board[i + 1] == enemy:
                    possible.append(str(i) + "-right")
        return possible

    def apply(self, state, move):
        board = list(state[0])
        parts = move.split("-")
        old = int(parts[0])
        if parts[1] == "up":
            new = old - COLS
        elif parts[1] == "down":
            new = old + COLS
        elif parts[1] == "left":
            new = old - 1
        else:
            new = old + 1
        next_player = board[new]  # the one who got clobbered goes next
        board[new] = board[old]
        board[old] = "."
        return ("".join(board), next_player)

    def outcome(self, state):
        if len(self.moves(state)) == 0:
            if state[1] == "W":
                return (-1, 1)
            else:
                return (1, -1)
        return None

    def render(self, state):
        text = ""
        for i in range(ROWS):
            text = text + state[0][i * COLS : i * COLS + COLS] + "\n"
        return text
