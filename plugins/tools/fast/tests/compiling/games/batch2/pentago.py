import attrs
from turnkit import Game

# top left cell of each quadrant, in a string of 36 characters
QUADRANTS = {"NW": 0, "NE": 3, "SW": 18, "SE": 21}
RING = [0, 1, 2, 8, 14, 13, 12, 6]  # clockwise round a quadrant's centre

LINES = []
for r in range(6):
    for c in range(6):
        for dr, dc in ((0, 1), (1, 0), (1, 1), (1, -1)):
            if 0 <= r + 4 * dr < 6 and 0 <= c + 4 * dc < 6:
                LINES.append([(r + k * dr) * 6 + c + k * dc for k in range(5)])


def has_five(board, mark):
    return any(all(board[i] == mark for i in line) for line in LINES)


@attrs.frozen
class Pentago(Game):
    """Place a marble, then twist a quadrant. Five in a row after the twist wins."""

    payoff_range = (-1, 1)

    def start(self):
        return "." * 36

    def turn(self, board):
        return 0 if board.count("X") == board.count("O") else 1

    def moves(self, board):
        return [
            (cell, quadrant, way)
            for cell, mark in enumerate(board)
            if mark == "."
            for quadrant in QUADRANTS
            for way in ("cw", "ccw")
        ]

    def apply(self, board, move):
        cell, quadrant, way = move
        cells = list(board)
        cells[cell] = "XO"[self.turn(board)]
        ring = [QUADRANTS[quadrant] + offset for offset in RING]
        old = [cells[i] for i in ring]
        new = old[-2:] + old[:-2] if way == "cw" else old[2:] + old[:2]
        for i, mark in zip(ring, new):
            cells[i] = mark
        return "".join(cells)

    def outcome(self, board):
        x, o = has_five(board, "X"), has_five(board, "O")
        if x or o or "." not in board:
            return (x - o, o - x)  # five each is a draw

    def render(self, board):
        return "\n".join(" ".join(board[i : i + 6]) for i in range(0, 36, 6))
