"""`engine tournament` and `engine matches`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import attrs
import typer
from typer import Option

from turnkit import Game, Plugins, Saver, Terminal, TurnkitError
from turnkit.toolkit import write_whole

if TYPE_CHECKING:
    from turnkit_arena.results import Results

MAX_CROSS_TABLE = 16

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]


def tournament(
    game: Game[Any, Any],
    players: Annotated[
        list[str],
        typer.Argument(metavar="PLAYER...", help="Players, or patterns: 'bots/*.py:best'."),
    ],
    plugins: Plugins,
    terminal: Terminal,
    games: Annotated[int, Option(min=1, metavar="N", help="Matches for each pair.")] = 2,
    jobs: Annotated[
        int | None, Option(min=1, max=256, metavar="N", help="Matches at once; else one a core.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Repeat a tournament.")] = None,
    time_limit: Annotated[float, Option(metavar="SECONDS", help="For one move.")] = 2.0,
    max_memory: Annotated[int, Option(min=64, metavar="MB", help="For one player.")] = 1024,
    max_moves: Annotated[
        int, Option(min=1, metavar="N", help="A longer match is a draw.")
    ] = 10_000,
    openings: Annotated[
        int, Option(min=0, max=1000, metavar="PLIES", help="Play each random opening both ways.")
    ] = 0,
    db: Annotated[
        Path | None, Option(metavar="FILE", help="Keep results here, and resume.")
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML page.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the standings.")] = None,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    json: Json = False,
) -> None:
    """Play a round robin, and rate the players."""
    from turnkit_arena import report as reports
    from turnkit_arena import tournament as library

    outputs = [path.resolve() for path in (db, report, csv) if path]
    if len(set(outputs)) < len(outputs):
        raise TurnkitError("--db, --report and --csv need different files.")
    terminal.writable(report, ".html", ".htm")
    terminal.writable(csv, ".csv")
    try:
        with terminal.progress("matches") as advance:
            results = library.tournament(
                game,
                players,
                plugins=plugins,
                games=games,
                jobs=jobs,
                seed=seed,
                time_limit=time_limit,
                megabytes=max_memory,
                max_moves=max_moves,
                openings=openings,
                db=db,
                cluster=cluster,
                progress=advance,
            )
    except KeyboardInterrupt:
        terminal.warn(
            f"Stopped. {db} has the finished matches; run the same command to go on."
            if db
            else "Stopped. With --db FILE, a tournament can be resumed."
        )
        raise
    if json:
        terminal.json(results.to_json())
    else:
        _show(results, terminal)
    causes = (record.cause for record in results.matches.values() if record.cause)
    for traceback in {cause.message: cause.traceback for cause in causes}.values():
        terminal.debug(traceback)
    if csv:
        header = [field.name for field in attrs.fields(type(results.standings[0]))]
        rows = [[*attrs.astuple(standing), ""] for standing in results.standings]
        rows += [
            [p, *[""] * (len(header) - 1), f"not loaded: {r}"]
            for p, r in results.not_loaded.items()
        ]
        terminal.csv(csv, [[*header, "note"], *rows])
        terminal.say(f"Wrote {csv}")
    if report:
        write_whole(report, reports.page(results))
        terminal.say(f"Wrote {report}")


def _show(results: "Results", terminal: Terminal) -> None:
    terminal.table(
        ["#", "Player", "Rating", "95% interval", "Won", "Drawn", "Lost", "Forfeits"],
        (
            [n, s.player, round(s.rating), f"{s.low:.0f} to {s.high:.0f}", *attrs.astuple(s)[4:]]
            for n, s in enumerate(results.standings, 1)
        ),
    )
    names, points = [s.player for s in results.standings[:MAX_CROSS_TABLE]], results.points()
    whole = len(names) == len(results.standings)
    terminal.say()
    terminal.say(
        "Points against each opponent" + ("" if whole else f", among the first {len(names)}")
    )
    terminal.table(
        ["#", "Player", *map(str, range(1, len(names) + 1))],
        (
            [
                n,
                name[:14],
                *("-" if name == other else f"{points[name, other][0]:g}" for other in names),
            ]
            for n, name in enumerate(names, 1)
        ),
    )
    if forfeits := results.forfeits():
        terminal.say()
        terminal.table(["Forfeits by", "Times", "First match", "Reason"], forfeits)
    if results.not_loaded:
        terminal.say()
        terminal.table(["Not loaded", "Reason"], results.not_loaded.items())
    kept = len(results.matches) - results.played
    terminal.say()
    terminal.say(
        f"{len(results.matches):,} matches{f' ({kept:,} from the database)' if kept else ''}, "
        f"seed {results.seed}. Moving first is worth {results.first_move:+.0f} rating points."
    )


def matches(
    db: Annotated[Path, typer.Argument(metavar="DB", help="A file that --db wrote.")],
    terminal: Terminal,
    id: Annotated[str, typer.Argument(metavar="ID", help="A match's id, or its start.")] = "",
    save: Annotated[Path | None, Option(metavar="FILE", help="Write that match's record.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Let --save replace a file.")] = False,
    json: Json = False,
) -> None:
    """List a tournament database's matches, or take one out to replay."""
    from turnkit_arena.results import ID_LENGTH
    from turnkit_arena.store import open_store

    with open_store(db, create=False) as store:
        found = [(key[:ID_LENGTH], record) for key, record in store.find(id.lower())]
    if (id and not found) or (save and len(found) != 1):
        raise TurnkitError(f"{len(found)} matches have an id like '{id}'. See: engine matches {db}")
    if save:
        Saver(save, overwrite=overwrite).write(found[0][1])
        terminal.say(f"Wrote {save}. Watch it: engine replay {save}")
    if json:
        terminal.json({"matches": [record.to_json() | {"id": key} for key, record in found]})
    elif not save:
        rows = ([key, r.game, " v ".join(r.players), len(r.moves), r.reason] for key, r in found)
        terminal.table(["Id", "Game", "Players", "Moves", "Result"], rows)
