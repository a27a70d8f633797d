"""The library call behind `engine tournament`."""

import contextlib
import itertools
import math
import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import turnkit
from turnkit import AnyGame, Clock, LimitReached, Plugins, Record, TurnkitError, Unsupported
from turnkit_arena.arena import Arena, open_arena
from turnkit_arena.conditions import Limits
from turnkit_arena.field import Field, gather
from turnkit_arena.fixtures import MAX_MATCHES, Fixture, match_id
from turnkit_arena.openings import Opening, book_openings
from turnkit_arena.results import Results
from turnkit_arena.schedule import Pairing, playing_order, schedule
from turnkit_arena.scores import signatures_of
from turnkit_arena.standings import rank

DEFAULT_GAMES = 2
DEFAULT_HIDDEN_GAMES = 100
MAX_CAUSES_LENGTH = 500

Progress = Callable[[int, int], object]


def tournament(
    game: Any,
    players: Iterable[Any],
    *,
    plugins: Plugins | None = None,
    games: int | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    megabytes: int = 1024,
    max_moves: int = 10_000,
    openings: int = 0,
    db: str | os.PathLike[str] | None = None,
    cluster: str | None = None,
    progress: Progress = lambda amount, total: None,
    gauntlet: Any = None,
    clock: str | Clock | None = None,
    book: str | os.PathLike[str] | None = None,
    layout: str = "",
    ignore: Iterable[str] = (),
    starters: Iterable[str | os.PathLike[str]] = (),
) -> Results:
    """Play a round robin, in which every two players meet, and rate the players.

    The game and the players are given as to `turnkit.play`. Players can also be given by a
    pattern, or as a class's download. `layout` states how a download says whose each file is, and
    `ignore` has patterns for the files and folders in it that are no student's. Both work as they
    do for marking. The files and folders in `starters` are put beside each hand-in that lacks them.
    With a `gauntlet`, only that player's matches are played.

    Two players meet `games` times. By default that is twice, or twice for each opening of a
    `book`. In a hidden game the default is 100, and an odd number is rounded up, since each deal
    is played from both seats.

    Matches that the database `db` already holds are not played again. After each of the others,
    `progress` is called with 1 and the number of matches that this run has to play.
    """
    plugins = plugins or Plugins()
    game = plugins.game(game)
    if game.seats < 2:
        raise Unsupported("A tournament needs a game with two or more seats. Try engine grade.")
    from_book = book_openings(book, openings, game)
    games = _games_per_pairing(game, games, from_book)
    patterns = [ignore] if isinstance(ignore, str) else list(ignore)
    given = [starters] if isinstance(starters, str | os.PathLike) else starters
    starter_paths = [Path(each).expanduser() for each in given]

    with tempfile.TemporaryDirectory(prefix="turnkit-", ignore_cleanup_errors=True) as folder:
        field = gather(
            players,
            gauntlet,
            plugins,
            Path(folder),
            layout=layout,
            ignore=patterns,
            starters=starter_paths,
        )
        _check_number_of_matches(field, games)
        with open_arena(
            game,
            field.entrants,
            plugins,
            Limits.of(time_limit, clock, megabytes, max_moves),
            jobs=jobs,
            seed=seed,
            db=db,
            opening_plies=openings,
            has_cluster=bool(cluster),
        ) as arena:
            pairings = _pairings(arena, field)
            fixtures = schedule(game, arena.runner, arena.conditions, pairings, games, from_book)
            stored = arena.stored(fixtures)
            unplayed = [fixture for fixture in fixtures if fixture.key not in stored]
            records = stored | _play(arena, unplayed, cluster, progress)
    return _results(arena, field, fixtures, records, played=len(unplayed))


def _games_per_pairing(game: AnyGame, wanted: int | None, book: Sequence[Opening]) -> int:
    """Return how often every two players meet."""
    is_hidden = turnkit.traits(game).is_hidden
    if wanted is None:
        if book:
            return 2 * len(book)
        return DEFAULT_HIDDEN_GAMES if is_hidden else DEFAULT_GAMES
    if wanted < 1:
        raise TurnkitError("The number of games must be at least 1.")
    if is_hidden and wanted % 2 == 1:
        return wanted + 1
    return wanted


def _check_number_of_matches(field: Field, games: int) -> None:
    """Raise an error for a tournament that is too large, before any entrant is loaded."""
    others = len(field.entrants) - len(field.gauntlet)
    pairings = len(field.gauntlet) * others if field.gauntlet else math.comb(others, 2)
    matches = games * pairings
    if matches > MAX_MATCHES:
        raise LimitReached(
            f"That makes {matches:,} matches; the limit is {MAX_MATCHES:,}. Lower --games."
        )


def _pairings(arena: Arena, field: Field) -> list[Pairing]:
    """Return the pairs of entrants that meet."""
    pairings = list(itertools.combinations(arena.entrants, 2))
    if not field.gauntlet:
        return pairings
    # Exactly one of the two must be running the gauntlet.
    pairings = [
        (one, other)
        for one, other in pairings
        if (one in field.gauntlet) != (other in field.gauntlet)
    ]
    if not pairings:
        causes = "".join(f" {name}: {cause}" for name, cause in arena.not_loaded.items())
        raise TurnkitError(
            "With --gauntlet, that player and at least one other must "
            f"load.{causes[:MAX_CAUSES_LENGTH]}"
        )
    return pairings


def _play(
    arena: Arena, fixtures: list[Fixture], cluster: str | None, progress: Progress
) -> dict[str, Record]:
    """Play the fixtures, and return their records by the fixtures' keys."""
    records: dict[str, Record] = {}
    in_order = playing_order(fixtures, arena.entrants)
    with contextlib.closing(arena.play(in_order, cluster)) as playing:
        for finished in playing:
            records |= finished
            for _ in finished:
                progress(1, len(fixtures))
    return records


def _results(
    arena: Arena, field: Field, fixtures: list[Fixture], by_key: dict[str, Record], played: int
) -> Results:
    """Rate the entrants, and return the results of the whole tournament."""
    records = [by_key[fixture.key] for fixture in fixtures]
    matches = {
        match_id(fixture, record): record for fixture, record in zip(fixtures, records, strict=True)
    }
    is_hidden = turnkit.traits(arena.game).is_hidden
    # In a small card game, independent deals often come out the same. Each is still evidence, so
    # in a hidden game each match has a signature of its own: its id.
    signatures = list(matches) if is_hidden else signatures_of(arena.game, fixtures, records)
    names = [entrant.name for entrant in arena.entrants]
    standings, first_move = rank(names, records, signatures, by_payoff=is_hidden)
    return Results(
        standings=standings,
        matches=matches,
        not_loaded=field.left_out | arena.not_loaded,
        first_move=first_move,
        seed=arena.conditions.seed,
        played=played,
        by_payoff=is_hidden,
        distinct=len(set(signatures)),
        warnings=arena.warnings,
    )
