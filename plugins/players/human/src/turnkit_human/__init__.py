"""A person at the keyboard."""

import contextlib
import importlib
import sys

import attrs

import turnkit
from turnkit import Chooser, Ended, Event, HiddenPlayer, HiddenSeat, Seat, hookimpl


@attrs.frozen
class Human(HiddenPlayer):
    """You, at the keyboard. Type help on your turn."""

    interactive = True

    def start(self, seat: Seat) -> Chooser:
        from turnkit_human.dialogue import StateDialogue  # Late, to keep start-up quick.

        _allow_arrow_keys()
        return StateDialogue(seat).ask

    def start_hidden(self, seat: HiddenSeat) -> Chooser:
        from turnkit_human.hidden import HiddenDialogue  # Late, to keep start-up quick.

        _allow_arrow_keys()
        return HiddenDialogue(seat).ask


def _allow_arrow_keys() -> None:
    """Give `input` line editing and a history, which importing `readline` does."""
    if sys.stdin.isatty() and sys.stdout is sys.__stdout__:
        with contextlib.suppress(ImportError):  # Windows has none, and its console needs none.
            importlib.import_module("readline")


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"human": Human}


@hookimpl
def turnkit_event(event: Event) -> None:
    """Tell a lone person who has won. A player is never asked once play is over, so it can't."""
    if not isinstance(event, Ended) or event.record.winner is None:
        return
    people = [seat for seat, player in enumerate(event.players) if isinstance(player, Human)]
    if len(people) != 1:
        return
    if event.record.winner in people:
        turnkit.Terminal().say("You win!", "green")
    else:
        turnkit.Terminal().say("You lose.", "red")
