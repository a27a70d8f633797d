"""The arena, which `tournament` and `versus` share: loaded entrants, a database and a referee."""

import contextlib
import os
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

import attrs

import turnkit
from turnkit import AnyGame, Entrant, Fault, Plugins, Record, Runner, TurnkitError, Unsupported
from turnkit_arena import database
from turnkit_arena.cluster.client import play_on_cluster
from turnkit_arena.cluster.parcels import pack_parcels
from turnkit_arena.conditions import Conditions, Limits
from turnkit_arena.facts import GAME, facts_in
from turnkit_arena.fixtures import Finished, Fixture, Played
from turnkit_arena.referee import Referee
from turnkit_arena.store import Store
from turnkit_arena.threads import in_threads

MAX_CAUSES_SHOWN = 3


@attrs.frozen(kw_only=True)
class Arena:
    """Gets the result of each fixture, from the database or by playing it."""

    game: AnyGame
    plugins: Plugins
    runner: Runner
    store: Store
    conditions: Conditions
    jobs: int
    entrants: list[Entrant]
    """The entrants that load."""
    not_loaded: dict[str, str]
    """The reason for each entrant that doesn't load."""
    warnings: tuple[str, ...]
    """The warnings that came up while the entrants loaded."""
    _examined_inputs: set[str] = attrs.field(factory=set, init=False)

    def stored(self, fixtures: Sequence[Fixture]) -> dict[str, Record]:
        """Return the results in the database that can be used again, by their fixtures' keys."""
        records = {}
        for fixture in fixtures:
            if record := self._reusable_record(fixture):
                records[fixture.key] = record
        return records

    def play(
        self, fixtures: Sequence[Fixture], cluster: str | None = None
    ) -> Generator[dict[str, Record]]:
        """Play the fixtures, and yield their records by the fixtures' keys, a few at a time.

        Each record is in the database before it is yielded. `cluster` is a scheduler's address.
        """
        if cluster and fixtures:
            parcels = pack_parcels(self.conditions.game, self.entrants, self.runner, self.plugins)
            playing = play_on_cluster(cluster, self.conditions, fixtures, self.plugins, parcels)
        else:
            playing = self._play_here(fixtures)
        with contextlib.closing(playing):
            for finished in playing:
                self.store.add(finished)
                for fixture, played in finished:
                    self._warn_if_not_reusable(fixture, played)
                yield {fixture.key: played.record for fixture, played in finished}

    def _play_here(self, fixtures: Sequence[Fixture]) -> Generator[Finished]:
        boards = threading.Semaphore(self.jobs)
        referee = Referee(self.game, self.conditions, self.plugins, self.runner, boards)
        # Extra threads get the next matches ready. Only on Linux is a bot not charged for the
        # processor time that this takes from it.
        threads = 2 * self.jobs if sys.platform == "linux" else self.jobs
        return in_threads(referee.play, fixtures, threads)

    def _reusable_record(self, fixture: Fixture) -> Record | None:
        """Return a stored record of the fixture, if nothing that it depended on has changed."""
        for key, inputs in self.store.earlier_matches(fixture):
            if not self.runner.is_unchanged(inputs.first, fixture.first.source):
                continue
            if not self.runner.is_unchanged(inputs.second, fixture.second.source):
                continue
            record = self.store.get(key)
            if record and self._follows_the_rules(record):
                return record
        return None

    def _follows_the_rules(self, record: Record) -> bool:
        """Return whether the record still replays to the same result.

        The referee isn't observed, and it alone may have read the data that decides a match.
        """
        try:
            for _ in turnkit.replay(record, self.game, plugins=self.plugins):
                pass
        except TurnkitError:
            return False
        return True

    def _warn_if_not_reusable(self, fixture: Fixture, played: Played) -> None:
        """Warn, once for each entrant, if it did something that could not be observed."""
        if played.inputs is None:
            return
        for entrant, texts in zip((fixture.first, fixture.second), played.inputs, strict=True):
            for text in texts:
                if text not in self._examined_inputs:
                    self._examined_inputs.add(text)
                    self._warn_of_unseen_facts(entrant, text)

    def _warn_of_unseen_facts(self, entrant: Entrant, text: str) -> None:
        for fact in facts_in([text]):
            if fact.kind == "unseen":
                name = "the game" if fact.owner == GAME else entrant.name
                self.plugins.warn(
                    f"The next run will play the matches of {name} again: {fact.subject}."
                )


@contextlib.contextmanager
def open_arena(
    game: AnyGame,
    entrants: list[Entrant],
    plugins: Plugins,
    limits: Limits,
    *,
    jobs: int | None,
    seed: int | None,
    db: database.FilePath | None,
    opening_plies: int = 0,
    has_cluster: bool = False,
) -> Iterator[Arena]:
    """Open the database, try to load each entrant, and end all processes afterwards."""
    jobs = _number_of_jobs(jobs)
    for entrant in entrants:
        if not entrant.file:
            plugins.player(entrant.source)  # A misspelled name is the caller's error.
    # What the bots read says whether a stored result is valid, and what a worker must be sent.
    must_observe = db is not None or has_cluster
    with (
        database.open_for_writing(db) as connection,
        limits.runner(game, plugins, observe=must_observe) as runner,
    ):
        not_loaded, warnings = _try_loading_all(entrants, runner, jobs)
        loaded = [entrant for entrant in entrants if entrant.name not in not_loaded]
        if len(loaded) < 2:
            causes = [f" {name}: {cause}" for name, cause in not_loaded.items()]
            shown = "".join(causes[:MAX_CAUSES_SHOWN])
            raise TurnkitError(f"At least two players must load, so that they can meet.{shown}")
        store = Store(connection)
        conditions = Conditions(
            game=_game_as_entrant(game, plugins),
            options=plugins.options_of(game),
            seed=store.choose_seed(seed, is_secret=turnkit.traits(game).is_hidden),
            limits=limits,
            opening_plies=opening_plies,
        )
        yield Arena(
            game=game,
            plugins=plugins,
            runner=runner,
            store=store,
            conditions=conditions,
            jobs=jobs,
            entrants=loaded,
            not_loaded=not_loaded,
            warnings=tuple(warnings),
        )


def _number_of_jobs(wanted: int | None) -> int:
    """Return how many matches to play at once. By default, that is one for each usable core."""
    if wanted is None:
        import loky

        return int(loky.cpu_count())
    if wanted < 1:
        raise TurnkitError("The number of jobs must be at least 1.")
    return wanted


def _game_as_entrant(game: AnyGame, plugins: Plugins) -> Entrant:
    """Return the game by name if its name and options make it again, and else as an object."""
    name = plugins.name_of(game)
    with contextlib.suppress(TurnkitError):
        rebuilt = plugins.restore(name, plugins.options_of(game))
        if type(rebuilt) is type(game):
            return Entrant(name, name)
    return Entrant(name, name, game)


class _Loading(NamedTuple):
    """How an attempt to load an entrant went."""

    failure: str
    """Why the entrant doesn't load, or "" if it does."""
    warnings: list[str]


def _try_loading_all(
    entrants: list[Entrant], runner: Runner, jobs: int
) -> tuple[dict[str, str], list[str]]:
    """Return the reason for each entrant that doesn't load, and the warnings of all."""
    loadings: dict[Entrant, _Loading] = {}
    for finished in in_threads(lambda entrant: _try_loading(entrant, runner), entrants, jobs):
        loadings.update(finished)

    not_loaded, warnings = {}, []
    for entrant in entrants:
        loading = loadings[entrant]
        if loading.failure:
            not_loaded[entrant.name] = loading.failure
        warnings += [f"{entrant.name}: {warning}" for warning in loading.warnings]
    return not_loaded, warnings


def _try_loading(entrant: Entrant, runner: Runner) -> _Loading:
    """Load the entrant once. A file may fail to load, but an installed player that fails raises."""
    try:
        with runner.process(entrant.source) as process:
            return _Loading(failure="", warnings=process.warnings)
    except (Fault, Unsupported) as error:
        if not entrant.file:
            raise Unsupported(f"{entrant.name} can't take part. {error}") from error
        failure = str(error)
        if entrant.file.is_absolute():  # The folder may be a temporary one, which means nothing.
            failure = failure.replace(f"{entrant.file.parent}{os.sep}", "")
        return _Loading(failure, warnings=[])
