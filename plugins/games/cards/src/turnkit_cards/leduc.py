"""Leduc hold'em (Southey and others, 2005)."""

from typing import NamedTuple

from turnkit import CHANCE, HiddenGame
from turnkit_cards.text import FACE_DOWN, by_turns, table

RANKS = "JQK"
DECK = tuple(rank + suit for rank in RANKS for suit in "sh")
BET_SIZES = (2, 4)

Bets = tuple[str, ...]
State = tuple[tuple[str, ...], tuple[Bets, ...], tuple[int, int]]
"""The cards, with the public one third; each round's moves; and each seat's chips in the pot."""


class View(NamedTuple):
    card: str
    board: str
    rounds: tuple[Bets, ...]
    chips: tuple[int, int]
    shown: str
    """The other card, after a showdown."""


class Leduc(HiddenGame[State, str]):
    """Poker with six cards: one each and one shared. A pair wins, and then the higher card.

    Each antes 1. Bets are 2 before the shared card and 4 after it, at most two a round.
    """

    payoff_range = (-13.0, 13.0)

    def start(self) -> State:
        return (), ((),), (1, 1)

    def turn(self, state: State) -> int:
        cards, rounds, _ = state
        return CHANCE if len(cards) < 2 or _is_closed(rounds[-1]) else len(rounds[-1]) % 2

    def chances(self, state: State) -> list[tuple[str, float]]:
        left = [card for card in DECK if card not in state[0]]
        return [(card, 1 / len(left)) for card in left]

    def moves(self, state: State) -> Bets:
        bets = state[1][-1]
        if "raise" in bets:
            return ("fold", "call")
        return ("fold", "call", "raise") if "bet" in bets else ("check", "bet")

    def apply(self, state: State, move: str) -> State:
        cards, rounds, chips = state
        if move in DECK:
            return cards + (move,), rounds + ((),) if len(cards) == 2 else rounds, chips
        if move != "fold":
            mine = max(chips) + (BET_SIZES[len(rounds) - 1] if move in ("bet", "raise") else 0)
            chips = (chips[0], mine) if len(rounds[-1]) % 2 else (mine, chips[1])
        return cards, rounds[:-1] + (rounds[-1] + (move,),), chips

    def outcome(self, state: State) -> tuple[float, float] | None:
        cards, rounds, chips = state
        if "fold" in rounds[-1]:
            won = -chips[0] if len(rounds[-1]) % 2 else chips[1]
        elif _is_showdown(rounds):
            first, second = (_strength(card, cards[2]) for card in cards[:2])
            won = chips[0] * ((first > second) - (first < second))
        else:
            return None
        return won, -won

    def observe(self, state: State, seat: int) -> View:
        cards, rounds, chips = state
        mine, board = cards[seat] if len(cards) > 1 else "", cards[2] if len(cards) > 2 else ""
        return View(mine, board, rounds, chips, cards[1 - seat] if _is_showdown(rounds) else "")

    def render_view(self, view: View, seat: int) -> str:
        cards = [view.card, view.board, view.shown]
        return _drawn(["You", "Shared", f"p{2 - seat}"], cards, view.rounds, view.chips)

    def render(self, state: State) -> str:
        first, second, board = (*state[0], "", "", "")[:3]
        return _drawn(["p1", "Shared", "p2"], [first, board, second], state[1], state[2])

    def colors(self) -> dict[str, str]:
        return {"#": "blue"}


def _is_closed(bets: Bets) -> bool:
    return "call" in bets or bets == ("check", "check")


def _is_showdown(rounds: tuple[Bets, ...]) -> bool:
    return len(rounds) == 2 and _is_closed(rounds[1])


def _strength(card: str, board: str) -> tuple[bool, int]:
    return card[0] == board[0], RANKS.index(card[0])


def _drawn(
    labels: list[str], cards: list[str], rounds: tuple[Bets, ...], chips: tuple[int, int]
) -> str:
    groups = [(label, [card or FACE_DOWN]) for label, card in zip(labels, cards, strict=True)]
    pot = f"Pot: {sum(chips)} (p1 {chips[0]}, p2 {chips[1]})"
    return table(groups, [pot, *map(by_turns, rounds)])
