"""Quarto. A piece is a number below 16, with one bit for each of its four qualities."""

import operator
from functools import reduce

import attrs
from turnkit import Game

LINES = (
    *(slice(4 * i, 4 * i + 4) for i in range(4)),
    *(slice(i, 16, 4) for i in range(4)),
    slice(0, 16, 5),
    slice(3, 13, 3),
)


def alike(pieces: tuple[int | None, ...]) -> bool:
    if None in pieces:
        return False
    return reduce(operator.and_, pieces) != 0 or reduce(operator.or_, pieces) != 0b1111


@attrs.frozen
class Table:
    squares: tuple[int | None, ...] = (None,) * 16
    held: int | None = None
    seat: int = 0

    @property
    def spare(self) -> set[int]:
        return set(range(16)).difference(self.squares)


@attrs.frozen
class Quarto(Game):
    """Place the piece you are given, then pick one for your opponent. Four alike win."""

    payoff_range = (-1, 1)

    def start(self) -> Table:
        return Table()

    def turn(self, state: Table) -> int:
        return state.seat

    def moves(self, state: Table) -> list[int]:
        if state.held is None:
            return sorted(state.spare)
        return [i for i, piece in enumerate(state.squares) if piece is None]

    def apply(self, state: Table, move: int) -> Table:
        if state.held is None:
            return attrs.evolve(state, held=move, seat=1 - state.seat)
        squares = state.squares[:move] + (state.held,) + state.squares[move + 1 :]
        return attrs.evolve(state, squares=squares, held=None)

    def outcome(self, state: Table) -> tuple[int, int] | None:
        if any(alike(state.squares[line]) for line in LINES):
            return (-1, 1) if state.seat else (1, -1)
        return None if state.spare else (0, 0)
