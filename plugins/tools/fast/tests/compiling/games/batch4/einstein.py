"""EinStein wuerfelt nicht!"""

from turnkit import CHANCE, Game

# red cubes are 1 to 6, blue cubes are -1 to -6
START = [
    [1, 5, 3, 0, 0],
    [4, 2, 0, 0, 0],
    [6, 0, 0, 0, -6],
    [0, 0, 0, -2, -4],
    [0, 0, -3, -5, -1],
]


class EinStein(Game):
    def start(self):
        return (tuple(sum(START, [])), 1, 0)  # board, sign of the player, die

    def turn(self, state):
        board, sign, die = state
        if die == 0:
            return CHANCE
        return 0 if sign == 1 else 1

    def chances(self, state):
        return [(n, 1 / 6) for n in [1, 2, 3, 4, 5, 6]]

    def moves(self, state):
        board, sign, die = state
        cubes = [abs(x) for x in board if x * sign > 0]
        if die in cubes:
            choices = [die]
        else:
            lower = max([x for x in cubes if x < die], default=None)
            higher = min([x for x in cubes if x > die], default=None)
            choices = [x for x in (lower, higher) if x != None]
        moves = []
        for cube in choices:
            pos = board.index(cube * sign)
            for down, right in [(0, 1), (1, 0), (1, 1)]:
                row = pos // 5 + down * sign
                col = pos % 5 + right * sign
                if row in range(5) and col in range(5):
                    moves.append((pos, row * 5 + col))
        return moves

    def apply(self, state, move):
        board, sign, die = state
        if die == 0:
            return (board, sign, move)
        new_board = list(board)
        new_board[move[1]] = new_board[move[0]]
        new_board[move[0]] = 0
        return (tuple(new_board), -sign, 0)

    def outcome(self, state):
        board = state[0]
        if board[-1] > 0 or min(board) >= 0:
            return (1, -1)
        elif board[0] < 0 or max(board) <= 0:
            return (-1, 1)
        else:
            return None
