"""The Royal Game of Ur.

Each piece travels from square 0 (waiting) to square 15 (home). Squares 5 to 12 are shared, and
landing on an opponent there sends it back. A rosette is safe and gives another roll.
"""

from math import comb

import attrs
from turnkit import CHANCE, Game, option

HOME = 15
ROSETTES = {4, 8, 14}
SHARED = range(5, 13)


@attrs.frozen
class UrState:
    pieces: tuple[tuple[int, ...], tuple[int, ...]]
    player: int = 0
    roll: int | None = None


@attrs.frozen
class RoyalGameOfUr(Game):
    """Race all of your pieces home with four two-sided dice."""

    pieces: int = option(2, min=1, max=7, help="Pieces for each player.")

    def start(self) -> UrState:
        waiting = (0,) * self.pieces
        return UrState(pieces=(waiting, waiting))

    def turn(self, state: UrState):
        return CHANCE if state.roll is None else state.player

    def chances(self, state: UrState):
        return [(pips, comb(4, pips) / 16) for pips in range(5)]

    def can_land(self, state: UrState, square: int) -> bool:
        if square >= HOME:
            return square == HOME
        if square in state.pieces[state.player]:
            return False
        guarded = square in ROSETTES and square in state.pieces[1 - state.player]
        return not (guarded and square in SHARED)

    def moves(self, state: UrState):
        squares = sorted(set(state.pieces[state.player]) - {HOME}, reverse=True)
        legal = [square for square in squares if self.can_land(state, square + state.roll)]
        return legal or ["pass"]

    def apply(self, state: UrState, move) -> UrState:
        if state.roll is None:
            return attrs.evolve(state, roll=move)
        if move == "pass":
            return attrs.evolve(state, player=1 - state.player, roll=None)

        target = move + state.roll
        mine = list(state.pieces[state.player])
        theirs = list(state.pieces[1 - state.player])
        mine.remove(move)
        mine.append(target)
        if target in SHARED and target in theirs:
            theirs[theirs.index(target)] = 0

        sides = (mine, theirs) if state.player == 0 else (theirs, mine)
        return UrState(
            pieces=tuple(tuple(sorted(side)) for side in sides),
            player=state.player if target in ROSETTES else 1 - state.player,
        )

    def outcome(self, state: UrState):
        first, second = state.pieces
        if min(first) == HOME:
            return (1, -1)
        if min(second) == HOME:
            return (-1, 1)
        return None
