"""Connect Four on 7 columns by 6 rows."""

from turnkit import Game

ROWS = 6
COLUMNS = 7


class ConnectGrid(Game):
    def start(self):
        return tuple(tuple("." for column in range(COLUMNS)) for row in range(ROWS))

    def turn(self, state):
        pieces = sum(1 for row in state for cell in row if cell != ".")
        return pieces % 2

    def moves(self, state):
        return [column for column in range(COLUMNS) if state[0][column] == "."]

    def apply(self, state, move):
        piece = "X" if self.turn(state) == 0 else "O"
        grid = [list(row) for row in state]
        for row in range(ROWS - 1, -1, -1):
            if grid[row][move] == ".":
                grid[row][move] = piece
                break
        return tuple(tuple(row) for row in grid)

    def outcome(self, state):
        for row in range(ROWS):
            for column in range(COLUMNS):
                for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]:
                    if 0 <= row + 3 * down < ROWS and 0 <= column + 3 * right < COLUMNS:
                        line = [state[row + i * down][column + i * right] for i in range(4)]
                        if line == ["X", "X", "X", "X"]:
                            return (1, -1)
                        if line == ["O", "O", "O", "O"]:
                            return (-1, 1)
        if "." not in state[0]:
            return (0, 0)
        return None

    def render(self, state):
        return "\n".join(" ".join(row) for row in state)
