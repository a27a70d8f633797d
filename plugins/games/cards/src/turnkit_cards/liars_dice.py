"""Liar's dice, with one die each."""

from typing import NamedTuple

import attrs

from turnkit import CHANCE, HiddenGame, option
from turnkit_cards.text import FACE_DOWN, table

LIAR = -1
NO_BID = -1

State = tuple[tuple[int, ...], int, int, bool]
"""The dice, the standing bid, the seat to move, and whether that seat has called it a lie.

Bids are numbered from the lowest: one 1, one 2, and so on to two of the highest face.
"""

Move = int | str
"""A bid or `LIAR`; for chance, a die's face as text."""


class View(NamedTuple):
    die: int | None
    bid: str
    shown: int | None
    """The other die, after a challenge."""


@attrs.frozen
class LiarsDice(HiddenGame[State, Move]):
    """Bid on both dice, seeing only yours: 2x3 claims two threes. Bid higher, or call liar.

    The highest face is wild. After a challenge, the bidder wins if the bid holds.
    """

    sides: int = option(6, min=2, max=20, help="Of each die.")

    payoff_range = (-1.0, 1.0)

    def start(self) -> State:
        return (), NO_BID, 0, False

    def turn(self, state: State) -> int:
        return CHANCE if len(state[0]) < 2 else state[2]

    def chances(self, state: State) -> list[tuple[Move, float]]:
        return [(str(face), 1 / self.sides) for face in range(1, self.sides + 1)]

    def moves(self, state: State) -> list[int]:
        higher = range(state[1] + 1, 2 * self.sides)
        return [*higher] if state[1] == NO_BID else [*higher, LIAR]

    def apply(self, state: State, move: Move) -> State:
        dice, bid, seat, _ = state
        if isinstance(move, str):
            return dice + (int(move),), bid, seat, False
        return (dice, bid, seat, True) if move == LIAR else (dice, move, 1 - seat, False)

    def outcome(self, state: State) -> tuple[float, float] | None:
        dice, bid, challenger, is_challenged = state
        if not is_challenged:
            return None
        count, face = bid // self.sides + 1, bid % self.sides + 1
        holds = dice.count(face) + (face != self.sides) * dice.count(self.sides) >= count
        return (1.0, -1.0) if holds == (challenger == 1) else (-1.0, 1.0)

    def observe(self, state: State, seat: int) -> View:
        dice, bid, _, is_challenged = state
        mine = dice[seat] if len(dice) == 2 else None
        return View(mine, self._named(bid), dice[1 - seat] if is_challenged else None)

    def format_move(self, state: State, move: Move) -> str:
        if isinstance(move, str):
            return move
        return "liar" if move == LIAR else self._named(move)

    def render_view(self, view: View, seat: int) -> str:
        dice = [("You", [view.die or FACE_DOWN]), (f"p{2 - seat}", [view.shown or FACE_DOWN])]
        return table(dice, self._remarks(view.bid, view.shown is not None))

    def render(self, state: State) -> str:
        dice, bid, _, is_challenged = state
        remarks = self._remarks(self._named(bid), is_challenged)
        return table([("p1", dice[:1]), ("p2", dice[1:])], remarks)

    def _named(self, bid: int) -> str:
        return "" if bid == NO_BID else f"{bid // self.sides + 1}x{bid % self.sides + 1}"

    def _remarks(self, bid: str, is_challenged: bool) -> list[str]:
        return [f"{self.sides} is wild", f"Bid: {bid or 'none'}", "Liar!" * is_challenged]
