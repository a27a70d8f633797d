"""Shows a match of a hidden game to some of its seats: their views, and nothing else."""

import contextlib
import sys
from collections.abc import Collection, Sequence
from typing import Any

from turnkit._api.events import Ended, Event, Moved, Record, Started, Undone
from turnkit._api.game import seat_name
from turnkit._api.hidden import SAW, Memories, views_since_move
from turnkit._api.moves import follow, move_named
from turnkit._cli.matches.commentary import SEAT_COLORS, ending, title
from turnkit._cli.terminal import Terminal


class SeatCommentary:
    """A watcher. The seats in `interactive` are shown their views on their own turn."""

    def __init__(
        self, terminal: Terminal, seats: Sequence[int], interactive: Collection[int] = ()
    ) -> None:
        self.terminal, self.seats, self.interactive = terminal, seats, interactive
        self.is_quiet = False
        self._state: Any = None
        self._shown = 0

    def __call__(self, event: Event) -> None:
        game: Any = event.game
        match event:
            case Started(record=record):
                self._memories, self._players = Memories(game, game.start()), record.players
                for before, move, after in follow(game, record.moves):
                    self._memories.add(game.turn(before), move, after)
                seats = ", ".join(f"{seat_name(i)} is {p}" for i, p in enumerate(record.players))
                self._say(title(record), bold=True)
                self._say(seats)
            case Moved(seat=seat, name=name):
                self._memories.add(seat, move_named(game, self._state, name), event.state)
                if [seat] == list(self.seats):
                    who = f"{seat_name(seat)} ({self._players[seat]})"
                    self._say(f"{who} plays {name}", SEAT_COLORS[seat % len(SEAT_COLORS)])
            case Undone(seat=seat) if seat in self.seats:
                self._say("A move can't be taken back in a game with hidden information.")
            case Ended(record=record):
                return self._conclude(game, record)
        self._state = event.state
        if len(self.seats) == 1 and not self.interactive:  # Several seats would see each other's.
            seat = self.seats[0]
            memory = self._memories.of(seat)
            self._draw(game, seat, [view for kind, view in memory[self._shown :] if kind == SAW])
            self._shown = len(memory)
        return None

    def would_show(self, event: Moved) -> bool:
        """Whether a lone seat notices this move. A pause for any other would tell of it."""
        if len(self.seats) != 1:
            return False
        game: Any = event.game
        seat = self.seats[0]
        has_news = game.observe(event.state, seat) != game.observe(self._state, seat)
        return bool(event.seat == seat or has_news)

    def as_json(self, record: Record) -> dict[str, Any]:
        """Without the seed, which is the deck, and with a lone seat's memory in place of moves."""
        data = record._open_json() | {"seed": None, "moves": None, "reason": self.reason(record)}
        if record.cause and record.forfeit not in self.seats:
            data["cause"] = {"kind": record.cause.kind, "message": ""}
        if len(self.seats) == 1 and hasattr(self, "_memories"):
            data["memory"] = self._memories.of(self.seats[0])
        return data

    def reason(self, record: Record) -> str:
        """What another seat got wrong may name its cards."""
        if record.cause is None or record.forfeit is None or [record.forfeit] == list(self.seats):
            return record.reason
        who = f"{seat_name(record.forfeit)} ({record.players[record.forfeit]})"
        return f"{who} forfeits ({record.cause.kind})."

    def _conclude(self, game: Any, record: Record) -> None:
        for seat in self.interactive if record.ending == "finished" else ():
            if len(self.seats) == 1:
                self._draw(game, seat, views_since_move(self._memories.of(seat)))
            elif views := views_since_move(self._memories.of(seat)):
                with contextlib.suppress(EOFError), self.terminal.private(seat):
                    self._draw(game, seat, views)
                    if sys.stdin.isatty():
                        input("The match is over. Press Enter. ")
        self._say(ending(record, self.reason(record)), bold=True)

    def _draw(self, game: Any, seat: int, views: list[Any]) -> None:
        if not self.is_quiet:
            self.terminal.views(game, views, seat)

    def _say(self, text: str, color: str | None = None, *, bold: bool = False) -> None:
        if not self.is_quiet:
            self.terminal.say(text, color, bold=bold)
