"""Goofspiel, the game of pure strategy. Bids are simultaneous, so p2 doesn't see p1's."""

from typing import NamedTuple

import attrs

from turnkit import HiddenGame, option
from turnkit_cards.text import table

State = tuple[tuple[int, ...], tuple[int, ...]]
"""The bids, by turns; and for each prize so far 1 if p1 won it, -1 if p2 did, or else 0."""


class View(NamedTuple):
    bids: tuple[int, ...]
    """The seat's own."""
    results: tuple[str, ...]


@attrs.frozen
class Goofspiel(HiddenGame[State, int]):
    """Bid a card in secret for each prize, the highest prize first. More points win.

    Only who won a prize is shown, and a tie discards it. The last round plays itself.
    """

    cards: int = option(5, min=2, max=13, help="How many cards and prizes each has.")

    payoff_range = (-1.0, 1.0)

    def start(self) -> State:
        return (), ()

    def turn(self, state: State) -> int:
        return len(state[0]) % 2

    def moves(self, state: State) -> list[int]:
        return self._hand(state[0][self.turn(state) :: 2])

    def apply(self, state: State, move: int) -> State:
        bids, signs = state
        bids += (move,)
        if len(bids) % 2:
            return bids, signs
        signs += (_sign(bids[-2] - bids[-1]),)
        if len(signs) == self.cards - 1:
            # The hands began alike, so whoever has spent less has the higher card left.
            signs += (_sign(sum(bids[1::2]) - sum(bids[::2])),)
        return bids, signs

    def outcome(self, state: State) -> tuple[float, float] | None:
        signs = state[1]
        if len(signs) < self.cards:
            return None
        lead = _sign(sum(sign * (self.cards - done) for done, sign in enumerate(signs)))
        return lead, -lead

    def observe(self, state: State, seat: int) -> View:
        bids, signs = state
        words = ("tied", "lost", "won") if seat else ("tied", "won", "lost")
        return View(bids[seat::2], tuple([words[sign] for sign in signs]))

    def render_view(self, view: View, seat: int) -> str:
        prizes = range(self.cards, 0, -1)
        past = list(zip(prizes, view.results, strict=False))
        mine, theirs = (sum(p for p, r in past if r == result) for result in ("won", "lost"))
        remarks = [f"Points: you {mine}, p{2 - seat} {theirs}"]
        remarks += [", ".join(f"{result} {prize}" for prize, result in past)]
        if len(past) == self.cards:
            return "\n".join(remarks)
        return table([("Prize", [prizes[len(past)]]), ("You", self._hand(view.bids))], remarks)

    def render(self, state: State) -> str:
        bids, signs = state
        prizes = range(self.cards, 0, -1)
        points = [
            sum(p for p, s in zip(prizes, signs, strict=False) if s == own) for own in (1, -1)
        ]
        hands = [self._hand(bids[seat::2]) * (len(signs) < self.cards) for seat in (0, 1)]
        groups = [("Prize", prizes[len(signs) :][:1]), ("p1", hands[0]), ("p2", hands[1])]
        score = f"Points: p1 {points[0]}, p2 {points[1]}"
        return table(groups, [score]) if hands[1] else score

    def _hand(self, spent: tuple[int, ...]) -> list[int]:
        return [card for card in range(1, self.cards + 1) if card not in spent]


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
