"""What a tournament and a match of two share: loaded entrants, a database, and places to play."""

import contextlib
import itertools
import os
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import attrs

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
from turnkit_arena.cluster import on_cluster
from turnkit_arena.referee import Referee, in_threads
from turnkit_arena.schedule import Conditions, Fixture, Limits, files_used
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

    def stored(self, fixtures: Sequence[Fixture]) -> dict[str, Record]:
        return {f.key: record for f in fixtures if (record := self.store.get(f.key))}

    def play(
        self, fixtures: Sequence[Fixture], cluster: str | None = None
    ) -> Generator[dict[str, Record]]:
        """Records by key, a few at a time, each once it is in the database."""
        if cluster and fixtures:
            if local := next((e for e in self.entrants if files_used(e, self.plugins)), None):
                raise Unsupported(
                    f"The files that {local.name} names can't go to a cluster. Leave out --cluster."
                )
            finishing: Any = on_cluster(cluster, self.conditions, fixtures, self.plugins)
        else:
            boards = threading.Semaphore(self.jobs)
            referee = Referee(self.game, self.conditions, self.plugins, self.runner, boards)
            # Only Linux doesn't charge a bot for the time that readying other matches takes.
            threads = 2 * self.jobs if sys.platform == "linux" else self.jobs
            finishing = in_threads(referee.play, fixtures, threads)
        with contextlib.closing(finishing):
            for batch in finishing:
                finished = {fixture.key: record for fixture, record in batch}
                self.store.add(finished)
                yield finished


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
) -> Iterator[Arena]:
    if jobs is not None and jobs < 1:
        raise TurnkitError("The number of jobs must be at least 1.")
    jobs = jobs or cores()
    for entrant in entrants:
        if not entrant.file:
            plugins.player(entrant.source)  # A misspelled name is the caller's error.
    with (
        open_store(db) as store,
        limits.runner(game, plugins) as runner,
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
    """Why the entrant won't load, if it won't; and what an installed player warns of."""
    try:
        with runner.process(entrant.source) as process:
            return "", [] if entrant.file else process.warnings
    except (Fault, Unsupported) as error:
        if entrant.file:
            folder = f"{entrant.file.parent}{os.sep}"  # It may be a temporary one.
            return str(error).replace(folder, "") if entrant.file.is_absolute() else str(error), []
        raise Unsupported(f"{entrant.name} can't take part. {error}") from error


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
