"""The library call behind `engine tournament`."""

import contextlib
import itertools
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from turnkit import Clock, HiddenGame, LimitReached, Plugins, TurnkitError, Unsupported
from turnkit_arena import schedule
from turnkit_arena.arena import open_arena
from turnkit_arena.field import gather
from turnkit_arena.openings import book_lines
from turnkit_arena.results import Results, match_id, rank, signatures_of
from turnkit_arena.schedule import Limits

HIDDEN_GAMES = 100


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
    progress: Callable[[int, int], object] = lambda amount, total: None,
    gauntlet: Any = None,
    clock: str | Clock | None = None,
    book: str | os.PathLike[str] | None = None,
    layout: str = "",
    ignore: Iterable[str] = (),
) -> Results:
    """Play `games` matches between every two players, or each and the `gauntlet`, and rate them.

    That is 2 by default, or 2 for each opening of a `book`. In a hidden game it is 100, and even,
    since each deal is played twice.

    The game and the players are given as to `turnkit.play`, by patterns, or as a download.
    `layout` states how a download says whose each file is, and `ignore` has patterns for the
    files and folders in it that are no student's. Both work as they do for marking.
    Matches that `db` already holds are not played again. After each of the others, `progress`
    is called with 1 and their number.
    """
    plugins = plugins or Plugins()
    game = plugins.game(game)
    if game.seats < 2:
        raise Unsupported("A tournament needs a game with two or more seats. Try engine grade.")
    lines = book_lines(book, openings, game)
    is_hidden = isinstance(game, HiddenGame)
    games = (2 * len(lines) or (HIDDEN_GAMES if is_hidden else 2)) if games is None else games
    games += is_hidden and games % 2
    if games < 1:
        raise TurnkitError("The number of games must be at least 1.")
    with contextlib.ExitStack() as cleanup:
        scratch = tempfile.TemporaryDirectory(prefix="turnkit-", ignore_cleanup_errors=True)
        folder = Path(cleanup.enter_context(scratch))
        patterns = [ignore] if isinstance(ignore, str) else list(ignore)
        field = gather(players, gauntlet, plugins, folder, layout=layout, ignore=patterns)
        runners, others = field.gauntlet, len(field.entrants) - len(field.gauntlet)
        count = games * (len(runners) * others if runners else others * (others - 1) // 2)
        if count > schedule.MAX_MATCHES:
            raise LimitReached(
                f"That makes {count:,} matches; the limit is {schedule.MAX_MATCHES:,}. "
                "Lower --games."
            )
        limits = Limits.of(time_limit, clock, megabytes, max_moves)
        opening = open_arena(
            game,
            field.entrants,
            plugins,
            limits,
            jobs,
            seed,
            openings,
            db,
            has_cluster=bool(cluster),
        )
        arena = cleanup.enter_context(opening)
        pairs = [
            (one, other)
            for one, other in itertools.combinations(arena.entrants, 2)
            if not runners or (one in runners) != (other in runners)
        ]
        if not pairs:
            causes = "".join(f" {name}: {cause}" for name, cause in arena.not_loaded.items())
            raise TurnkitError(f"A gauntlet needs its player and another to load.{causes[:500]}")
        conditions = arena.conditions
        fixtures = schedule.schedule(arena.runner, conditions, pairs, games, lines, is_hidden)
        records = arena.stored(fixtures)
        left = schedule.playing_order([f for f in fixtures if f.key not in records], arena.entrants)
        with contextlib.closing(arena.play(left, cluster)) as finishing:
            for finished in finishing:
                records |= finished
                for _ in finished:
                    progress(1, len(left))

    matches = {
        match_id(fixture, records[fixture.key]): records[fixture.key] for fixture in fixtures
    }
    names, played = [entrant.name for entrant in arena.entrants], list(matches.values())
    # In a small card game, independent deals often come out the same. Each is still evidence.
    signatures = list(matches) if is_hidden else signatures_of(game, fixtures, played)
    standings, first_move = rank(names, played, signatures, by_payoff=is_hidden)
    return Results(
        standings,
        matches,
        field.left_out | arena.not_loaded,
        first_move,
        conditions.seed,
        len(left),
        is_hidden,
        len(set(signatures)),
        arena.warnings,
    )
