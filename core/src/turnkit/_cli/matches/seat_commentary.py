"""Shows a match of a hidden game to some of its seats: their views, and nothing else."""

import contextlib
import sys
from collections.abc import Collection, Sequence
from typing import Any

from turnkit._api.events import Ended, Event, Moved, Record, Started, Undone
from turnkit._api.game import seat_name
from turnkit._api.hidden import SAW, HiddenGame, Memories, views_since_move
from turnkit._api.moves import follow, move_named
from turnkit._cli.matches.commentary import ending, seat_color, seating, sides, title
from turnkit._cli.terminal import Terminal
from turnkit._narration.credits import voice_of
from turnkit._narration.narrator import Narrator
from turnkit._narration.sentences import Sentence, Voice


class SeatCommentary:
    """A watcher of a hidden match, which prints only what all of the `viewers` may know."""

    def __init__(
        self,
        game: HiddenGame[Any, Any],
        terminal: Terminal,
        viewers: Sequence[int],
        interactive: Collection[int] = (),
        *,
        is_quiet: bool = False,
    ) -> None:
        """The seats in `interactive` draw their views themselves, on their turn."""
        self.game = game
        self.terminal = terminal
        self.viewers = viewers
        self.interactive = interactive
        self.is_quiet = is_quiet
        self._sole_viewer = viewers[0] if len(viewers) == 1 else None
        """The seat whose secrets the screen may show. Several viewers would see each other's."""
        self._narrator = Narrator(game, terminal.warn)
        self._voice = Voice(())
        self._state: Any = None
        self._memories: Memories | None = None
        """What each seat has seen and done. None until the match has started."""
        self._items_shown = 0
        """How much of the sole viewer's memory has been drawn."""

    def __call__(self, event: Event) -> None:
        match event:
            case Started():
                self._show_start(event.record)
            case Moved():
                self._show_move(event)
            case Undone() if event.seat in self.viewers:
                self._say("A move can't be taken back in a game with hidden information.")
            case Ended():
                self._show_end(event.record, event.state)
                return
        self._state = event.state
        if self._sole_viewer is not None and not self.interactive:
            self._show_new_views(self._sole_viewer)

    def would_show(self, event: Moved) -> bool:
        """Return whether the viewer notices this move. A pause for any other would give it away."""
        seat = self._sole_viewer
        if seat is None:
            return False
        has_news = self.game.observe(event.state, seat) != self.game.observe(self._state, seat)
        return event.seat == seat or has_news

    def as_json(self, record: Record) -> dict[str, Any]:
        """Return as much of the record as the viewers may see.

        The seed is left out, since it tells the deck. A sole viewer's memory stands in for the
        moves.
        """
        data = record._open_json()
        data.pop("earlier", None)
        data.update(seed=None, moves=None, reason=self._reason(record))
        if record.cause and record.forfeit not in self.viewers:
            data["cause"] = {"kind": record.cause.kind, "message": ""}
        if self._sole_viewer is not None and self._memories is not None:
            data["memory"] = self._memories.of(self._sole_viewer)
        return data

    def _reason(self, record: Record) -> str:
        """Return why the match ended. Another seat's mistake isn't told, as it may name cards."""
        if record.cause is None or record.forfeit is None or record.forfeit == self._sole_viewer:
            return record.reason
        who = f"{seat_name(record.forfeit)} ({record.players[record.forfeit]})"
        return f"{who} forfeits ({record.cause.kind})."

    def _show_start(self, record: Record) -> None:
        self._voice = voice_of(record, you=self._sole_viewer)
        self._memories = Memories(self.game, self.game.start())
        for before, move, after in follow(self.game, record.moves):
            self._memories.add(self.game.turn(before), move, after)
        self._say(title(record), bold=True)
        self._say(seating(record))
        if named_sides := sides(self._narrator, record):
            self._say(named_sides)

    def _show_move(self, event: Moved) -> None:
        assert self._memories is not None
        move = move_named(self.game, self._state, event.name)
        self._memories.add(event.seat, move, event.state)
        seat = self._sole_viewer
        if seat is None:
            return
        if event.seat == seat:
            self._tell(self._narrator.move(self._state, move), seat_color(seat))
        has_news = self.game.observe(event.state, seat) != self.game.observe(self._state, seat)
        if has_news and self._narrator.has_own_news:  # Other news would only repeat the view.
            memory = self._memories.of(seat)
            self._tell(self._narrator.news(seat, memory, len(memory) - 1))

    def _show_new_views(self, seat: int) -> None:
        """Draw what `seat` has seen since the last drawing."""
        assert self._memories is not None
        memory = self._memories.of(seat)
        self._draw(seat, [view for kind, view in memory[self._items_shown :] if kind == SAW])
        self._items_shown = len(memory)

    def _show_end(self, record: Record, state: Any) -> None:
        if record.ending == "finished":
            for seat in self.interactive:
                self._show_last_views(seat, state)
            if self._sole_viewer is not None:
                self._tell(self._narrator.outcome(state, self._sole_viewer))
        self._say(ending(record, self._reason(record)), bold=True)

    def _show_last_views(self, seat: int, state: Any) -> None:
        """Draw what a person has seen since their last move, in private if there are others."""
        assert self._memories is not None
        views = views_since_move(self._memories.of(seat))
        if self._sole_viewer is not None:
            self._draw(seat, views)
        elif views:
            with contextlib.suppress(EOFError), self.terminal.private(seat):
                voice = self._voice._replace(you=seat)
                if self._narrator.has_own_news:
                    for sentence in self._narrator.latest_news(seat, self._memories.of(seat)):
                        self._say(sentence.told(voice))
                self._draw(seat, views)
                if why := self._narrator.outcome(state, seat).told(voice):
                    self._say(why)
                if sys.stdin.isatty():
                    input("The match is over. Press Enter. ")

    def _tell(self, sentence: Sentence, color: str | None = None) -> None:
        if sentence.marked:
            self._say(sentence.told(self._voice), color)

    def _draw(self, seat: int, views: list[Any]) -> None:
        if not self.is_quiet:
            self.terminal.views(self.game, views, seat)

    def _say(self, text: str, color: str | None = None, *, bold: bool = False) -> None:
        if not self.is_quiet:
            self.terminal.say(text, color, bold=bold)
