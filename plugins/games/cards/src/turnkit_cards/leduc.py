"""Leduc hold'em (Southey and others, 2005)."""

from typing import NamedTuple

from turnkit import CHANCE, Enumerable, HiddenGame, NarratedViews
from turnkit.drawing import Drawable, Part
from turnkit_cards.poker import RANK_NAMES, betting_words, card_name, count_chips, fold_story
from turnkit_cards.text import FACE_DOWN, by_turns, caption, opponent_name, render_table

RANKS = "JQK"
"""The ranks, from the lowest."""
DECK = tuple(rank + suit for rank in RANKS for suit in "sh")
"""A card is its rank and its suit, spades or hearts: `Qh` is the queen of hearts."""
BET_SIZES = (2, 4)
"""The size of a bet or a raise in each round."""

Bets = tuple[str, ...]
"""The moves of one round. p1 begins each round."""
Chips = tuple[int, int]
"""What each seat has put in the pot."""
State = tuple[tuple[str, ...], tuple[Bets, ...], Chips]
"""The cards dealt (p1's, p2's, then the shared one), the rounds so far, and the chips."""


class View(NamedTuple):
    """What one seat sees. A card that it can't see is an empty string."""

    card: str
    board: str
    """The shared card."""
    rounds: tuple[Bets, ...]
    chips: Chips
    shown: str
    """The other seat's card, after a showdown."""


class Leduc(HiddenGame[State, str], Drawable, NarratedViews, Enumerable):
    """Poker with six cards: one each and one shared. A pair wins, and then the higher card.

    Each antes 1. Bets are 2 before the shared card and 4 after it, at most two a round.
    """

    payoff_range = (-13.0, 13.0)

    # The rules. Chance's move is the card that it deals.

    def start(self) -> State:
        first_round: Bets = ()
        return (), (first_round,), (1, 1)

    def turn(self, state: State) -> int:
        cards, rounds, _ = state
        if len(cards) < 2 or _is_closed(rounds[-1]):
            return CHANCE
        return len(rounds[-1]) % 2

    def chances(self, state: State) -> list[tuple[str, float]]:
        cards, _, _ = state
        undealt = [card for card in DECK if card not in cards]
        return [(card, 1 / len(undealt)) for card in undealt]

    def moves(self, state: State) -> Bets:
        _, rounds, _ = state
        bets = rounds[-1]
        if "raise" in bets:
            return ("fold", "call")
        if "bet" in bets:
            return ("fold", "call", "raise")
        return ("check", "bet")

    def all_moves(self) -> tuple[str, ...]:
        return ("check", "bet", "fold", "call", "raise")

    def apply(self, state: State, move: str) -> State:
        cards, rounds, chips = state
        if move in DECK:
            if len(cards) == 2:  # This is the shared card, which opens the second round.
                rounds += ((),)
            return cards + (move,), rounds, chips

        bets = rounds[-1]
        if move != "fold":
            stake = max(chips)  # To stay in, a seat matches the other's chips.
            if move in ("bet", "raise"):
                stake += BET_SIZES[len(rounds) - 1]
            seat = len(bets) % 2
            chips = (stake, chips[1]) if seat == 0 else (chips[0], stake)
        return cards, rounds[:-1] + (bets + (move,),), chips

    def outcome(self, state: State) -> tuple[float, float] | None:
        cards, rounds, chips = state
        bets = rounds[-1]
        if "fold" in bets:
            winner = len(bets) % 2  # The seat whose turn would be next didn't fold.
        elif _is_showdown(rounds):
            first = _strength(cards[0], board=cards[2])
            second = _strength(cards[1], board=cards[2])
            if first == second:
                return (0, 0)
            winner = 0 if first > second else 1
        else:
            return None
        winnings = chips[1 - winner]
        return (winnings, -winnings) if winner == 0 else (-winnings, winnings)

    def observe(self, state: State, seat: int) -> View:
        cards, rounds, chips = state
        mine = cards[seat] if len(cards) >= 2 else ""
        board = cards[2] if len(cards) == 3 else ""
        shown = cards[1 - seat] if _is_showdown(rounds) else ""
        return View(mine, board, rounds, chips, shown)

    # What people see.

    def render_view(self, view: View, seat: int) -> str:
        return _render(_cards_by_label(view, seat), view.rounds, view.chips)

    def render(self, state: State) -> str:
        cards, rounds, chips = state
        undealt = ("",) * (3 - len(cards))
        first, second, board = cards + undealt
        return _render({"p1": first, "Shared": board, "p2": second}, rounds, chips)

    def colors(self) -> dict[str, str]:
        return {"#": "blue"}

    def describe_rules(self) -> str:
        return (
            "Poker with six cards: two jacks, two queens and two kings. Each player puts 1 chip in "
            "the pot and gets one card. After a round of betting, a shared card is turned up, and "
            "there is a second round.\n\n"
            "A bet or a raise is 2 chips in the first round and 4 in the second, and a round has "
            "at most one raise. Folding gives up the pot. If nobody folds, a card that pairs with "
            "the shared one wins, and otherwise the higher card."
        )

    def describe_chance(self, state: State, move: str) -> str:
        cards, _, _ = state
        if len(cards) == 2:
            return f"The shared card is {card_name(move)}"
        return f"[p{len(cards) + 1}] [is|are] dealt {card_name(move)}"

    def describe_move(self, view: View, move: str) -> str:
        return betting_words(move, BET_SIZES[len(view.rounds) - 1])

    def describe_news(self, before: View, after: View, seat: int, own_move: str | None) -> str:
        if not before.card:
            return f"[p{seat + 1}] [is|are] dealt {card_name(after.card)}"
        if after.board != before.board:
            return f"The shared card is {card_name(after.board)}"
        other = f"[{opponent_name(seat)}]"
        news = []
        if own_move is None:
            news.append(f"{other} {self.describe_move(before, after.rounds[-1][-1])}")
        if after.shown:
            news.append(f"{other} show[s] {card_name(after.shown)}")
        return ". ".join(news)

    def describe_outcome(self, view: View, seat: int) -> str:
        if not view.shown:
            folder = (len(view.rounds[-1]) - 1) % 2
            return fold_story(folder, chips_lost=view.chips[folder])
        mine, theirs = _strength(view.card, view.board), _strength(view.shown, view.board)
        if mine == theirs:
            return f"Both have a {RANK_NAMES[view.card[0]]}, so the pot is split"
        winner = seat if mine > theirs else 1 - seat
        return (
            f"[p{winner + 1}] win[s] {count_chips(view.chips[1 - winner])}, "
            f"as {_hand_name(max(mine, theirs))} beats {_hand_name(min(mine, theirs))}"
        )

    def drawing(self, view: View, seat: int) -> Part:
        from turnkit.drawing import Cards, Column, Row  # Imported late, to keep start-up quick.

        cards = []
        for label, card in _cards_by_label(view, seat).items():
            face = card.replace("s", "♠").replace("h", "♥")
            cards.append(Cards([face or None], label))  # None lies face down.
        first_round = view.rounds[0]
        second_round = view.rounds[1] if len(view.rounds) == 2 else ()
        return Column(
            Row(*cards),
            f"Pot: {sum(view.chips)}. You put in {view.chips[seat]}.",
            caption(by_turns(first_round), width=36),
            caption(by_turns(second_round), width=36),
        )


def _is_closed(bets: Bets) -> bool:
    """Return whether a round of betting has ended with both seats still in."""
    return "call" in bets or bets == ("check", "check")


def _is_showdown(rounds: tuple[Bets, ...]) -> bool:
    """Return whether both rounds have ended with both seats still in."""
    return len(rounds) == 2 and _is_closed(rounds[1])


def _strength(card: str, board: str) -> tuple[bool, int]:
    """Return a tuple that compares as hands do: a pair is best, and then the higher rank."""
    rank = card[0]
    is_pair = rank == board[0]
    return is_pair, RANKS.index(rank)


def _hand_name(strength: tuple[bool, int]) -> str:
    is_pair, rank = strength
    name = RANK_NAMES[RANKS[rank]]
    return f"a pair of {name}s" if is_pair else f"a {name}"


def _cards_by_label(view: View, seat: int) -> dict[str, str]:
    return {"You": view.card, "Shared": view.board, opponent_name(seat): view.shown}


def _render(cards: dict[str, str], rounds: tuple[Bets, ...], chips: Chips) -> str:
    groups = [(label, [card or FACE_DOWN]) for label, card in cards.items()]
    remarks = [f"Pot: {sum(chips)} (p1 {chips[0]}, p2 {chips[1]})"]
    remarks += [by_turns(bets) for bets in rounds]
    return render_table(groups, remarks)
