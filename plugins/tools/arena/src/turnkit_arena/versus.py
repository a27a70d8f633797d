"""The library call behind `engine versus`: is one player stronger than another?"""

import collections
import contextlib
import os
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any

import attrs

import turnkit
from turnkit import Clock, HiddenGame, LimitReached, Plugins, Record, TurnkitError, Unsupported
from turnkit_arena import sprt as statistics
from turnkit_arena.arena import Arena, open_arena
from turnkit_arena.openings import Opening, book_lines, varied
from turnkit_arena.results import match_id, score, signatures_of
from turnkit_arena.schedule import MAX_MATCHES, Fixture, Limits, digest, identities, setting

USUAL_GAMES, SPRT_GAMES = 100, 100_000
MAX_HYPOTHESIS = 1000
MAX_REPEATS = 50
"""A test gives up after this many pairs in a row that bring nothing new."""
MAX_FORFEITS = 20
"""It also gives up if one player has forfeited each of this many first matches."""
FIRST_PAIRS = 64


@attrs.frozen
class Comparison:
    """Each figure is from the side of the first of `players`."""

    players: tuple[str, str]
    elo: float
    low: float
    high: float
    pairs: tuple[int, ...]
    """How many pairs of matches brought 0, 1/2, 1, 3/2 and 2 points."""
    distinct: int
    """How many of the matches differ."""
    llr: float | None
    verdict: str | None
    """`stronger` or `not stronger`, if a test has come to an end."""
    seed: int
    matches: Mapping[str, Record]
    """By id, and in order."""
    played: int
    """How many of those this run played, rather than found in the database."""
    warnings: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        data = attrs.asdict(self, filter=attrs.filters.exclude("matches", "played", "warnings"))
        return data | {"matches": [r.to_json() | {"id": key} for key, r in self.matches.items()]}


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
    progress: Callable[[Sequence[int], float | None, int], object] = lambda pairs, llr, most: None,
) -> Comparison:
    """Play each opening from both sides, for `games` matches, and measure the lead of `a`.

    With `sprt`, stop once the evidence says which of those two Elo differences it is. After each
    pair, `progress` gets the five counts, the log-likelihood ratio and the most pairs to be played.
    """
    plugins = plugins or Plugins()
    game = plugins.game(game)
    if game.seats < 2 or isinstance(game, HiddenGame):
        fix = "engine grade" if game.seats < 2 else "engine tournament, which compares payoffs"
        raise Unsupported(f"versus needs perfect information, and two seats or more. Try {fix}.")
    if sprt and not -MAX_HYPOTHESIS <= sprt[0] < sprt[1] <= MAX_HYPOTHESIS:
        raise TurnkitError(
            f"An SPRT needs a lower and a higher Elo difference, within {MAX_HYPOTHESIS:,} of 0."
        )
    lines = book_lines(book, openings, game)
    games = (SPRT_GAMES if sprt else 2 * len(lines) or USUAL_GAMES) if games is None else games
    if not 1 <= games <= MAX_MATCHES:
        raise LimitReached(f"The number of games must be from 1 to {MAX_MATCHES:,}.")
    if len(entrants := turnkit.entrants([a, b])) != 2:
        raise TurnkitError("versus takes exactly two players. For more, use engine tournament.")

    most, tally = (games + 1) // 2, Tally(sprt)
    matches, played = dict[str, Record](), 0
    limits = Limits.of(time_limit, clock, megabytes, max_moves)
    forfeits: collections.Counter[str] = collections.Counter()
    with (
        open_arena(game, entrants, plugins, limits, jobs, seed, 0, db) as arena,
        contextlib.closing(_pairs(arena, most, openings, lines)) as pairs,
    ):
        for fixtures, records, new in pairs:
            matches |= {match_id(f, r): r for f, r in zip(fixtures, records, strict=True)}
            played += new
            tally.add(
                score(records[0]) + 1 - score(records[1]), signatures_of(game, fixtures, records)
            )
            progress(tally.counts, tally.llr, most)
            for record in records if sprt else ():
                if record.forfeit is not None:
                    loser = record.players[record.forfeit]
                    forfeits[loser] += 1
                    if forfeits[loser] == 1:  # A test may run for hours, so say it now.
                        plugins.warn(record.reason)
            is_broken = len(matches) >= MAX_FORFEITS and len(matches) in forfeits.values()
            if sprt and (tally.verdict or is_broken or tally.repeats >= MAX_REPEATS):
                break
    elo, low, high = (round(figure, 1) + 0.0 for figure in statistics.estimate(tally.evidence))
    return Comparison(
        (entrants[0].name, entrants[1].name),
        elo,
        low,
        high,
        tuple(tally.counts),
        len({signature for pair in tally.seen for signature in pair}),
        tally.llr,
        tally.verdict,
        arena.conditions.seed,
        matches,
        played,
        arena.warnings,
    )


class Tally:
    def __init__(self, hypotheses: tuple[float, float] | None) -> None:
        self.hypotheses = hypotheses
        self.counts, self.seen, self.repeats = [0] * 5, set[tuple[object, ...]](), 0
        self.llr: float | None = None

    def add(self, points: float, signature: Sequence[object]) -> None:
        self.counts[round(2 * points)] += 1
        self.repeats = self.repeats + 1 if tuple(signature) in self.seen else 0
        self.seen.add(tuple(signature))
        self.llr = statistics.llr(self.evidence, *self.hypotheses) if self.hypotheses else None

    @property
    def evidence(self) -> list[float]:
        """All pairs together weigh as much as the distinct ones."""
        return [count * len(self.seen) / sum(self.counts) for count in self.counts]

    @property
    def verdict(self) -> str | None:
        if self.llr is None or abs(self.llr) < statistics.BOUND:
            return None
        return "stronger" if self.llr > 0 else "not stronger"


def _pairs(
    arena: Arena, most: int, plies: int | None, book: Sequence[Opening]
) -> Generator[tuple[list[Fixture], list[Record], int]]:
    """Each pair, and how many of its matches are new. They come in order, whichever ends first."""
    seed, (a, b) = arena.conditions.seed, arena.entrants
    terms, known = setting(arena.conditions), identities(arena.entrants)
    begin = 0
    while begin < most:
        end = min(most, max(FIRST_PAIRS, 2 * begin))
        lines = book or ([()] if plies == 0 else arena.runner.run(varied, seed, plies, end))
        fixtures = []
        for number in range(2 * begin, 2 * end):
            first, second = (b, a) if number % 2 else (a, b)
            opening = tuple(lines[number // 2 % len(lines)])
            key = digest(terms, known[first], known[second], number, "versus", opening)
            own_seed = turnkit.stream(seed, "versus", number).randrange(10**9)
            fixtures.append(Fixture(key, first, second, own_seed, opening))
        stored = arena.stored(fixtures)
        records = dict(stored)
        with contextlib.closing(
            arena.play([f for f in fixtures if f.key not in stored])
        ) as finishing:
            for index in range(0, len(fixtures), 2):
                pair = fixtures[index : index + 2]
                while any(fixture.key not in records for fixture in pair):
                    records |= next(finishing)
                yield pair, [records[f.key] for f in pair], sum(f.key not in stored for f in pair)
        begin = end
