"""Hex without the swap rule: two frozensets of (row, column), and a flood fill."""

import attrs
from turnkit import Game, option

NEIGHBOURS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))


@attrs.frozen
class Stones:
    black: frozenset = frozenset()  # joins top and bottom
    white: frozenset = frozenset()  # joins left and right


@attrs.frozen
class Hex(Game):
    """Join your two sides of the board."""

    size: int = option(7, min=2, max=19, help="The length of a side.")

    def start(self):
        return Stones()

    def turn(self, state):
        return len(state.black) - len(state.white)

    def moves(self, state):
        taken = state.black | state.white
        return [(r, c) for r in range(self.size) for c in range(self.size) if (r, c) not in taken]

    def apply(self, state, move):
        if self.turn(state) == 0:
            return attrs.evolve(state, black=state.black | {move})
        return attrs.evolve(state, white=state.white | {move})

    def connected(self, stones, axis):
        stack = [cell for cell in stones if cell[axis] == 0]
        seen = set(stack)
        while stack:
            cell = stack.pop()
            if cell[axis] == self.size - 1:
                return True
            for dr, dc in NEIGHBOURS:
                near = (cell[0] + dr, cell[1] + dc)
                if near in stones and near not in seen:
                    seen.add(near)
                    stack.append(near)
        return False

    def outcome(self, state):
        if self.connected(state.black, 0):
            return (1, -1)
        if self.connected(state.white, 1):
            return (-1, 1)
        return None

    def format_move(self, state, move):
        return f"{chr(ord('a') + move[1])}{move[0] + 1}"
