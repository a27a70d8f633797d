"""Liar's dice, with one die each.

A bid is a number, and a higher bid has a higher number. With six sides:

    bid       0    1   ...   5    6    7   ...  11
    claims   1x1  1x2  ...  1x6  2x1  2x2  ...  2x6
"""

from typing import NamedTuple

import attrs

from turnkit import CHANCE, Enumerable, HiddenGame, NarratedViews, option
from turnkit.drawing import Drawable, Part
from turnkit_cards.text import FACE_DOWN, caption, opponent_name, render_table

LIAR = -1
"""The move that challenges the standing bid."""
NO_BID = -1
"""The standing bid before anybody has bid."""

State = tuple[tuple[int, ...], int, int, bool]
"""The dice, the standing bid, the seat to move, and whether that seat has challenged the bid."""

Move = int | str
"""A bid or `LIAR`; for chance, a die's face as text."""


class View(NamedTuple):
    """What one seat sees. A die that it can't see is None."""

    die: int | None
    bid: str
    """The standing bid's name, or an empty string."""
    shown: int | None
    """The other seat's die, after a challenge."""


@attrs.frozen
class LiarsDice(HiddenGame[State, Move], Drawable, NarratedViews, Enumerable):
    """Bid on both dice, seeing only yours: 2x3 claims two threes. Bid higher, or call liar.

    The highest face is wild. After a challenge, the bidder wins if the bid holds.
    """

    sides: int = option(6, min=2, max=20, help="How many faces each die has.")

    payoff_range = (-1.0, 1.0)

    # The rules.

    def start(self) -> State:
        return (), NO_BID, 0, False

    def turn(self, state: State) -> int:
        dice, _, seat, _ = state
        return CHANCE if len(dice) < 2 else seat

    def chances(self, state: State) -> list[tuple[Move, float]]:
        return [(str(face), 1 / self.sides) for face in range(1, self.sides + 1)]

    def moves(self, state: State) -> list[int]:
        _, bid, _, _ = state
        higher_bids = range(bid + 1, 2 * self.sides)
        if bid == NO_BID:
            return [*higher_bids]
        return [*higher_bids, LIAR]

    def all_moves(self) -> list[int]:
        return [*range(2 * self.sides), LIAR]

    def apply(self, state: State, move: Move) -> State:
        dice, bid, seat, _ = state
        if isinstance(move, str):  # Chance rolls a die.
            return dice + (int(move),), bid, seat, False
        if move == LIAR:
            return dice, bid, seat, True
        return dice, move, 1 - seat, False

    def outcome(self, state: State) -> tuple[float, float] | None:
        dice, bid, challenger, is_challenged = state
        if not is_challenged:
            return None
        count, face = self._claim(bid)
        wild_face = self.sides
        matching = dice.count(face)
        if face != wild_face:
            matching += dice.count(wild_face)
        bidder = 1 - challenger
        winner = bidder if matching >= count else challenger
        return (1.0, -1.0) if winner == 0 else (-1.0, 1.0)

    def observe(self, state: State, seat: int) -> View:
        dice, bid, _, is_challenged = state
        mine = dice[seat] if len(dice) == 2 else None
        shown = dice[1 - seat] if is_challenged else None
        return View(mine, self._bid_name(bid), shown)

    def _claim(self, bid: int) -> tuple[int, int]:
        """Return how many dice a bid claims, and of which face."""
        return bid // self.sides + 1, bid % self.sides + 1

    # What people see.

    def format_move(self, state: State, move: Move) -> str:
        if isinstance(move, str):
            return move
        return "liar" if move == LIAR else self._bid_name(move)

    def render_view(self, view: View, seat: int) -> str:
        mine = ("You", [view.die or FACE_DOWN])
        theirs = (opponent_name(seat), [view.shown or FACE_DOWN])
        remarks = self._remarks(view.bid, is_challenged=view.shown is not None)
        return render_table([mine, theirs], remarks)

    def render(self, state: State) -> str:
        dice, bid, _, is_challenged = state
        remarks = self._remarks(self._bid_name(bid), is_challenged)
        return render_table([("p1", dice[:1]), ("p2", dice[1:])], remarks)

    def describe_rules(self) -> str:
        return (
            "Each player rolls one die in secret. Then you bid on both dice together. For example, "
            f"two 3s (2x3) claims that both show a 3. A {self.sides} is wild, and counts as "
            "any face.\n\n"
            "On your turn, bid more dice or a higher face, or call liar. After that call, the "
            "bidder wins if the bid holds, and otherwise the caller wins."
        )

    def describe_chance(self, state: State, move: Move) -> str:
        dice, _, _, _ = state
        return f"[p{len(dice) + 1}] rolled a {move}"

    def describe_move(self, view: View, move: int) -> str:
        return "call[s] liar" if move == LIAR else f"bid[s] {_in_words(self._bid_name(move))}"

    def describe_news(self, before: View, after: View, seat: int, own_move: int | None) -> str:
        if before.die is None:
            return f"[p{seat + 1}] rolled a {after.die}"
        other = f"[{opponent_name(seat)}]"
        if own_move == LIAR:
            return f"{other} show[s] a {after.shown}"
        if own_move is not None:
            return ""
        if after.shown is not None:
            return f"{other} call[s] liar, and show[s] a {after.shown}"
        return f"{other} bid[s] {_in_words(after.bid)}"

    def describe_outcome(self, view: View, seat: int) -> str:
        count, face = map(int, view.bid.split("x"))
        dice = (view.die, view.shown)
        matching = len([die for die in dice if die in (face, self.sides)])
        wild = f", and a {self.sides} is wild" if self.sides in dice and face != self.sides else ""
        verdict = "holds" if matching >= count else "was a lie"
        return (
            f"The dice show {view.die} and {view.shown}{wild}. "
            f"So the bid of {_in_words(view.bid)} {verdict}"
        )

    def drawing(self, view: View, seat: int) -> Part:
        from turnkit.drawing import Column, Dice, Row  # Imported late, to keep start-up quick.

        dice = Row(Dice([view.die], "You"), Dice([view.shown], opponent_name(seat)))
        bid = f"Bid: {_in_words(view.bid)}" if view.bid else "No bid yet"
        if view.shown is not None:
            bid += ". Liar!"
        return Column(dice, bid, caption(f"{self.sides} is wild", width=34))

    def _bid_name(self, bid: int) -> str:
        """Return a bid's name, such as `2x3`."""
        if bid == NO_BID:
            return ""
        count, face = self._claim(bid)
        return f"{count}x{face}"

    def _remarks(self, bid_name: str, is_challenged: bool) -> list[str]:
        """Return the lines that stand beside the dice."""
        remarks = [f"{self.sides} is wild", f"Bid: {bid_name or 'none'}"]
        if is_challenged:
            remarks.append("Liar!")
        return remarks


def _in_words(bid_name: str) -> str:
    """Return "one 3" for the bid `1x3`, and "two 3s" for `2x3`."""
    count, face = bid_name.split("x")
    return f"one {face}" if count == "1" else f"two {face}s"
