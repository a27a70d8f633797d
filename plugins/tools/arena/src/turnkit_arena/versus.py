"""The library call behind `engine versus`: is one player stronger than another?"""

import collections
import contextlib
import math
import os
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

import turnkit
from turnkit import AnyGame, Clock, LimitReached, Plugins, Record, TurnkitError, Unsupported
from turnkit_arena.arena import Arena, open_arena
from turnkit_arena.conditions import Limits
from turnkit_arena.fixtures import MAX_MATCHES, Fixture, FixtureKeys, match_id
from turnkit_arena.openings import Opening, book_openings, varied_openings
from turnkit_arena.results import matches_to_json
from turnkit_arena.schedule import SEEDS
from turnkit_arena.scores import WIN, rounded_elo, score, signatures_of
from turnkit_arena.sprt import estimate
from turnkit_arena.tally import Tally

DEFAULT_GAMES = 100
DEFAULT_SPRT_GAMES = 100_000
MAX_HYPOTHESIS = 1000
"""The largest Elo difference that can be tested for."""
MAX_REPEATS = 50
"""A test gives up after this many pairs in a row that bring nothing new."""
MAX_FORFEITS = 20
"""A test also gives up if one player has forfeited every match, and there were this many."""
FIRST_STAGE_PAIRS = 64

Progress = Callable[[Sequence[int], float | None, int], object]


@attrs.frozen
class Comparison:
    """The result of `versus`. Each figure is from the side of the first of `players`."""

    players: tuple[str, str]
    elo: float
    """The first player's lead in Elo points. `low` and `high` are the ends of its 95% interval."""
    low: float
    high: float
    pairs: tuple[int, ...]
    """How many pairs of matches brought 0, 1/2, 1, 3/2 and 2 points."""
    distinct: int
    """How many of the matches differ."""
    llr: float | None
    """The log-likelihood ratio, if there was a test."""
    verdict: str | None
    """`stronger` or `not stronger`, if a test has come to an end."""
    seed: int
    matches: Mapping[str, Record]
    """The records by their ids, in order."""
    played: int
    """How many of the matches this run played, rather than found in the database."""
    warnings: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        data = attrs.asdict(self, filter=attrs.filters.exclude("matches", "played", "warnings"))
        return data | {"matches": matches_to_json(self.matches)}


class _Pair(NamedTuple):
    """Two finished matches from one opening. Player A has moved first in the first of them."""

    fixtures: list[Fixture]
    records: list[Record]
    newly_played: int
    """How many of the two were not found in the database."""

    @property
    def points_of_a(self) -> float:
        return score(self.records[0]) + (WIN - score(self.records[1]))


def versus(
    game: Any,
    a: Any,
    b: Any,
    *,
    plugins: Plugins | None = None,
    games: int | None = None,
    sprt: tuple[float, float] | None = None,
    openings: int | None = None,
    book: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    clock: str | Clock | None = None,
    megabytes: int = 1024,
    max_moves: int = 10_000,
    db: str | os.PathLike[str] | None = None,
    progress: Progress = lambda pairs, llr, most: None,
) -> Comparison:
    """Measure the lead of player `a` over player `b`, by playing each opening from both sides.

    `games` is the number of matches. With `sprt`, which is a lower and a higher Elo difference,
    the run stops as soon as the evidence says which of the two the lead is.

    After each pair of matches, `progress` gets the five counts of `Comparison.pairs`, the
    log-likelihood ratio, and the largest number of pairs that may be played.
    """
    plugins = plugins or Plugins()
    game = plugins.game(game)
    _check_game(game)
    if sprt and not -MAX_HYPOTHESIS <= sprt[0] < sprt[1] <= MAX_HYPOTHESIS:
        raise TurnkitError(
            f"An SPRT needs a lower and a higher Elo difference, within {MAX_HYPOTHESIS:,} of 0."
        )
    from_book = book_openings(book, openings, game)
    max_pairs = _number_of_pairs(games, from_book, is_test=bool(sprt))
    entrants = turnkit.entrants([a, b])
    if len(entrants) != 2:
        raise TurnkitError("versus takes exactly two players. For more, use engine tournament.")

    limits = Limits.of(time_limit, clock, megabytes, max_moves)
    with open_arena(game, entrants, plugins, limits, jobs=jobs, seed=seed, db=db) as arena:
        series = _Series(arena, Tally(sprt))
        with contextlib.closing(_play_pairs(arena, max_pairs, openings, from_book)) as pairs:
            for pair in pairs:
                series.add(pair)
                progress(series.tally.counts, series.tally.llr, max_pairs)
                if sprt and series.is_test_over():
                    break
    return series.comparison()


def _check_game(game: AnyGame) -> None:
    problem = "versus needs perfect information, and two seats or more."
    if game.seats < 2:
        raise Unsupported(f"{problem} Try engine grade.")
    if turnkit.traits(game).is_hidden:
        raise Unsupported(f"{problem} Try engine tournament, which compares payoffs.")


def _number_of_pairs(games: int | None, book: Sequence[Opening], *, is_test: bool) -> int:
    """Return the most pairs of matches to play. An odd number of `games` is rounded up."""
    if games is None:
        if is_test:
            games = DEFAULT_SPRT_GAMES
        elif book:
            games = 2 * len(book)
        else:
            games = DEFAULT_GAMES
    if not 1 <= games <= MAX_MATCHES:
        raise LimitReached(f"The number of games must be from 1 to {MAX_MATCHES:,}.")
    return math.ceil(games / 2)


class _Series:
    """The matches that the two players have finished so far."""

    def __init__(self, arena: Arena, tally: Tally) -> None:
        self.tally = tally
        self._arena = arena
        self._matches: dict[str, Record] = {}
        self._newly_played = 0
        self._forfeits: collections.Counter[str] = collections.Counter()

    def add(self, pair: _Pair) -> None:
        for fixture, record in zip(pair.fixtures, pair.records, strict=True):
            self._matches[match_id(fixture, record)] = record
            if record.forfeit is not None:
                self._count_forfeit(record.players[record.forfeit], record.reason)
        self._newly_played += pair.newly_played
        signatures = signatures_of(self._arena.game, pair.fixtures, pair.records)
        self.tally.add(pair.points_of_a, signatures)

    def _count_forfeit(self, player: str, reason: str) -> None:
        self._forfeits[player] += 1
        if self.tally.hypotheses and self._forfeits[player] == 1:
            self._arena.plugins.warn(reason)  # A test may run for hours, so the user hears at once.

    def is_test_over(self) -> bool:
        """Return whether the test has a verdict, or more matches would never bring one."""
        matches = len(self._matches)
        one_always_forfeits = matches >= MAX_FORFEITS and matches in self._forfeits.values()
        only_repeats_come = self.tally.repeats >= MAX_REPEATS
        return self.tally.verdict is not None or one_always_forfeits or only_repeats_come

    def comparison(self) -> Comparison:
        a, b = self._arena.entrants
        lead = estimate(self.tally.evidence)
        return Comparison(
            players=(a.name, b.name),
            elo=rounded_elo(lead.elo),
            low=rounded_elo(lead.low),
            high=rounded_elo(lead.high),
            pairs=tuple(self.tally.counts),
            distinct=self.tally.distinct_matches,
            llr=self.tally.llr,
            verdict=self.tally.verdict,
            seed=self._arena.conditions.seed,
            matches=self._matches,
            played=self._newly_played,
            warnings=self._arena.warnings,
        )


def _play_pairs(
    arena: Arena, max_pairs: int, plies: int | None, book: Sequence[Opening]
) -> Generator[_Pair]:
    """Yield the pairs in the order of their numbers, whichever match ends first.

    A test often ends long before `max_pairs`. So the pairs are scheduled in stages, each of which
    doubles their number.
    """
    keys = FixtureKeys(arena.conditions, arena.entrants)
    begin = 0
    while begin < max_pairs:
        end = min(max_pairs, max(FIRST_STAGE_PAIRS, 2 * begin))
        openings = _openings(arena, end, plies, book)
        fixtures = [_fixture(arena, keys, number, openings) for number in range(2 * begin, 2 * end)]
        yield from _play_stage(arena, fixtures)
        begin = end


def _openings(
    arena: Arena, count: int, plies: int | None, book: Sequence[Opening]
) -> Sequence[Opening]:
    """Return the openings for the first `count` pairs. If there are fewer, they are used again."""
    if book:
        return book
    if plies == 0:
        return [()]
    drawn = arena.runner.run(varied_openings, arena.conditions.seed, plies, count)
    return [tuple(names) for names in drawn]


def _fixture(arena: Arena, keys: FixtureKeys, number: int, openings: Sequence[Opening]) -> Fixture:
    """Return the fixture with this number. Player A moves first in those with even numbers."""
    first, second = arena.entrants
    if number % 2 == 1:
        first, second = second, first
    opening = openings[(number // 2) % len(openings)]
    seed = turnkit.stream(arena.conditions.seed, "versus", number).randrange(SEEDS)
    key = keys.key("versus", first, second, number, opening)
    return Fixture(key, first, second, seed, opening)


def _play_stage(arena: Arena, fixtures: list[Fixture]) -> Generator[_Pair]:
    """Yield each two fixtures as a pair, as soon as they and all before them have results."""
    stored = arena.stored(fixtures)
    unplayed = [fixture for fixture in fixtures if fixture.key not in stored]
    records = dict(stored)
    with contextlib.closing(arena.play(unplayed)) as playing:
        for index in range(0, len(fixtures), 2):
            both = fixtures[index : index + 2]
            while any(fixture.key not in records for fixture in both):
                records |= next(playing)
            newly_played = [fixture for fixture in both if fixture.key not in stored]
            yield _Pair(both, [records[fixture.key] for fixture in both], len(newly_played))
