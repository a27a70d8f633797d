"""Runs a match at the terminal, for `engine play` and `engine resume`: shows it, and saves it."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from turnkit._api.events import Ended, Event, Record, Started
from turnkit._api.game import seat_name
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._base.errors import RuleError, TurnkitError
from turnkit._base.text import command_line, count
from turnkit._cli.matches.commentary import Commentary
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._match.controller import Match
from turnkit._match.saving import Saver
from turnkit._match.seating import is_file, runs_files

if TYPE_CHECKING:
    from turnkit._cli.matches.seat_commentary import SeatCommentary

_EXIT_STATUS = {"finished": 0, "forfeit": 0, "unfinished": 1, "limit": 3, "interrupted": 130}


def players_by_seat(game: AnyGame, seats: dict[str, str | None]) -> dict[int, str]:
    """Return the players that the flags --p1, --p2 and so on name, by their seats from 0."""
    players = {}
    for flag, spec in seats.items():
        if spec is not None:
            players[int(flag.removeprefix("p")) - 1] = spec
    for seat in sorted(players):
        if seat >= game.seats:
            raise TurnkitError(
                f"The game has {count(game.seats, 'seat')}. Leave out --{seat_name(seat)}, or "
                "look in the game's --help for an option that adds seats."
            )
    return players


class Host:
    """Runs one match between the players that `specs` name, and reacts to each of its events."""

    def __init__(
        self,
        game: AnyGame,
        specs: list[str],
        plugins: Plugins,
        terminal: Terminal,
        *,
        saver: Saver | None,
        json: bool,
        verbose: bool,
    ) -> None:
        self.game = game
        self.specs = specs
        self.plugins = plugins
        self.terminal = terminal
        self.saver = saver
        self.json = json
        self.verbose = verbose
        self._progress_bar = contextlib.ExitStack()
        """Holds the bar that shows while the match is waiting. The next event closes it."""

        # These depend on which seats people play, so `_set_up_screen` fills them in.
        self._commentary: Commentary | SeatCommentary = Commentary(game, terminal)
        self._keeps_secrets = False
        self._shows_moves = True
        self._seats_with_a_bar: list[int] = []

    def run(
        self,
        *,
        seed: int | None,
        moves: str | Iterable[str] | Record,
        max_moves: int,
        earlier_people: Sequence[int] = (),
    ) -> int:
        """Play the match from the position after `moves`, and return the command's exit status.

        `earlier_people` are the seats that people have played, in a hidden match that is resumed.
        """
        match = Match(
            self.game,
            self.specs,
            seed=seed,
            moves=moves,
            max_moves=max_moves,
            plugins=self.plugins,
            watch=self._watch,
            verbose=self.verbose,
        )
        people = [seat for seat, player in enumerate(match.players) if player.interactive]
        if _has_changed_seats(earlier_people, people):
            match.close()
            raise TurnkitError(
                "In a hidden match, a person who changed seats would know both hands. "
                "Keep your seat."
            )
        match._add_people(earlier_people)
        self._set_up_screen(people, earlier_people)

        errors = _hiding_errors_of_rules() if self._keeps_secrets else contextlib.nullcontext()
        with self._progress_bar, match, errors:
            if not any(runs_files(spec, self.plugins) for spec in self.specs):
                self._show_bar("getting the players ready")
            record = match.run()

        if record.cause and not self._keeps_secrets:
            self.terminal.debug(record.cause.traceback)
        if not self._shows_moves and record.ending != "finished":
            self.terminal.say(record.reason)
        return _EXIT_STATUS[record.ending]

    def _set_up_screen(self, people: list[int], earlier_people: Sequence[int]) -> None:
        """Decide what the screen shows, given the seats that people play."""
        self._shows_moves = not self.json or bool(people) or self.verbose
        viewers = people or list(earlier_people)
        if viewers and isinstance(self.game, HiddenGame):
            from turnkit._cli.matches import seat_commentary  # Most runs never need it.

            self._keeps_secrets = True
            self._commentary = seat_commentary.SeatCommentary(
                self.game, self.terminal, viewers, interactive=people
            )
            return  # There is no bar either, since whose turn it is may be a secret.

        # People draw the position themselves. Without the moves, nobody needs it drawn.
        seats_without_drawing = people if self._shows_moves else range(self.game.seats)
        self._commentary = Commentary(self.game, self.terminal, seats_without_drawing)
        # A bot from a file may print, and a progress bar would be drawn across its text.
        self._seats_with_a_bar = [
            seat
            for seat, spec in enumerate(self.specs)
            if seat not in people and not runs_files(spec, self.plugins)
        ]

    def _watch(self, event: Event) -> None:
        """Save and show one event of the match."""
        self._progress_bar.close()
        if self.saver:
            self.saver(event)
        if self._shows_moves or isinstance(event, Started):
            self._commentary(event)

        if isinstance(event, Ended):
            self._report_end(event.record)
        elif not self._keeps_secrets and self.game.outcome(event.state) is None:
            seat = self.game.turn(event.state)
            if seat in self._seats_with_a_bar:
                self._show_bar(f"{seat_name(seat)} is thinking")

    def _show_bar(self, label: str) -> None:
        self._progress_bar.enter_context(self.terminal.progress(label))

    def _report_end(self, record: Record) -> None:
        """Say how to resume an unfinished match, and print the result for --json."""
        is_unfinished = record.payoffs is None
        if self.saver and is_unfinished:
            command = _resume_command(str(self.saver._shown), record, self.plugins)
            self.terminal.say(f"To go on: {command}")
        if self.json:
            # A finished match has no secrets left.
            data = self._commentary.as_json(record) if is_unfinished else record.to_json()
            self.terminal.json(data)


def _has_changed_seats(earlier_people: Sequence[int], people: Sequence[int]) -> bool:
    """Return whether a person has left one seat, and a person has taken another."""
    seats_left = set(earlier_people) - set(people)
    seats_taken = set(people) - set(earlier_people)
    return bool(seats_left and seats_taken)


def _resume_command(path: str, record: Record, plugins: Plugins) -> str:
    """Return the command that resumes a match. It names each file, as a record never runs one."""
    words = ["engine", "resume", path]
    if is_file(record.game):
        words += ["--game", record.game]
    for seat, spec in enumerate(record.players):
        if runs_files(spec, plugins):
            words += [f"--{seat_name(seat)}", spec]
    return command_line(words)


@contextlib.contextmanager
def _hiding_errors_of_rules() -> Iterator[None]:
    """Replace the message of an error in the rules, since that message may show the whole state."""
    try:
        yield
    except Exception as error:
        is_engines = isinstance(error, TurnkitError) and not isinstance(error, RuleError)
        if is_engines or isinstance(error, OSError):
            raise
        raise RuleError(
            f"The rules failed ({type(error).__name__}). 'engine check' shows where, and --debug "
            "shows this error, with whatever it gives away."
        ) from error
