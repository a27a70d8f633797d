"""A person in a hidden game. All that is shown comes from the `Seen`, so no secret can leak."""

import functools
from typing import Any

from turnkit import (
    Budget,
    HiddenSeat,
    HiddenSolution,
    LimitReached,
    Seen,
    TurnkitError,
    Unsupported,
)
from turnkit.toolkit import Narrator, Voice
from turnkit_human.dialogue import LISTED_MOVES, Dialogue
from turnkit_human.hints import HINT_SECONDS, INEXACT

HINT_HISTORIES = 500_000
"""The largest game, in histories, that is solved for a hint."""
MIN_PROBABILITY_SHOWN = 0.005
"""Anything less would be shown as 0%."""


class HiddenDialogue(Dialogue):
    """The prompt in a hidden game."""

    commands = ("help", "hint", "quit")

    def __init__(self, seat: HiddenSeat) -> None:
        super().__init__(seat)
        self.game = seat.game
        self._new_solver = seat.solver
        self._narrator = Narrator(seat.game, seat.warn)

    def ask(self, seen: Seen) -> Any:
        """Return the move that the person types. On a shared screen, the others look away."""
        if not self.seat.shares_screen:
            return super().ask(seen)
        with self.terminal.private(seen.seat):
            return super().ask(seen)

    def show(self, seen: Seen) -> None:
        # A person who has the screen alone was told the news as it happened.
        if self.seat.shares_screen and self._narrator.has_own_news:
            for sentence in self._narrator.latest_news(seen.seat, seen.memory):
                self.terminal.say(sentence.told(Voice((), you=seen.seat)))
        self.terminal.views(self.game, seen.news, seen.seat)

    def move_names(self, seen: Seen) -> tuple[list[str], int]:
        return list(seen.names[:LISTED_MOVES]), len(seen.names)

    def parse(self, seen: Seen, text: str) -> Any:
        matches = [name for name in seen.names if name == text]
        if not matches:
            matches = [name for name in seen.names if name.casefold() == text.casefold()]
        if len(matches) != 1:
            raise ValueError(
                f"'{text}' is not a legal move here. Choose from: {self.list_moves(seen)}."
            )
        return seen.moves[seen.names.index(matches[0])]

    def undo(self) -> None:
        self.terminal.say("There is no undo here: you can't forget what you have seen.", "red")

    def hint(self, seen: Seen) -> str:
        """Return an equilibrium's probabilities, or in a game that is too large, mcts's move."""
        if self.equilibrium is None:
            return self.hint_by_mcts(seen)
        probabilities = self.equilibrium.strategy(seen)
        mixture = ", ".join(
            f"{name} {probability:.0%}"
            for name, probability in probabilities.items()
            if probability >= MIN_PROBABILITY_SHOWN
        )
        if self.equilibrium.exact:
            return f"Hint: an equilibrium plays {mixture}."
        return f"{INEXACT} play {mixture}."

    def hint_by_mcts(self, seen: Seen) -> str:
        try:
            answer = self.seat.consult("mcts", seen)
        except TurnkitError:
            return "There is no exact hint here, and an estimate needs the player mcts."
        name = seen.names[seen.moves.index(answer.move)]
        return f"{INEXACT} play {name}."

    @functools.cached_property
    def equilibrium(self) -> HiddenSolution | None:
        """The game's equilibrium, or None if none is found. Only the first hint waits for it."""
        try:
            return self._new_solver().solve(Budget(HINT_HISTORIES, HINT_SECONDS))
        except (LimitReached, Unsupported):
            return None
