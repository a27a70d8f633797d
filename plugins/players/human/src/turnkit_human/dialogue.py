"""Shows a person the position, and asks until a legal move is typed."""

import difflib
import itertools
import re
import sys
from typing import Any

from turnkit import Quit, Seat, Terminal, Undo
from turnkit_human.hints import Adviser

LISTED_MOVES = 24
HELP = (
    "Type a move's name, or:",
    "  hint  show a best move, or an estimate of one",
    "  undo  go back to your previous turn",
    "  quit  leave the match unfinished",
    "If a move has one of these names, put ! before the command.",
)


class Dialogue:
    commands = "help, hint, undo, quit"

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.game = seat.game
        self.terminal = Terminal()
        self.adviser = Adviser(seat, self.terminal)

    def ask(self, state: Any) -> Any:
        self.show(state)
        self.terminal.say(f"Moves: {self.listed(state)}  (or {self.commands})")
        while True:
            text = self.read()
            try:
                return self.parse(state, text)
            except (ValueError, LookupError) as error:
                problem = str(error) if text else "Type a move, or help."
            match text.lower().removeprefix("!"):
                case "help" | "?":
                    for line in HELP:
                        if "undo" in self.commands or "undo" not in line:
                            self.terminal.say(line)
                case "hint":
                    self.terminal.say(self.hint(state), "green")
                case "undo":
                    self.undo()
                case "quit" | "exit" | "q":
                    raise Quit
                case "save":
                    self.terminal.say("A match that begins with --save FILE is saved as it goes.")
                case word:
                    near = difflib.get_close_matches(word[:20], self.commands.split(", "), 1, 0.7)
                    guess = f" Did you mean {near[0]}?" if near else ""
                    self.terminal.say(problem + guess, "red")

    def show(self, state: Any) -> None:
        self.terminal.position(self.game, state)

    def parse(self, state: Any, text: str) -> Any:
        move = self.game.parse_move(state, text)
        if move not in self.game.moves(state):
            raise ValueError(f"'{text}' is not a legal move here.")
        return move

    def hint(self, state: Any) -> str:
        return self.adviser.hint(state)

    def undo(self) -> None:
        raise Undo

    def read(self) -> str:
        try:
            text = input(f"p{self.seat.index + 1}> ").lstrip("\ufeff").strip()
        except (EOFError, KeyboardInterrupt):
            self.terminal.say()
            raise
        if not sys.stdin.isatty():  # A terminal has shown what was typed; a pipe has not.
            self.terminal.say(text)
        return text

    def names(self, state: Any) -> tuple[list[str], int]:
        """Of the first moves, and how many there are in all."""
        moves = self.game.moves(state)
        first = itertools.islice(moves, LISTED_MOVES)
        return [self.game.format_move(state, move) for move in first], len(moves)

    def listed(self, state: Any) -> str:
        names, count = self.names(state)
        names.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
        more = count - len(names)
        return " ".join(names) + (f" and {more:,} more" if more else "")
