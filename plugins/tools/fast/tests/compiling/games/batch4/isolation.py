"""Knight's Isolation."""

from turnkit import Game

EMPTY = 0
USED = 1


class IsolationState:
    def __init__(self, grid, locations, active):
        self.grid = tuple(tuple(row) for row in grid)
        self.locations = tuple(locations)
        self.active = active

    def __eq__(self, other):
        return isinstance(other, IsolationState) and self._key() == other._key()

    def __hash__(self):
        return hash(self._key())

    def __str__(self):
        cells = [["#" if value else "." for value in row] for row in self.grid]
        for player, location in enumerate(self.locations, start=1):
            if location is not None:
                cells[location[0]][location[1]] = str(player)
        return "\n".join(" ".join(row) for row in cells)

    def _key(self):
        return (self.grid, self.locations, self.active)

    def is_open(self, row, col):
        if row < 0 or col < 0:
            return False
        try:
            return self.grid[row][col] == EMPTY
        except IndexError:
            return False


class Isolation(Game):
    WIDTH = 7
    HEIGHT = 7
    JUMPS = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]

    def start(self):
        grid = [[EMPTY] * self.WIDTH for _ in range(self.HEIGHT)]
        return IsolationState(grid, [None, None], 0)

    def turn(self, state):
        return state.active

    def moves(self, state):
        location = state.locations[state.active]
        if location is None:
            candidates = [(r, c) for r in range(self.HEIGHT) for c in range(self.WIDTH)]
        else:
            candidates = [(location[0] + dr, location[1] + dc) for dr, dc in self.JUMPS]
        return [cell for cell in candidates if state.is_open(*cell)]

    def apply(self, state, move):
        if not state.is_open(*move):
            raise ValueError(f"Square {move} is not open")
        grid = [list(row) for row in state.grid]
        grid[move[0]][move[1]] = USED
        locations = list(state.locations)
        locations[state.active] = move
        return IsolationState(grid, locations, 1 - state.active)

    def outcome(self, state):
        if self.moves(state):
            return None
        payoffs = [1, 1]
        payoffs[state.active] = -1
        return tuple(payoffs)

    def render(self, state):
        return str(state)
