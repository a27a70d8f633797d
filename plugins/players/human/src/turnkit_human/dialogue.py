"""Shows a person the position, and asks until a legal move is typed."""

import difflib
import itertools
import re
import sys
from abc import ABC, abstractmethod
from typing import Any

from turnkit import AnyGame, Quit, Seat, Terminal, Undo
from turnkit_human.hints import Adviser

LISTED_MOVES = 24
"""The most moves that a prompt names."""
COMMAND_HELP = {
    "hint": "show a best move, or an estimate of one",
    "undo": "go back to your previous turn",
    "quit": "leave the match unfinished",
}
BYTE_ORDER_MARK = "\ufeff"
"""Windows may put this before the first line that is piped in."""

TYPO_LENGTH = 20
TYPO_SIMILARITY = 0.7
"""Text is taken for a mistyped command if its first `TYPO_LENGTH` letters are this alike."""


class Dialogue(ABC):
    """The prompt for one person's moves.

    A *position* is what the player is given on its turn: a state, or in a hidden game a `Seen`.
    """

    commands: tuple[str, ...] = ("help", "hint", "undo", "quit")

    def __init__(self, seat: Seat[AnyGame]) -> None:
        self.seat = seat
        self.terminal = Terminal()

    @abstractmethod
    def show(self, position: Any) -> None:
        """Print the position."""

    @abstractmethod
    def move_names(self, position: Any) -> tuple[list[str], int]:
        """Return the names of the first `LISTED_MOVES` moves, and the number of all moves."""

    @abstractmethod
    def parse(self, position: Any, text: str) -> Any:
        """Return the legal move of that name. Raises `ValueError` if there is none."""

    @abstractmethod
    def hint(self, position: Any) -> str:
        """Return a sentence of advice."""

    @abstractmethod
    def undo(self) -> None:
        """Take back the person's last move, or say why that can't be done."""

    def ask(self, position: Any) -> Any:
        """Return the move that the person types. A move's name comes before a command's."""
        self.show(position)
        self.terminal.say(f"Moves: {self.list_moves(position)}  (or {', '.join(self.commands)})")
        while True:
            text = self.read_line()
            try:
                return self.parse(position, text)
            except (ValueError, LookupError) as error:
                problem = str(error) if text else "Type a move, or help."
            self.run_command(position, text, problem)

    def run_command(self, position: Any, text: str, problem: str) -> None:
        """Obey text that is no move. If it is no command either, print `problem`."""
        word = text.lower().removeprefix("!")
        match word:
            case "help" | "?":
                self.print_help()
            case "hint":
                self.terminal.say(self.hint(position), "green")
            case "undo":
                self.undo()
            case "quit" | "exit" | "q":
                raise Quit
            case "save":
                self.terminal.say("A match that begins with --save FILE is saved as it goes.")
            case _:
                similar = difflib.get_close_matches(
                    word[:TYPO_LENGTH], self.commands, n=1, cutoff=TYPO_SIMILARITY
                )
                if similar:
                    problem += f" Did you mean {similar[0]}?"
                self.terminal.say(problem, "red")

    def print_help(self) -> None:
        self.terminal.say("Type a move's name, or:")
        for command, meaning in COMMAND_HELP.items():
            if command in self.commands:
                self.terminal.say(f"  {command}  {meaning}")
        self.terminal.say("If a move has one of these names, put ! before the command.")

    def read_line(self) -> str:
        """Return the next line that is typed, without spaces around it."""
        try:
            text = input(f"p{self.seat.index + 1}> ").lstrip(BYTE_ORDER_MARK).strip()
        except (EOFError, KeyboardInterrupt):
            self.terminal.say()  # End the prompt's line.
            raise
        if not sys.stdin.isatty():  # A terminal has shown what was typed; a pipe has not.
            self.terminal.say(text)
        return text

    def list_moves(self, position: Any) -> str:
        """Return the moves for a prompt, as in `a1 a2 a10 and 40 more`."""
        names, count = self.move_names(position)
        listing = " ".join(sorted(names, key=_natural_order))
        if count > len(names):
            listing += f" and {count - len(names):,} more"
        return listing


class StateDialogue(Dialogue):
    """The prompt in a game of perfect information, where the person sees the whole state."""

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self.game = seat.game
        self.adviser = Adviser(seat, self.terminal)

    def show(self, state: Any) -> None:
        self.terminal.position(self.game, state)

    def move_names(self, state: Any) -> tuple[list[str], int]:
        moves = self.game.moves(state)
        first_moves = itertools.islice(moves, LISTED_MOVES)
        return [self.game.format_move(state, move) for move in first_moves], len(moves)

    def parse(self, state: Any, text: str) -> Any:
        move = self.game.parse_move(state, text)
        if move not in self.game.moves(state):  # A game's own `parse_move` may not check.
            raise ValueError(f"'{text}' is not a legal move here.")
        return move

    def hint(self, state: Any) -> str:
        return self.adviser.hint(state)

    def undo(self) -> None:
        raise Undo


def _natural_order(name: str) -> str:
    """Return a key that sorts `a2` before `a10`: the name with its numbers padded by zeros."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)
