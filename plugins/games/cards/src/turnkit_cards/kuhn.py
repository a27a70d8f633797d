"""Kuhn poker (1950): the smallest game in which it pays to bluff."""

from collections.abc import Sequence
from typing import NamedTuple

from turnkit import CHANCE, Enumerable, HiddenGame, NarratedViews
from turnkit.drawing import Drawable, Part
from turnkit_cards.poker import betting_words, card_name, count_chips, fold_story
from turnkit_cards.text import FACE_DOWN, Group, by_turns, caption, opponent_name, render_table

DECK = ("J", "Q", "K")
"""The cards, from the lowest."""

Bets = tuple[str, ...]
State = tuple[tuple[str, ...], Bets]
"""The cards that have been dealt, p1's first, and the seats' moves since."""


class View(NamedTuple):
    """What one seat sees. A card that it can't see is an empty string."""

    card: str
    bets: Bets
    shown: str
    """The other seat's card, after a showdown."""


class Kuhn(HiddenGame[State, str], Drawable, NarratedViews, Enumerable):
    """Poker with three cards. Each antes 1, one bet of 1 is allowed, and the higher card wins."""

    payoff_range = (-2.0, 2.0)

    # The rules. Chance's move is the card that it deals.

    def start(self) -> State:
        return (), ()

    def turn(self, state: State) -> int:
        cards, bets = state
        if len(cards) < 2:
            return CHANCE
        return len(bets) % 2

    def chances(self, state: State) -> list[tuple[str, float]]:
        cards, _ = state
        undealt = [card for card in DECK if card not in cards]
        return [(card, 1 / len(undealt)) for card in undealt]

    def moves(self, state: State) -> tuple[str, str]:
        _, bets = state
        if "bet" in bets:
            return ("fold", "call")
        return ("check", "bet")

    def all_moves(self) -> tuple[str, ...]:
        return ("check", "bet", "fold", "call")

    def apply(self, state: State, move: str) -> State:
        cards, bets = state
        if len(cards) < 2:
            return cards + (move,), bets
        return cards, bets + (move,)

    def outcome(self, state: State) -> tuple[float, float] | None:
        cards, bets = state
        if "fold" in bets:  # Whoever folds loses the ante.
            return (1.0, -1.0) if bets == ("bet", "fold") else (-1.0, 1.0)
        if not _is_showdown(bets):
            return None
        stake = 2.0 if "call" in bets else 1.0
        if DECK.index(cards[0]) > DECK.index(cards[1]):
            return (stake, -stake)
        return (-stake, stake)

    def observe(self, state: State, seat: int) -> View:
        cards, bets = state
        mine = cards[seat] if len(cards) == 2 else ""
        shown = cards[1 - seat] if _is_showdown(bets) else ""
        return View(mine, bets, shown)

    # What people see.

    def render_view(self, view: View, seat: int) -> str:
        mine = ("You", [view.card or FACE_DOWN])
        theirs = (opponent_name(seat), [view.shown or FACE_DOWN])
        return _render([mine, theirs], view.bets)

    def render(self, state: State) -> str:
        cards, bets = state
        return _render([("p1", cards[:1]), ("p2", cards[1:])], bets)

    def describe_rules(self) -> str:
        return (
            "Poker with three cards: jack, queen and king. Each player puts 1 chip in the pot and "
            "gets one card.\n\n"
            "You may check, or bet 1. Against a bet you may fold, which gives up the pot, or call "
            "with 1. If nobody folds, the higher card wins the pot."
        )

    def describe_chance(self, state: State, move: str) -> str:
        cards, _ = state
        return f"[p{len(cards) + 1}] [is|are] dealt {card_name(move)}"

    def describe_move(self, view: View, move: str) -> str:
        return betting_words(move, size=1)

    def describe_news(self, before: View, after: View, seat: int, own_move: str | None) -> str:
        if not before.card:
            return f"[p{seat + 1}] [is|are] dealt {card_name(after.card)}"
        other = f"[{opponent_name(seat)}]"
        news = []
        if own_move is None:
            news.append(f"{other} {betting_words(after.bets[-1], size=1)}")
        if after.shown:
            news.append(f"{other} show[s] {card_name(after.shown)}")
        return ". ".join(news)

    def describe_outcome(self, view: View, seat: int) -> str:
        if not view.shown:
            return fold_story(folder=(len(view.bets) - 1) % 2, chips_lost=1)
        lower, higher = sorted([view.card, view.shown], key=DECK.index)
        winner = seat if higher == view.card else 1 - seat
        return (
            f"[p{winner + 1}] win[s] {count_chips(_pot(view.bets) // 2)}, "
            f"as {card_name(higher)} beats {card_name(lower)}"
        )

    def drawing(self, view: View, seat: int) -> Part:
        from turnkit.drawing import Cards, Column, Row  # Imported late, to keep start-up quick.

        mine = Cards([view.card or None], "You")  # None lies face down.
        theirs = Cards([view.shown or None], opponent_name(seat))
        bets = caption(by_turns(view.bets), width=26)
        return Column(Row(mine, theirs), f"Pot: {_pot(view.bets)}", bets)


def _is_showdown(bets: Bets) -> bool:
    """Return whether the betting has ended with both seats still in."""
    return "call" in bets or bets == ("check", "check")


def _pot(bets: Bets) -> int:
    """Return the number of chips in the pot."""
    antes = 2
    return antes + bets.count("bet") + bets.count("call")


def _render(hands: Sequence[Group], bets: Bets) -> str:
    return render_table(hands, [f"Pot: {_pot(bets)}", by_turns(bets)])
