"""Quoridor on a 5x5 board."""

from collections import deque

import attrs
from turnkit import Game, option


@attrs.frozen
class Wall:
    row: int
    col: int
    horizontal: bool

    def edges(self):
        r, c = self.row, self.col
        if self.horizontal:
            return [((r, c), (r + 1, c)), ((r, c + 1), (r + 1, c + 1))]
        return [((r, c), (r, c + 1)), ((r + 1, c), (r + 1, c + 1))]

    def clashes(self, other):
        if (self.row, self.col) == (other.row, other.col):
            return True
        return any(edge in other.edges() for edge in self.edges())


@attrs.frozen
class Board:
    pawns: tuple
    stock: tuple
    walls: frozenset = frozenset()
    ply: int = 0


@attrs.frozen
class Quoridor(Game):
    size: int = option(5, min=3, help="Squares along a side.")
    walls_each: int = option(3, min=0, help="Walls for each player.")
    limit: int = option(100, min=1, help="Plies until it is a draw.")

    def _goal(self, seat):
        return self.size - 1 if seat == 0 else 0

    def _steps(self, cell, cut):
        r, c = cell
        for nxt in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if min(nxt) >= 0 and max(nxt) < self.size:
                if (cell, nxt) not in cut and (nxt, cell) not in cut:
                    yield nxt

    def _has_path(self, cell, seat, cut):
        queue, seen = deque([cell]), {cell}
        while queue:
            here = queue.popleft()
            if here[0] == self._goal(seat):
                return True
            for nxt in self._steps(here, cut):
                if nxt not in seen:
                    seen.add(nxt)
                    queue.append(nxt)
        return False

    def start(self):
        mid = self.size // 2
        return Board(((0, mid), (self.size - 1, mid)), (self.walls_each,) * 2)

    def turn(self, state):
        return state.ply % 2

    def moves(self, state):
        seat = self.turn(state)
        me, you = state.pawns[seat], state.pawns[1 - seat]
        cut = {edge for wall in state.walls for edge in wall.edges()}
        moves = list(self._steps(me, cut))
        if you in moves:
            moves.remove(you)
            beyond = [cell for cell in self._steps(you, cut) if cell != me]
            straight = (2 * you[0] - me[0], 2 * you[1] - me[1])
            moves.extend([straight] if straight in beyond else beyond)
        if state.stock[seat] > 0:
            for r in range(self.size - 1):
                for c in range(self.size - 1):
                    for wall in (Wall(r, c, True), Wall(r, c, False)):
                        if any(wall.clashes(w) for w in state.walls):
                            continue
                        trial = cut.union(wall.edges())
                        if all(self._has_path(p, s, trial) for s, p in enumerate(state.pawns)):
                            moves.append(wall)
        return moves

    def apply(self, state, move):
        seat = self.turn(state)
        if isinstance(move, Wall):
            stock = tuple(n - (s == seat) for s, n in enumerate(state.stock))
            return attrs.evolve(state, walls=state.walls | {move}, stock=stock, ply=state.ply + 1)
        pawns = tuple(move if s == seat else p for s, p in enumerate(state.pawns))
        return attrs.evolve(state, pawns=pawns, ply=state.ply + 1)

    def outcome(self, state):
        if state.pawns[0][0] == self._goal(0):
            return (1, -1)
        if state.pawns[1][0] == self._goal(1):
            return (-1, 1)
        if state.ply >= self.limit:
            return (0, 0)
        return None

    def format_move(self, state, move):
        if isinstance(move, Wall):
            return f"{'h' if move.horizontal else 'v'}{move.row}.{move.col}"
        return f"go{move[0]}.{move[1]}"
