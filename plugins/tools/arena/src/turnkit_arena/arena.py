"""What a tournament and a match of two share: loaded entrants, a database, and places to play."""

import collections
import contextlib
import itertools
import json
import os
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import attrs

import turnkit
from turnkit import (
    Entrant,
    Fault,
    Game,
    HiddenGame,
    Plugins,
    Record,
    Runner,
    TurnkitError,
    Unsupported,
)
from turnkit.toolkit import UsesFiles
from turnkit_arena.cluster.client import on_cluster
from turnkit_arena.cluster.parcels import Parcel
from turnkit_arena.referee import Referee, in_threads
from turnkit_arena.schedule import Conditions, Fixture, Limits, Played
from turnkit_arena.store import Store, open_store


@attrs.frozen
class Arena:
    game: Game[Any, Any]
    plugins: Plugins
    runner: Runner
    store: Store
    conditions: Conditions
    jobs: int
    entrants: list[Entrant]
    """Those that load."""
    not_loaded: dict[str, str]
    warnings: tuple[str, ...]
    _examined: set[str] = attrs.field(factory=set, init=False)

    def stored(self, fixtures: Sequence[Fixture]) -> dict[str, Record]:
        """The results in the database that can be used again, by their fixtures' keys."""
        return {f.key: record for f in fixtures if (record := self._stored(f))}

    def _stored(self, fixture: Fixture) -> Record | None:
        for match, first, second in self.store.earlier(fixture):
            if (
                self.runner.is_unchanged(first, fixture.first.source)
                and self.runner.is_unchanged(second, fixture.second.source)
                and (record := self.store.get(match))
                and self._follows_the_rules(record)
            ):
                return record
        return None

    def _follows_the_rules(self, record: Record) -> bool:
        """The referee isn't observed, and it alone may have read the data that decides a match."""
        try:
            collections.deque(turnkit.replay(record, self.game, plugins=self.plugins), maxlen=0)
        except TurnkitError:
            return False
        return True

    def _warn_if_unseen(self, fixture: Fixture, played: Played) -> None:
        """Say once for each entrant if its results can never be used again, and why."""
        for entrant, inputs in zip(
            (fixture.first, fixture.second), played.inputs or ([], []), strict=True
        ):
            for text in inputs:
                if text not in self._examined:
                    self._examined.add(text)
                    part = json.loads(text)
                    name = "the game" if part["of"] == "game" else entrant.name
                    for kind, reason, _ in part["facts"]:
                        if kind == "unseen":
                            self.plugins.warn(
                                f"The next run will play the matches of {name} again: {reason}."
                            )

    def play(
        self, fixtures: Sequence[Fixture], cluster: str | None = None
    ) -> Generator[dict[str, Record]]:
        """Records by key, a few at a time, each once it is in the database."""
        if cluster and fixtures:
            parcels = self._parcels()
            finishing: Any = on_cluster(cluster, self.conditions, fixtures, self.plugins, parcels)
        else:
            boards = threading.Semaphore(self.jobs)
            referee = Referee(self.game, self.conditions, self.plugins, self.runner, boards)
            # Only Linux doesn't charge a bot for the time that readying other matches takes.
            threads = 2 * self.jobs if sys.platform == "linux" else self.jobs
            finishing = in_threads(referee.play, fixtures, threads)
        with contextlib.closing(finishing):
            for batch in finishing:
                self.store.add(batch)
                for fixture, played in batch:
                    self._warn_if_unseen(fixture, played)
                yield {fixture.key: played.record for fixture, played in batch}

    def _parcels(self) -> dict[Entrant, Parcel]:
        """For the game and each entrant, the files that it reads here while it loads."""
        parcels = {}
        for entrant in self.entrants:
            player = None if entrant.file else self.plugins.player(entrant.source)
            if isinstance(player, UsesFiles) and player.files():
                raise Unsupported(
                    f"The files that {entrant.name} names can't go to a cluster. "
                    "Leave out --cluster."
                )
            recording = self.runner.recording()
            with recording.process(entrant.source):
                parcels[entrant] = Parcel.of(entrant, recording.inputs() or (), "player")
        game = self.conditions.game
        return parcels | {game: Parcel.of(game, self.runner.recording().inputs() or (), "game")}


@contextlib.contextmanager
def open_arena(
    game: Game[Any, Any],
    entrants: list[Entrant],
    plugins: Plugins,
    limits: Limits,
    jobs: int | None,
    seed: int | None,
    openings: int,
    db: str | os.PathLike[str] | None,
    *,
    has_cluster: bool = False,
) -> Iterator[Arena]:
    if jobs is not None and jobs < 1:
        raise TurnkitError("The number of jobs must be at least 1.")
    jobs = jobs or cores()
    for entrant in entrants:
        if not entrant.file:
            plugins.player(entrant.source)  # A misspelled name is the caller's error.
    with (
        open_store(db) as store,
        limits.runner(game, plugins, observe=has_cluster or db is not None) as runner,
    ):
        batches = in_threads(lambda entrant: _try_loading(runner, entrant), entrants, jobs)
        trials = dict(itertools.chain.from_iterable(batches))
        not_loaded = {e.name: trials[e][0] for e in entrants if trials[e][0]}
        warnings = tuple(f"{e.name}: {text}" for e in entrants for text in trials[e][1])
        entrants = [entrant for entrant in entrants if entrant.name not in not_loaded]
        if len(entrants) < 2:
            causes = "".join(f" {name}: {cause}" for name, cause in list(not_loaded.items())[:3])
            raise TurnkitError(f"That needs at least two players that load.{causes}")
        conditions = Conditions(
            _as_entrant(game, plugins),
            plugins.options_of(game),
            store.seed(seed, is_secret=isinstance(game, HiddenGame)),
            limits,
            openings,
        )
        yield Arena(game, plugins, runner, store, conditions, jobs, entrants, not_loaded, warnings)


def _as_entrant(game: Game[Any, Any], plugins: Plugins) -> Entrant:
    """By name if the name and the options make the same game again, and else as an object."""
    name = plugins.name_of(game)
    with contextlib.suppress(TurnkitError):
        if type(plugins.restore(name, plugins.options_of(game))) is type(game):
            return Entrant(name, name)
    return Entrant(name, name, game)


def _try_loading(runner: Runner, entrant: Entrant) -> tuple[str, list[str]]:
    """Why the entrant won't load, if it won't; and what it warns of as it loads."""
    try:
        with runner.process(entrant.source) as process:
            return "", process.warnings
    except (Fault, Unsupported) as error:
        if entrant.file:
            folder = f"{entrant.file.parent}{os.sep}"  # It may be a temporary one.
            return str(error).replace(folder, "") if entrant.file.is_absolute() else str(error), []
        raise Unsupported(f"{entrant.name} can't take part. {error}") from error


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
