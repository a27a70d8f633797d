"""`check_player`: seeded matches against random opponents, each in a fresh process."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from turnkit._api.events import Record
from turnkit._api.hidden import AnyGame
from turnkit._api.player import Chooser, Fault, HiddenPlayer, HiddenSeat, Seat
from turnkit._base.errors import TurnkitError
from turnkit._check.report import PATIENCE, Findings, Report
from turnkit._loading import sending
from turnkit._loading.loader import GameLike, PlayerLike
from turnkit._loading.plugins import Plugins
from turnkit._match.controller import Match
from turnkit._match.seating import is_file
from turnkit._runner.channel import Interactive
from turnkit._runner.protocol import Terms
from turnkit._runner.runner import Runner

MAX_MATCHES = 20
MAX_MOVES_PER_MATCH = 60
ENOUGH_MOVES = 120
"""Once the player has sat in every seat and has made this many moves, no more matches begin."""
MATCHES_COMPARED = 2
"""The matches that are repeated in a process whose sets have another order."""
_RULE_BY_CAUSE = {"illegal-move": "illegal-move", "time": "hang", "input": "hang", "output": "hang"}
"""The rule of the contract that each kind of forfeit breaks. Any other kind is an "exception"."""

Opener = Callable[[], contextlib.AbstractContextManager[Any]]
"""A function that gives a `with` block the player, ready for one match."""


class Opponent(HiddenPlayer):
    """A player of random moves, for games of both kinds."""

    def start(self, seat: Seat) -> Chooser:
        return lambda state: seat.rng.choice(seat.game.moves(state))

    def start_hidden(self, seat: HiddenSeat) -> Chooser:
        return lambda seen: seat.rng.choice(seen.moves)


def check_player(
    player: PlayerLike, game: GameLike, *, plugins: Plugins | None = None, seed: int = 0
) -> Report:
    """Check a player in every seat of `game`, against random opponents."""
    plugins = plugins or Plugins()
    trial = _Trial(plugins.game(game), plugins, seed)
    try:
        if not is_file(player) and plugins.player(player).interactive:
            raise Interactive
        with trial.opening(player, hash_seed=0) as opener:
            trial.play_all(opener)
        # Only a file is sure to get a process of its own, where a set's order is fixed.
        if not is_file(player) and not trial.findings.problems:
            with trial.opening(player, hash_seed=1) as opener:
                trial.compare_orders(opener)
    except Interactive:
        return Report((), ("It asks a person for its moves, so no match was played.",))
    trial.findings.notes.append(f"It was asked for {trial.moves_made:,} moves.")
    return trial.findings.report()


class _Trial:
    """The matches of one check, and what they have shown."""

    def __init__(self, game: AnyGame, plugins: Plugins, seed: int) -> None:
        self.game = game
        self.plugins = plugins
        self.seed = seed
        self.findings = Findings()
        self.records: list[Record] = []
        self.warnings_given: set[str] = set()
        self.moves_made = 0

    @contextlib.contextmanager
    def opening(self, player: PlayerLike, hash_seed: int) -> Iterator[Opener]:
        """Give a `with` block an `Opener`, which starts the player in a fresh process each time.

        A player that can't be sent to another process plays in this one.
        """
        try:
            sending.dumps(player)
            terms = Terms(patience=PATIENCE, hash_seed=hash_seed)
            runner = Runner(self.game, self.plugins, _terms=terms)
        except sending.Unsendable:
            yield lambda: contextlib.nullcontext(player)
            return
        with runner:
            yield lambda: runner.process(player)

    def play_all(self, opener: Opener) -> None:
        """Play matches until there have been enough. Each is played twice, and must repeat."""
        for number in range(MAX_MATCHES):
            has_had_every_seat = number >= self.game.seats
            if has_had_every_seat and self.moves_made > ENOUGH_MOVES:
                return
            if "hang" in self.findings.problems:
                return

            record = self._play(opener, number)
            self.records.append(record)
            if record.cause:
                rule = _RULE_BY_CAUSE.get(record.cause.kind, "exception")
                message = f"{record.reason} It must return a legal move."
                self.findings.add(rule, message, record.moves)
            elif record.payoffs is None and len(record.moves) < MAX_MOVES_PER_MATCH:
                message = f"{record.reason} Check it on a game that it can finish."
                self.findings.add("exception", message, record.moves)
                return
            else:
                self._check_that_it_repeats(opener, number, record)

    def _check_that_it_repeats(self, opener: Opener, number: int, first: Record) -> None:
        second = self._play(opener, number)
        if second.moves != first.moves:
            self.findings.add(
                "reproducible",
                f"With the seed {first.seed}, it chose differently here the second time. Use "
                "seat.rng or the random module, and limit the search by positions, not by seconds.",
                _common_prefix(first.moves, second.moves),
            )

    def compare_orders(self, opener: Opener) -> None:
        """Repeat the first matches where sets have another order, and note if the play changes."""
        for number, first in enumerate(self.records[:MATCHES_COMPARED]):
            if self._play(opener, number).moves != first.moves:
                self.findings.notes.append(
                    "Its play depends on the order of a set, which changes from run to run, so a "
                    "seed won't repeat 'engine play'. Sort the set first."
                )
                return

    def _play(self, opener: Opener, number: int) -> Record:
        """Play one match and return its record. Its `number` decides the seat and the seed."""
        seat = number % self.game.seats
        try:
            with opener() as player:
                self._pass_on_warnings(player)
                players = [Opponent() for _ in range(self.game.seats)]
                players[seat] = player
                match = Match(
                    self.game,
                    players,
                    seed=self.seed + number,
                    max_moves=MAX_MOVES_PER_MATCH,
                    plugins=self.plugins,
                )
                record = match.run()
        except Fault as fault:
            raise TurnkitError(str(fault)) from None
        self.moves_made += len([moved for moved in match.history if moved.seat == seat])
        return record

    def _pass_on_warnings(self, player: Any) -> None:
        """Show the warnings from loading the player, each of them only once."""
        for warning in sorted(getattr(player, "warnings", ())):
            if warning not in self.warnings_given:
                self.warnings_given.add(warning)
                self.plugins.warn(warning)


def _common_prefix(one: Sequence[str], other: Sequence[str]) -> list[str]:
    """Return the moves with which two matches both begin."""
    prefix = []
    for move, others_move in zip(one, other, strict=False):
        if move != others_move:
            break
        prefix.append(move)
    return prefix
