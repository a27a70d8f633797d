"""Shows a match as it goes on, to an audience that may see everything."""

import sys
from collections.abc import Collection, Mapping
from typing import Any

from turnkit._api import values
from turnkit._api.events import Ended, Event, Moved, Record, Started, Undone
from turnkit._api.game import CHANCE, seat_name
from turnkit._api.hidden import AnyGame
from turnkit._api.moves import move_named
from turnkit._base.text import count
from turnkit._cli.terminal import Terminal
from turnkit._narration.credits import voice_of
from turnkit._narration.narrator import Narrator

MAX_CANDIDATES = 12
"""The most rows in the table of the moves that a bot weighed."""
_INDENT = "  "
_SEAT_COLORS = ("cyan", "magenta", "green", "yellow", "blue", "red")


class Commentary:
    """A watcher of a match, which prints each event and the position after it."""

    def __init__(
        self,
        game: AnyGame,
        terminal: Terminal,
        interactive: Collection[int] = (),
        *,
        is_quiet: bool = False,
    ) -> None:
        """The seats in `interactive` draw the position themselves, on their turn."""
        self.terminal = terminal
        self.interactive = interactive
        self.is_quiet = is_quiet
        self._narrator = Narrator(game, terminal.warn)
        self._record: Record | None = None
        """The record as the match began, which says who sits where."""
        self._state: Any = None
        self._moves_made = 0

    def __call__(self, event: Event) -> None:
        if self.is_quiet:
            return
        match event:
            case Started():
                self._show_start(event.record)
            case Moved():
                self._show_move(event)
            case Undone():
                self._show_undo(event)
            case Ended():
                self._show_end(event)
                return
        self._state = event.state
        self._show_position(event)
        sys.stdout.flush()

    def would_show(self, event: Moved) -> bool:
        """Return whether the audience notices this move, which it always does."""
        return True

    def as_json(self, record: Record) -> dict[str, Any]:
        """Return as much of the record as the audience may see, which is all of it."""
        return record.to_json()

    def _show_start(self, record: Record) -> None:
        self._record = record
        self._moves_made = len(record.moves)
        line = f"{seating(record)}; seed {record.seed}"
        if record.moves:
            line += f", after {count(len(record.moves), 'move')}"
        self.terminal.say(title(record), bold=True)
        self.terminal.say(line)
        if named_sides := sides(self._narrator, record):
            self.terminal.say(named_sides)

    def _show_move(self, event: Moved) -> None:
        assert self._record
        self._moves_made = event.number
        move = move_named(event.game, self._state, event.name)
        sentence = self._narrator.move(self._state, move)
        words = sentence.without_full_stop(voice_of(self._record, event.number))
        if event.seat == CHANCE:
            self.terminal.say(f"{event.number}. {words}")
            return
        line = f"{event.number}. {words}{_remarks(event.notes)}"
        self.terminal.say(line, seat_color(event.seat))
        if _is_table(event.notes.get("candidates")):
            self._show_candidates(event.notes["candidates"])

    def _show_undo(self, event: Undone) -> None:
        assert self._record
        self._record = self._record.cut_to(self._moves_made - event.count)
        self._moves_made -= event.count
        who = seat_name(event.seat)
        if event.count:
            self.terminal.say(f"{who} takes back {count(event.count, 'move')}.")
        else:
            self.terminal.say(f"{who} has no move to take back.")

    def _show_end(self, event: Ended) -> None:
        record = event.record
        why = self._narrator.outcome(event.state) if record.ending == "finished" else None
        if why and why.marked:
            self.terminal.say(why.told(voice_of(record)))
        self.terminal.say(ending(record, record.reason), bold=True)

    def _show_position(self, event: Event) -> None:
        """Draw the position, unless chance is about to change it or a person is about to see it."""
        if event.game.outcome(event.state) is None:
            seat = event.game.turn(event.state)
            if seat == CHANCE or seat in self.interactive:
                return
        self.terminal.position(event.game, event.state)

    def _show_candidates(self, candidates: list[dict[Any, Any]]) -> None:
        """Print the table of the moves that a bot weighed, without its empty columns."""
        shown = candidates[:MAX_CANDIDATES]
        columns = []
        for candidate in shown:
            for column, fact in candidate.items():
                if fact is not None and column not in columns:
                    columns.append(column)

        header = [_INDENT] + [str(column).capitalize() for column in columns]
        rows = [
            [_INDENT] + [_cell(column, candidate.get(column)) for column in columns]
            for candidate in shown
        ]
        self.terminal.table(header, rows)
        if len(candidates) > len(shown):
            self.terminal.say(f"{_INDENT}  ... and {len(candidates) - len(shown):,} more")


def seat_color(seat: int) -> str:
    """Return the colour in which a seat's moves are printed."""
    return _SEAT_COLORS[seat % len(_SEAT_COLORS)]


def title(record: Record) -> str:
    """Return the game's name with its options, as in `nim (sticks=7)`."""
    options = ", ".join(f"{name}={_as_typed(value)}" for name, value in record.options.items())
    return f"{record.game} ({options})" if options else record.game


def seating(record: Record) -> str:
    """Return who sits where, as in `p1 is human, p2 is random`."""
    return ", ".join(f"{seat_name(seat)} is {name}" for seat, name in enumerate(record.players))


def sides(narrator: Narrator, record: Record) -> str:
    """Return the sides' names, as in `p1 has black, p2 has white`, if the game has any."""
    named = {seat: narrator.side(seat) for seat in range(len(record.players))}
    return ", ".join(f"{seat_name(seat)} has {side}" for seat, side in named.items() if side)


def ending(record: Record, reason: str) -> str:
    """Return a match's last line: the reason, and the payoffs if they say more than who won."""
    if record.payoffs is None or all(payoff in (-1, 0, 1) for payoff in record.payoffs):
        return reason
    payoffs = ", ".join(f"{payoff:g}" for payoff in record.payoffs)
    return f"{reason} Payoffs: {payoffs}."


def _as_typed(value: Any) -> str:
    """Return an option's value as the user would type it. A saved record has lists for tuples."""
    if isinstance(value, list):
        value = tuple(value)
    return values.write(value)


def _is_table(fact: Any) -> bool:
    """Return whether a fact that a player noted is a list of rows, each of which is a dict."""
    return isinstance(fact, list) and len(fact) > 0 and all(isinstance(row, dict) for row in fact)


def _cell(column: str, fact: Any) -> str:
    """Return the text for one fact in the table of candidates."""
    if fact is None:
        return ""
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    if isinstance(fact, int):
        return f"{fact:,}"
    if isinstance(fact, float):
        return f"{fact:.1%}" if column == "win rate" else f"{fact:.4g}"
    return str(fact)


def _remarks(notes: Mapping[str, Any]) -> str:
    """Return what a player noted about its move, as in `  (value 1, exact)  93 positions`."""
    facts = dict(notes)
    if _is_table(facts.get("candidates")):
        del facts["candidates"]  # They get a table of their own.
    effort = ""
    if type(facts.get("positions")) is int:
        effort = f"  {count(facts.pop('positions'), 'position')}"

    remarks = [_remark(name, fact) for name, fact in facts.items() if fact is not None]
    if not remarks:
        return effort
    return f"  ({', '.join(remarks)}){effort}"


def _remark(name: str, fact: Any) -> str:
    if isinstance(fact, bool):
        return name if fact else f"not {name}"
    if isinstance(fact, float):
        return f"{name} {fact:.4g}"
    return f"{name} {fact}"
