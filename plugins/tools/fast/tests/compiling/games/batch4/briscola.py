"""Briscola for two."""

from dataclasses import dataclass, replace
from enum import Enum

from turnkit import CHANCE, HiddenGame

Suit = Enum("Suit", "COINS CUPS SWORDS CLUBS")
POINTS = {1: 11, 3: 10, 10: 4, 9: 3, 8: 2}


@dataclass(frozen=True)
class Card:
    rank: int
    suit: Suit

    @property
    def points(self) -> int:
        return POINTS.get(self.rank, 0)

    def beats(self, led: "Card", trump: Suit) -> bool:
        if self.suit == led.suit:
            return (self.points, self.rank) > (led.points, led.rank)
        return self.suit == trump

    def __str__(self) -> str:
        return f"{self.rank}{self.suit.name.lower()}"


@dataclass(frozen=True)
class Deal:
    stock: tuple[Card, ...]
    trump: Card | None = None
    hands: tuple[tuple[Card, ...], ...] = ((), ())
    to_draw: tuple[int, ...] = (0, 1) * 3
    played: tuple[Card, ...] = ()
    scores: tuple[int, ...] = (0, 0)
    player: int = 0


def updated(items: tuple, index: int, value) -> tuple:
    return items[:index] + (value,) + items[index + 1 :]


def without(cards: tuple, card: Card) -> tuple:
    return tuple(c for c in cards if c != card)


class Briscola(HiddenGame):
    def start(self):
        return Deal(stock=tuple(Card(rank, suit) for suit in Suit for rank in range(1, 11)))

    def turn(self, state):
        return CHANCE if state.to_draw else state.player

    def chances(self, state):
        cards = state.stock or (state.trump,)  # the face-up card is drawn last
        return [(card, 1 / len(cards)) for card in cards]

    def moves(self, state):
        return state.hands[state.player]

    def apply(self, state, card):
        if state.trump is None:
            return replace(state, trump=card, stock=without(state.stock, card))
        if state.to_draw:
            seat = state.to_draw[0]
            hands = updated(state.hands, seat, state.hands[seat] + (card,))
            return replace(
                state, hands=hands, stock=without(state.stock, card), to_draw=state.to_draw[1:]
            )
        me = state.player
        hands = updated(state.hands, me, without(state.hands[me], card))
        state = replace(state, hands=hands, played=state.played + (card,), player=1 - me)
        if len(state.played) % 2:
            return state
        led = state.played[-2]
        winner = me if card.beats(led, state.trump.suit) else 1 - me
        scores = updated(state.scores, winner, state.scores[winner] + led.points + card.points)
        return replace(
            state, scores=scores, player=winner, to_draw=(winner, 1 - winner) if state.stock else ()
        )

    def outcome(self, state):
        if len(state.played) < 40:
            return None
        return tuple((score > 60) - (score < 60) for score in state.scores)

    def observe(self, state, seat):
        return state.hands[seat], state.trump, state.played, state.scores

    def format_move(self, state, card):
        return str(card)
