"""A person in a hidden game. All that is shown comes from the `Seen`."""

import contextlib
from typing import Any

from turnkit import Budget, LimitReached, Seat, Seen, TurnkitError, Unsupported
from turnkit_human.dialogue import LISTED_MOVES, Dialogue
from turnkit_human.hints import HINT_SECONDS

HINT_HISTORIES = 500_000


class HiddenDialogue(Dialogue):
    commands = "help, hint, quit"

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self.strategy: Any = None
        self.is_solvable = True
        self.is_exact = False

    def ask(self, seen: Seen) -> Any:
        if not self.seat.shares_screen:
            return super().ask(seen)
        with self.terminal.private(seen.seat):
            return super().ask(seen)

    def show(self, seen: Seen) -> None:
        game: Any = self.game
        self.terminal.views(game, seen.news, seen.seat)

    def names(self, seen: Seen) -> tuple[list[str], int]:
        return list(seen.names[:LISTED_MOVES]), len(seen.names)

    def parse(self, seen: Seen, text: str) -> Any:
        found = [name for name in seen.names if name == text]
        found = found or [name for name in seen.names if name.casefold() == text.casefold()]
        if len(found) != 1:
            raise ValueError(
                f"'{text}' is not a legal move here. Choose from: {self.listed(seen)}."
            )
        return seen.moves[seen.names.index(found[0])]

    def undo(self) -> None:
        self.terminal.say("There is no undo here: you can't forget what you have seen.", "red")

    def hint(self, seen: Seen) -> str:
        if self.is_solvable and not self.strategy:
            self.is_solvable = False
            with contextlib.suppress(LimitReached, Unsupported):
                found = self.seat.equilibrium_solver().solve(Budget(HINT_HISTORIES, HINT_SECONDS))
                self.strategy, self.is_exact = found.strategy, found.exact
        if self.strategy:
            odds = [f"{name} {p:.0%}" for name, p in self.strategy(seen).items() if p >= 0.005]
            if not self.is_exact:
                return f"There is no exact hint here. As an estimate, play {', '.join(odds)}."
            return f"Hint: an equilibrium plays {', '.join(odds)}."
        try:
            answer = self.seat.consult("mcts", seen)
        except TurnkitError:
            return "There is no exact hint here, and an estimate needs the player mcts."
        name = seen.names[seen.moves.index(answer.move)]
        return f"There is no exact hint here. As an estimate, play {name}."
