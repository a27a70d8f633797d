"""Goofspiel, the game of pure strategy. Bids are simultaneous, so p2 doesn't see p1's."""

from typing import NamedTuple

import attrs

from turnkit import Enumerable, HiddenGame, NarratedViews, option
from turnkit.drawing import Drawable, Part
from turnkit_cards.text import Group, opponent_name, render_table

State = tuple[tuple[int, ...], tuple[int, ...]]
"""The bids, and a sign for each prize so far: 1 if p1 won it, -1 if p2 did, and 0 for a tie.

The seats bid by turns, so `bids[seat::2]` are one seat's bids.
"""

RESULTS = ("lost", "tied", "won")
"""p1's results for the signs -1, 0 and 1."""


class View(NamedTuple):
    """What one seat sees."""

    bids: tuple[int, ...]
    """The seat's own bids."""
    results: tuple[str, ...]
    """For each prize so far, whether the seat `won`, `lost` or `tied` it."""


@attrs.frozen
class Goofspiel(HiddenGame[State, int], Drawable, NarratedViews, Enumerable):
    """Bid a card in secret for each prize, the highest prize first. More points win.

    Only who won a prize is shown, and a tie discards it. The last round plays itself.
    """

    cards: int = option(
        5, min=2, max=13, help="How many cards each seat holds, and how many prizes there are."
    )

    payoff_range = (-1.0, 1.0)

    # The rules. A move is the card that the seat bids.

    def start(self) -> State:
        return (), ()

    def turn(self, state: State) -> int:
        bids, _ = state
        return len(bids) % 2

    def moves(self, state: State) -> list[int]:
        bids, _ = state
        seat = self.turn(state)
        return self._hand(spent=bids[seat::2])

    def all_moves(self) -> range:
        return range(1, self.cards + 1)

    def apply(self, state: State, move: int) -> State:
        bids, signs = state
        bids += (move,)
        if len(bids) % 2 == 1:  # p2 has yet to bid for this prize.
            return bids, signs
        signs += (_sign(bids[-2] - bids[-1]),)
        if len(signs) == self.cards - 1:  # Each seat has one card left, and so no choice.
            # The hands began alike, so whoever has spent less has the higher card left.
            signs += (_sign(sum(bids[1::2]) - sum(bids[0::2])),)
        return bids, signs

    def outcome(self, state: State) -> tuple[float, float] | None:
        _, signs = state
        if len(signs) < self.cards:
            return None
        lead = 0
        for number, sign in enumerate(signs):
            prize = self.cards - number
            lead += sign * prize
        payoff = _sign(lead)
        return payoff, -payoff

    def observe(self, state: State, seat: int) -> View:
        bids, signs = state
        if seat == 0:
            results = [RESULTS[1 + sign] for sign in signs]
        else:
            results = [RESULTS[1 - sign] for sign in signs]
        return View(bids[seat::2], tuple(results))

    def _hand(self, spent: tuple[int, ...]) -> list[int]:
        """Return the cards that a seat still holds after these bids."""
        return [card for card in range(1, self.cards + 1) if card not in spent]

    # What people see.

    def render_view(self, view: View, seat: int) -> str:
        mine, theirs = self._points(view)
        remarks = [
            f"Points: you {mine}, {opponent_name(seat)} {theirs}",
            ", ".join(self._story(view)),
        ]
        prize = self._next_prize(view)
        if prize is None:
            return "\n".join(remarks)
        return render_table([("Prize", [prize]), ("You", self._hand(view.bids))], remarks)

    def render(self, state: State) -> str:
        first, second = self.observe(state, 0), self.observe(state, 1)
        first_points, second_points = self._points(first)
        score = f"Points: p1 {first_points}, p2 {second_points}"
        prize = self._next_prize(first)
        if prize is None:
            return score
        groups: list[Group] = [
            ("Prize", [prize]),
            ("p1", self._hand(first.bids)),
            ("p2", self._hand(second.bids)),
        ]
        return render_table(groups, [score])

    def describe_rules(self) -> str:
        return (
            f"Each player has the cards 1 to {self.cards}. The prizes are worth {self.cards} "
            "points down to 1. For each prize, both bid a card in secret, and the higher card "
            "takes the prize. A card can be bid only once. Whoever has more points wins.\n\n"
            "You learn only who took a prize, and never the other's card. If the bids are equal, "
            "nobody gets the prize. The last card is played automatically."
        )

    def describe_move(self, view: View, move: int) -> str:
        return f"bid[s] the card {move}"

    def describe_news(self, before: View, after: View, seat: int, own_move: int | None) -> str:
        takers = {"won": f"[p{seat + 1}]", "lost": f"[{opponent_name(seat)}]"}
        news = []
        for prize, result in self._past_prizes(after)[len(before.results) :]:
            if result == "tied":
                news.append(f"The bids are equal, so nobody takes the {prize}-point prize")
            else:
                news.append(f"{takers[result]} bid[s] higher, and take[s] the {prize}-point prize")
        if len(news) == 2:
            news.insert(1, "The last cards are played automatically")
        return ". ".join(news)

    def describe_outcome(self, view: View, seat: int) -> str:
        mine, theirs = self._points(view)
        if mine == theirs:
            return f"Each player ends with {mine} points"
        winner = seat if mine > theirs else 1 - seat
        score = f"{max(mine, theirs)} to {min(mine, theirs)}"
        return f"[p{winner + 1}] end[s] with more points: {score}"

    def drawing(self, view: View, seat: int) -> Part:
        from turnkit.drawing import Cards, Column, Row  # Imported late, to keep start-up quick.

        mine, theirs = self._points(view)
        score = f"Points: you {mine}, {opponent_name(seat)} {theirs}"
        prize = self._next_prize(view)
        prizes = Cards([] if prize is None else [prize], "The prize" if prize else "No prize left")
        bids = view.bids[-1:] if prize else self._hand(view.bids)  # The last card plays itself.
        last_bid = Cards(bids, "Your previous bid" if bids else "")
        hand = Cards(self._hand(view.bids) if prize else [], "Your cards", click=lambda card: card)
        return Column(Row(prizes, last_bid), score, hand)

    def _next_prize(self, view: View) -> int | None:
        """Return the prize that is being bid for, or None once the game is over."""
        prize = self.cards - len(view.results)
        return prize if prize > 0 else None

    def _past_prizes(self, view: View) -> list[tuple[int, str]]:
        """Return each prize so far, with the seat's result."""
        return [(self.cards - number, result) for number, result in enumerate(view.results)]

    def _points(self, view: View) -> tuple[int, int]:
        """Return the seat's points, and the other seat's."""
        past = self._past_prizes(view)
        mine = sum(prize for prize, result in past if result == "won")
        theirs = sum(prize for prize, result in past if result == "lost")
        return mine, theirs

    def _story(self, view: View) -> list[str]:
        """Return the results so far in words, such as `prize 5 won`."""
        return [f"prize {prize} {result}" for prize, result in self._past_prizes(view)]


def _sign(number: int) -> int:
    """Return 1 for a positive number, -1 for a negative one, and 0 for zero."""
    if number > 0:
        return 1
    if number < 0:
        return -1
    return 0
