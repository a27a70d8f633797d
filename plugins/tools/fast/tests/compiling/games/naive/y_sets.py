"""The game of Y on a triangle with 11 cells to a side."""

from turnkit import Game

SIZE = 11
CELLS = [(row, column) for row in range(SIZE) for column in range(row + 1)]


def neighbours(cell):
    row, column = cell
    return {
        (row - 1, column - 1),
        (row - 1, column),
        (row, column - 1),
        (row, column + 1),
        (row + 1, column),
        (row + 1, column + 1),
    }


def has_won(stones):
    remaining = set(stones)
    while remaining:
        first = remaining.pop()
        group = {first}
        frontier = {first}
        while frontier:
            cell = frontier.pop()
            found = neighbours(cell) & remaining
            remaining -= found
            group |= found
            frontier |= found
        left = any(column == 0 for row, column in group)
        right = any(column == row for row, column in group)
        bottom = any(row == SIZE - 1 for row, column in group)
        if left and right and bottom:
            return True
    return False


class Y(Game):
    def start(self):
        return (frozenset(), frozenset())

    def turn(self, state):
        black, white = state
        return 0 if len(black) == len(white) else 1

    def moves(self, state):
        black, white = state
        return [cell for cell in CELLS if cell not in black and cell not in white]

    def apply(self, state, move):
        black, white = state
        if self.turn(state) == 0:
            return (black | {move}, white)
        return (black, white | {move})

    def outcome(self, state):
        black, white = state
        if has_won(black):
            return (1, -1)
        if has_won(white):
            return (-1, 1)
        return None
