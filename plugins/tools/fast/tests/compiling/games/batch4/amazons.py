"""Game of the Amazons on a small board."""

from dataclasses import dataclass, replace

from turnkit import Game

SIZE = 6
SQUARES = {(r, c) for r in range(SIZE) for c in range(SIZE)}
DIRECTIONS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


@dataclass(frozen=True)
class Position:
    white: frozenset
    black: frozenset
    arrows: frozenset = frozenset()
    player: int = 0

    @property
    def mine(self):
        return self.black if self.player else self.white

    @property
    def occupied(self):
        return self.white | self.black | self.arrows


def queen_reach(square, blocked):
    for dr, dc in DIRECTIONS:
        r, c = square[0] + dr, square[1] + dc
        while (r, c) in SQUARES and (r, c) not in blocked:
            yield r, c
            r += dr
            c += dc


class Amazons(Game):
    def start(self):
        return Position(white=frozenset({(5, 1), (5, 4)}), black=frozenset({(0, 1), (0, 4)}))

    def turn(self, state):
        return state.player

    def moves(self, state):
        result = []
        for source in sorted(state.mine):
            blocked = state.occupied - {source}
            for target in queen_reach(source, blocked):
                result.extend((source, target, arrow) for arrow in queen_reach(target, blocked))
        return result

    def apply(self, state, move):
        source, target, arrow = move
        queens = (state.mine - {source}) | {target}
        if state.player == 0:
            return replace(state, white=queens, arrows=state.arrows | {arrow}, player=1)
        return replace(state, black=queens, arrows=state.arrows | {arrow}, player=0)

    def outcome(self, state):
        for queen in state.mine:
            if next(queen_reach(queen, state.occupied), None) is not None:
                return None
        return (1, -1) if state.player else (-1, 1)

    def format_move(self, state, move):
        return "{}-{}/{}".format(*(f"{'abcdef'[c]}{SIZE - r}" for r, c in move))
