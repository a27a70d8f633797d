"""The halving game."""

from typing import Any

import attrs

from turnkit import Enumerable, Formula, Game, Narrated, hookimpl, option
from turnkit.drawing import Drawable, Part
from turnkit_halving.formula import answer

State = tuple[int, int]
"""The number, and the seat to move."""

MAX_DIGITS_DRAWN = 9


@attrs.frozen
class Halving(Game[State, str], Drawable, Narrated, Enumerable):
    """Subtract one (-) or halve, rounding down (/). Whoever makes the number 0 loses."""

    number: int = option(15, min=0, help="The number to start from.")

    payoff_range = (-1.0, 1.0)

    # The rules.

    def start(self) -> State:
        return (self.number, 0)

    def turn(self, state: State) -> int:
        _, seat = state
        return seat

    def moves(self, state: State) -> tuple[str, str]:
        return ("/", "-")

    def all_moves(self) -> tuple[str, str]:
        return ("-", "/")

    def apply(self, state: State, move: str) -> State:
        number, seat = state
        if move == "-":
            return (number - 1, 1 - seat)
        return (number // 2, 1 - seat)

    def outcome(self, state: State) -> tuple[float, float] | None:
        number, seat = state
        if number > 0:
            return None
        return (1.0, -1.0) if seat == 0 else (-1.0, 1.0)

    # Help for search.

    def key(self, state: State) -> int:
        """Return the number. It is worth the same to whichever seat faces it."""
        number, _ = state
        return number

    # What people and bots see.

    def view(self, state: State) -> int:
        """Return the number."""
        number, _ = state
        return number

    def render(self, state: State) -> str:
        number, _ = state
        return f"The number is {number:,}"

    def describe_rules(self) -> str:
        return "Subtract one, or halve the number and round down. Whoever makes the number 0 loses."

    def describe_move(self, state: State, move: str) -> str:
        number, _ = state
        left, _ = self.apply(state, move)
        action = "subtract[s] one from" if move == "-" else "halve[s]"
        return f"{action} {number:,}, which leaves {left:,}"

    def describe_outcome(self, state: State) -> str:
        _, seat = state
        return f"[p{2 - seat}] made the number 0, which loses"

    def drawing(self, state: State) -> Part | None:
        """Return the number, above a card for each move that shows what the move would leave."""
        from turnkit.drawing import Cards, Column, Row, Text  # Late, to keep start-up quick.

        def card_for(own_move: str, label: str, left: int) -> Part:
            return Cards([left], label, click=lambda move: left if move == own_move else None)

        number = self.view(state)
        if len(str(number)) > MAX_DIGITS_DRAWN:
            return None
        heading = Text(f"{number:,}", size=72)
        if number == 0:
            return Column(heading, "Whoever makes 0 loses.")
        subtract = card_for("-", "Subtract one", number - 1)
        halve = card_for("/", "Halve", number // 2)
        return Column(heading, Row(subtract, halve))


@hookimpl
def turnkit_games() -> dict[str, type]:
    return {"halving": Halving}


@hookimpl
def turnkit_formula(game: Game[Any, Any]) -> Formula | None:
    # Not isinstance: a subclass may change the rules, and the formula would then be wrong.
    if type(game) is not Halving:
        return None
    return lambda state: answer(number=state[0])
