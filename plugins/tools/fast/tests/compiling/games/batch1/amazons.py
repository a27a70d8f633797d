"""The Game of the Amazons, with two queens a side."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import attrs
from turnkit import Game, option

Square = tuple[int, int]
Move = tuple[Square, Square, Square]

COMPASS = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]


@dataclass(frozen=True)
class Position:
    white: frozenset[Square]
    black: frozenset[Square]
    arrows: frozenset[Square] = frozenset()

    @property
    def white_to_move(self) -> bool:
        return len(self.arrows) % 2 == 0


@attrs.frozen
class Amazons(Game):
    """Move a queen, then shoot an arrow. The last player to move wins."""

    size: int = option(5, min=4, max=8, help="The side of the board.")

    def start(self) -> Position:
        last = self.size - 1
        return Position(
            white=frozenset({(1, 0), (last - 1, 0)}),
            black=frozenset({(1, last), (last - 1, last)}),
        )

    def turn(self, state: Position) -> int:
        return 0 if state.white_to_move else 1

    def _reach(self, origin: Square, blocked: frozenset[Square]) -> Iterator[Square]:
        for dx, dy in COMPASS:
            x, y = origin[0] + dx, origin[1] + dy
            while 0 <= x < self.size and 0 <= y < self.size and (x, y) not in blocked:
                yield x, y
                x, y = x + dx, y + dy

    def _legal(self, state: Position) -> Iterator[Move]:
        occupied = state.white | state.black | state.arrows
        for queen in sorted(state.white if state.white_to_move else state.black):
            for target in self._reach(queen, occupied):
                for arrow in self._reach(target, occupied - {queen}):
                    yield queen, target, arrow

    def moves(self, state: Position) -> list[Move]:
        return list(self._legal(state))

    def apply(self, state: Position, move: Move) -> Position:
        queen, target, arrow = move
        arrows = state.arrows | {arrow}
        if state.white_to_move:
            return replace(state, white=state.white - {queen} | {target}, arrows=arrows)
        return replace(state, black=state.black - {queen} | {target}, arrows=arrows)

    def outcome(self, state: Position) -> tuple[int, int] | None:
        if next(self._legal(state), None) is not None:
            return None
        return (-1, 1) if state.white_to_move else (1, -1)

    def format_move(self, state: Position, move: Move) -> str:
        return "{}-{}/{}".format(*(f"{chr(ord('a') + x)}{y + 1}" for x, y in move))
