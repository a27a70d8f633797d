"""`check_player`: seeded matches against random opponents, each in a fresh process."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from turnkit._api.events import Record
from turnkit._api.game import Game
from turnkit._api.player import Chooser, Fault, HiddenPlayer, Seat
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

MATCHES, MATCH_MOVES, ENOUGH_MOVES = 20, 60, 120
_RULES = {"illegal-move": "illegal-move", "time": "hang", "input": "hang", "output": "hang"}

Opener = Callable[[], contextlib.AbstractContextManager[Any]]


class Opponent(HiddenPlayer):
    def start(self, seat: Seat) -> Chooser:
        return lambda state: seat.rng.choice(seat.game.moves(state))

    def start_hidden(self, seat: Seat) -> Chooser:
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
        if not (is_file(player) or trial.findings.problems):
            with trial.opening(player, hash_seed=1) as opener:
                trial.compare_orders(opener)
    except Interactive:
        return Report((), ("It asks a person for its moves, so no match was played.",))
    trial.findings.notes.append(f"It was asked for {trial.asked:,} moves.")
    return trial.findings.report()


class _Trial:
    def __init__(self, game: Game[Any, Any], plugins: Plugins, seed: int) -> None:
        self.game, self.plugins, self.seed = game, plugins, seed
        self.findings = Findings()
        self.records: list[Record] = []
        self.warnings: set[str] = set()
        self.asked = 0

    @contextlib.contextmanager
    def opening(self, player: PlayerLike, hash_seed: int) -> Iterator[Opener]:
        """A way to get the player for each match. One that can't be sent away plays here."""
        try:
            sending.dumps(player)
            terms = Terms(patience=PATIENCE, hash_seed=hash_seed)
            runner = Runner(self.game, self.plugins, _terms=terms)
        except sending.Unsendable:
            yield lambda: contextlib.nullcontext(player)
            return
        with runner:
            yield lambda: runner.process(player)

    def play(self, opener: Opener, number: int) -> Record:
        seat = number % self.game.seats
        try:
            with opener() as player:
                for warning in sorted(set(getattr(player, "warnings", ())) - self.warnings):
                    self.warnings.add(warning)
                    self.plugins.warn(warning)
                players = [player if i == seat else Opponent() for i in range(self.game.seats)]
                settings: Any = {"max_moves": MATCH_MOVES, "plugins": self.plugins}
                match = Match(self.game, players, seed=self.seed + number, **settings)
                record = match.run()
        except Fault as fault:
            raise TurnkitError(str(fault)) from None
        self.asked += sum(moved.seat == seat for moved in match.history)
        return record

    def play_all(self, opener: Opener) -> None:
        findings = self.findings
        for number in range(MATCHES):
            if "hang" in findings.problems or (
                number >= self.game.seats and self.asked > ENOUGH_MOVES
            ):
                return None
            self.records.append(first := self.play(opener, number))
            if first.cause:
                rule = _RULES.get(first.cause.kind, "exception")
                findings.add(rule, f"{first.reason} It must return a legal move.", first.moves)
            elif first.payoffs is None and len(first.moves) < MATCH_MOVES:
                advice = "Check it on a game that it can finish."
                return findings.add("exception", f"{first.reason} {advice}", first.moves)
            elif (second := self.play(opener, number)).moves != first.moves:
                pairs = zip(first.moves, second.moves, strict=False)
                findings.add(
                    "reproducible",
                    f"With the seed {first.seed}, it chose differently here the second time. Use "
                    "seat.rng or the random module, and count work rather than time.",
                    [move for move, _ in itertools.takewhile(lambda p: p[0] == p[1], pairs)],
                )
        return None

    def compare_orders(self, opener: Opener) -> None:
        for number, first in enumerate(self.records[:2]):
            if self.play(opener, number).moves != first.moves:
                return self.findings.notes.append(
                    "Its play depends on the order of a set, which changes from run to run, so a "
                    "seed won't repeat 'engine play'. Sort the set first."
                )
        return None
