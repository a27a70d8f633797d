"""Shows a match as it goes on."""

import sys
from collections.abc import Collection, Mapping
from typing import Any

from turnkit._api import values
from turnkit._api.events import Ended, Event, Moved, Record, Started, Undone
from turnkit._api.game import CHANCE, seat_name
from turnkit._base.text import count
from turnkit._cli.terminal import Terminal

MAX_CANDIDATES = 12
_INDENT = "  "
SEAT_COLORS = ("cyan", "magenta", "green", "yellow", "blue", "red")


class Commentary:
    """A watcher. The seats in `interactive` draw the position themselves on their turn."""

    def __init__(self, terminal: Terminal, interactive: Collection[int] = ()) -> None:
        self.terminal = terminal
        self.interactive = interactive
        self.players: tuple[str, ...] = ()

    def __call__(self, event: Event) -> None:
        say = self.terminal.say
        match event:
            case Started(record=record):
                self.players = record.players
                say(title(record), bold=True)
                seats = ", ".join(f"{seat_name(i)} is {p}" for i, p in enumerate(record.players))
                after = f", after {count(len(record.moves), 'move')}" if record.moves else ""
                say(f"{seats}; seed {record.seed}{after}")
            case Moved(seat=seat, name=name, number=number) if seat == CHANCE:
                say(f"{number}. chance gives {name}")
            case Moved(seat=seat, name=name, number=number, notes=notes):
                who = f"{seat_name(seat)} ({self.players[seat]})"
                color = SEAT_COLORS[seat % len(SEAT_COLORS)]
                say(f"{number}. {who} plays {name}{_remarks(notes)}", color)
                if _is_table(candidates := notes.get("candidates")):
                    self.show_candidates(candidates)
            case Undone(seat=seat, count=taken):
                taking = f"{seat_name(seat)} takes back {count(taken, 'move')}."
                say(taking if taken else f"{seat_name(seat)} has no move to take back.")
            case Ended(record=record):
                say(ending(record, record.reason), bold=True)
                return
        game, state = event.game, event.state
        if game.outcome(state) is not None or game.turn(state) not in (CHANCE, *self.interactive):
            self.terminal.position(game, state)
        sys.stdout.flush()

    def show_candidates(self, candidates: Any) -> None:
        shown = candidates[:MAX_CANDIDATES]
        keys = list(dict.fromkeys(k for row in shown for k, v in row.items() if v is not None))
        rows = ([_INDENT, *(_cell(key, row.get(key)) for key in keys)] for row in shown)
        self.terminal.table([_INDENT, *(str(key).capitalize() for key in keys)], rows)
        if len(candidates) > len(shown):
            self.terminal.say(f"{_INDENT}  ... and {len(candidates) - len(shown):,} more")


def title(record: Record) -> str:
    options = ", ".join(f"{k}={_written(v)}" for k, v in record.options.items())
    return f"{record.game} ({options})" if options else record.game


def ending(record: Record, reason: str) -> str:
    if record.payoffs is None or set(record.payoffs) <= {-1, 0, 1}:
        return reason
    return f"{reason} Payoffs: {', '.join(f'{payoff:g}' for payoff in record.payoffs)}."


def _is_table(fact: Any) -> bool:
    return isinstance(fact, list) and bool(fact) and all(isinstance(row, dict) for row in fact)


def _cell(key: str, fact: Any) -> str:
    if isinstance(fact, float):
        return f"{fact:.1%}" if key == "win rate" else f"{fact:.4g}"
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    return "" if fact is None else f"{fact:,}" if isinstance(fact, int) else str(fact)


def _written(value: Any) -> str:
    return values.write(tuple(value) if isinstance(value, list) else value)


def _remarks(notes: Mapping[str, Any]) -> str:
    words = []
    searched = notes.get("positions")
    effort = f"  {count(searched, 'position')}" if type(searched) is int else ""
    for name, fact in notes.items():
        if name == "positions" and effort:
            continue
        if isinstance(fact, bool):
            words.append(name if fact else f"not {name}")
        elif fact is not None and not (name == "candidates" and _is_table(fact)):
            words.append(f"{name} {fact:.4g}" if isinstance(fact, float) else f"{name} {fact}")
    return (f"  ({', '.join(words)})" if words else "") + effort
