"""Kuhn poker (1950): the smallest game in which it pays to bluff."""

from typing import NamedTuple

from turnkit import CHANCE, HiddenGame
from turnkit_cards.text import FACE_DOWN, by_turns, table

DECK = ("J", "Q", "K")

State = tuple[tuple[str, ...], tuple[str, ...]]
"""The cards that have been dealt, and the moves since."""


class View(NamedTuple):
    card: str
    bets: tuple[str, ...]
    shown: str
    """The other card, after a showdown."""


class Kuhn(HiddenGame[State, str]):
    """Poker with three cards. Each antes 1, one bet of 1 is allowed, and the higher card wins."""

    payoff_range = (-2.0, 2.0)

    def start(self) -> State:
        return (), ()

    def turn(self, state: State) -> int:
        cards, bets = state
        return CHANCE if len(cards) < 2 else len(bets) % 2

    def chances(self, state: State) -> list[tuple[str, float]]:
        left = [card for card in DECK if card not in state[0]]
        return [(card, 1 / len(left)) for card in left]

    def moves(self, state: State) -> tuple[str, str]:
        return ("fold", "call") if "bet" in state[1] else ("check", "bet")

    def apply(self, state: State, move: str) -> State:
        cards, bets = state
        return (cards + (move,), bets) if len(cards) < 2 else (cards, bets + (move,))

    def outcome(self, state: State) -> tuple[float, float] | None:
        cards, bets = state
        if "fold" in bets:
            return (1.0, -1.0) if len(bets) == 2 else (-1.0, 1.0)
        if not _is_showdown(bets):
            return None
        stake = 2.0 if "call" in bets else 1.0
        return (stake, -stake) if DECK.index(cards[0]) > DECK.index(cards[1]) else (-stake, stake)

    def observe(self, state: State, seat: int) -> View:
        cards, bets = state
        mine = cards[seat] if len(cards) == 2 else ""
        return View(mine, bets, cards[1 - seat] if _is_showdown(bets) else "")

    def render_view(self, view: View, seat: int) -> str:
        mine, theirs = view.card or FACE_DOWN, view.shown or FACE_DOWN
        return _drawn([("You", [mine]), (f"p{2 - seat}", [theirs])], view.bets)

    def render(self, state: State) -> str:
        return _drawn([("p1", state[0][:1]), ("p2", state[0][1:])], state[1])


def _is_showdown(bets: tuple[str, ...]) -> bool:
    return "call" in bets or bets == ("check", "check")


def _drawn(hands: list[tuple[str, list[str] | tuple[str, ...]]], bets: tuple[str, ...]) -> str:
    return table(hands, [f"Pot: {2 + bets.count('bet') + bets.count('call')}", by_turns(bets)])
