import attrs
from turnkit import Game, option

DIRECTIONS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


@attrs.frozen
class Konane(Game):
    """Hawaiian checkers: jump in a straight line. If you cannot jump, you lose."""

    size: int = option(6, min=4, max=8, help="Rows and columns on the board.")

    def start(self):
        board = [["BW"[(r + c) % 2] for c in range(self.size)] for r in range(self.size)]
        # The opening is fixed: one stone of each colour is taken from the middle.
        middle = self.size // 2
        board[middle][middle] = "."
        board[middle][middle - 1] = "."
        return tuple(tuple(row) for row in board), 0

    def turn(self, state):
        return state[1]

    def on_board(self, r, c):
        return 0 <= r < self.size and 0 <= c < self.size

    def moves(self, state):
        board, player = state
        mine, theirs = ("B", "W") if player == 0 else ("W", "B")
        result = []
        for r, row in enumerate(board):
            for c, stone in enumerate(row):
                if stone != mine:
                    continue
                for dr, dc in DIRECTIONS:
                    y, x = r + 2 * dr, c + 2 * dc
                    while self.on_board(y, x):
                        if board[y][x] != "." or board[y - dr][x - dc] != theirs:
                            break
                        result.append((r, c, y, x))
                        y += 2 * dr
                        x += 2 * dc
        return result

    def apply(self, state, move):
        board, player = state
        r1, c1, r2, c2 = move
        grid = [list(row) for row in board]
        for r in range(min(r1, r2), max(r1, r2) + 1):
            for c in range(min(c1, c2), max(c1, c2) + 1):
                grid[r][c] = "."
        grid[r2][c2] = board[r1][c1]
        return tuple(map(tuple, grid)), 1 - player

    def outcome(self, state):
        if self.moves(state):
            return None
        return (-1, 1) if state[1] == 0 else (1, -1)

    def render(self, state):
        return "\n".join(" ".join(row) for row in state[0])
