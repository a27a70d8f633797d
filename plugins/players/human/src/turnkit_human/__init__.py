"""A person at the keyboard."""

import contextlib
import importlib
import itertools
import re
import sys
from typing import Any

import attrs

import turnkit
from turnkit import Chooser, Ended, Event, Player, Quit, Seat, Undo, hookimpl
from turnkit_human.hints import Adviser

LISTED_MOVES = 24
HELP = (
    "Type a move's name, or:",
    "  hint  show a best move, or an estimate of one",
    "  undo  go back to your previous turn",
    "  quit  leave the match unfinished",
    "If a move has one of these names, put ! before the command.",
)


@attrs.frozen
class Human(Player):
    """You, at the keyboard. Type help on your turn."""

    interactive = True

    def start(self, seat: Seat) -> Chooser:
        if sys.stdin.isatty() and sys.stdout is sys.__stdout__:
            with contextlib.suppress(ImportError):
                importlib.import_module("readline")  # gives input() the arrow keys
        return Dialogue(seat).ask


class Dialogue:
    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.game = seat.game
        self.terminal = turnkit.Terminal()
        self.adviser = Adviser(seat, self.terminal)

    def ask(self, state: Any) -> Any:
        self.terminal.position(self.game, state)
        self.terminal.say(f"Moves: {self.list_moves(state)}  (or help, hint, undo, quit)")
        while True:
            text = self.read()
            try:
                move = self.game.parse_move(state, text)
                if move in self.game.moves(state):
                    return move
                problem = f"'{text}' is not a legal move here."
            except (ValueError, LookupError) as error:
                problem = str(error) if text else "Type a move, or help."
            match text.lower().removeprefix("!"):
                case "help" | "?":
                    for line in HELP:
                        self.terminal.say(line)
                case "hint":
                    self.terminal.say(self.adviser.hint(state), "green")
                case "undo":
                    raise Undo
                case "quit" | "exit" | "q":
                    raise Quit
                case _:
                    self.terminal.say(problem, "red")

    def read(self) -> str:
        try:
            text = input(f"p{self.seat.index + 1}> ").lstrip("\ufeff").strip()
        except (EOFError, KeyboardInterrupt):
            self.terminal.say()
            raise
        if not sys.stdin.isatty():  # A terminal has shown what was typed; a pipe has not.
            self.terminal.say(text)
        return text

    def list_moves(self, state: Any) -> str:
        moves = self.game.moves(state)
        names = [self.game.format_move(state, m) for m in itertools.islice(moves, LISTED_MOVES)]
        names.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
        more = len(moves) - len(names)
        return " ".join(names) + (f" and {more:,} more" if more else "")


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"human": Human}


@hookimpl
def turnkit_event(event: Event) -> None:
    """A player is never asked once play is over, so this is how a person hears the result."""
    if isinstance(event, Ended) and (winner := event.record.winner) is not None:
        people = [seat for seat, player in enumerate(event.players) if isinstance(player, Human)]
        if len(people) == 1:
            won = winner in people
            turnkit.Terminal().say("You win!" if won else "You lose.", "green" if won else "red")
