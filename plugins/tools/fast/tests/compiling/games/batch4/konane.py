"""Konane (Hawaiian checkers)."""

from turnkit import Game

N = 6
STEPS = {"n": (0, -1), "s": (0, 1), "w": (-1, 0), "e": (1, 0)}
OTHER = {"black": "white", "white": "black"}
SEAT = {"black": 0, "white": 1}
RESULT_IF_STUCK = {"black": (-1, 1), "white": (1, -1)}


def freeze(board):
    # dicts aren't hashable, so the state keeps the items
    return tuple(sorted(board.items()))


class Konane(Game):
    def start(self):
        board = {(x, y): "white" if (x + y) % 2 else "black" for x in range(N) for y in range(N)}
        del board[2, 2]
        del board[3, 2]
        return freeze(board), "black"

    def turn(self, state):
        return SEAT[state[1]]

    def moves(self, state):
        board, colour = dict(state[0]), state[1]
        found = []
        for (x, y), stone in board.items():
            if stone != colour:
                continue
            for name, (dx, dy) in STEPS.items():
                hops = 1
                while True:
                    land = (x + 2 * hops * dx, y + 2 * hops * dy)
                    over = (land[0] - dx, land[1] - dy)
                    if board.get(over) != OTHER[colour] or land in board:
                        break
                    if not all(0 <= v < N for v in land):
                        break
                    found.append((x, y, name, hops))
                    hops += 1
        return found

    def apply(self, state, move):
        board = dict(state[0])
        x, y, name, hops = move
        dx, dy = STEPS[name]
        stone = board.pop((x, y))
        for _ in range(hops):
            del board[x + dx, y + dy]
            x, y = x + 2 * dx, y + 2 * dy
        board[x, y] = stone
        return freeze(board), OTHER[stone]

    def outcome(self, state):
        if not self.moves(state):
            return RESULT_IF_STUCK[state[1]]

    def format_move(self, state, move):
        return "".join(map(str, move))
