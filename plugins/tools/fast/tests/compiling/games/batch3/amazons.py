import copy

import attrs
from turnkit import Game, option

# 0 = empty, 1 = white amazon, 2 = black amazon, 3 = arrow


@attrs.frozen
class Amazons(Game):
    """Move like a queen, then shoot an arrow. The last player able to move wins."""

    n: int = option(5, min=4, max=10, help="Size of the board.")

    def start(self):
        grid = [[0] * self.n for _ in range(self.n)]
        grid[0][1] = grid[0][-2] = 1
        grid[-1][1] = grid[-1][-2] = 2
        return (tuple(tuple(row) for row in grid), 1)

    def turn(self, state):
        return state[1] - 1

    def get_reachable(self, grid, row, col):
        squares = []
        for dr in [-1, 0, 1]:
            for dc in [-1, 0, 1]:
                if dr == 0 and dc == 0:
                    continue
                for distance in range(1, self.n):
                    r = row + dr * distance
                    c = col + dc * distance
                    if r < 0 or c < 0 or r >= self.n or c >= self.n:
                        break
                    if grid[r][c] != 0:
                        break
                    squares.append([r, c])
        return squares

    def moves(self, state):
        grid = [list(row) for row in state[0]]
        all_moves = []
        for i in range(len(grid)):
            for j in range(len(grid[i])):
                if grid[i][j] == state[1]:
                    # lift the amazon, because she can shoot back through her old square
                    lifted = copy.deepcopy(grid)
                    lifted[i][j] = 0
                    for to in self.get_reachable(lifted, i, j):
                        for arrow in self.get_reachable(lifted, to[0], to[1]):
                            all_moves.append((i, j, to[0], to[1], arrow[0], arrow[1]))
        return all_moves

    def apply(self, state, move):
        grid = [list(row) for row in state[0]]
        player = state[1]
        grid[move[0]][move[1]] = 0
        grid[move[2]][move[3]] = player
        grid[move[4]][move[5]] = 3
        return (tuple(tuple(row) for row in grid), 3 - player)

    def outcome(self, state):
        if self.moves(state) != []:
            return None
        elif state[1] == 1:
            return (-1, 1)
        else:
            return (1, -1)

    def render(self, state):
        text = ""
        for row in state[0]:
            for cell in row:
                text += ".WB#"[cell] + " "
            text += "\n"
        return text
