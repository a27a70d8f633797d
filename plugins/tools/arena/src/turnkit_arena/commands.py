"""`engine tournament` and `engine matches`."""

from pathlib import Path
from typing import Annotated

import attrs
import typer
from typer import Option

from turnkit import AnyGame, Plugins, Saver, Terminal, TurnkitError
from turnkit.toolkit import command_for, command_line, files_of, write_whole
from turnkit_arena import flags


@command_for("teachers")
def tournament(
    game: AnyGame,
    players: Annotated[
        list[str],
        typer.Argument(metavar="PLAYER...", help='Players, or patterns: "bots/*.py:best".'),
    ],
    plugins: Plugins,
    terminal: Terminal,
    games: Annotated[
        int | None, Option(min=1, metavar="N", help="Matches a pair: 2, or 100 in a hidden game.")
    ] = None,
    jobs: flags.Jobs = None,
    seed: flags.Seed = None,
    time_limit: flags.TimeLimit = None,
    clock: flags.Clock = None,
    max_memory: flags.MaxMemory = 1024,
    max_moves: flags.MaxMoves = 10_000,
    openings: Annotated[
        int, Option(min=0, max=1000, metavar="PLIES", help="Play each random opening both ways.")
    ] = 0,
    book: flags.Book = None,
    gauntlet: Annotated[
        str | None, Option(metavar="PLAYER", help="Play only this one's matches.")
    ] = None,
    db: flags.Db = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML page.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the standings.")] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace another tournament's report or standings.")
    ] = False,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    json: flags.Json = False,
    layout: Annotated[
        str, Option(metavar="NAME", help="How a download says whose each file is, as for grade.")
    ] = "",
    ignore: Annotated[
        list[str] | None,
        Option(metavar="PATTERN", help="A file or folder of a download that is no student's."),
    ] = None,
) -> None:
    """Play a round robin, and rate the players."""
    from turnkit_arena import tournament as library
    from turnkit_arena.output import overwriting, tables

    paths = [path.resolve() for path in (db, report, csv, book) if path]
    if len(set(paths)) < len(paths):
        raise TurnkitError("--db, --report, --csv and --book need different files.")
    terminal.writable(report, ".html", ".htm")
    terminal.writable(csv, ".csv")
    field = [*players, *([gauntlet] if gauntlet else [])]
    job = overwriting.Job(plugins.name_of(game), plugins.options_of(game), field)
    for path in (csv, report):
        overwriting.check_replaceable(path, job, overwrite=overwrite)
    with flags.resumable(db, terminal), terminal.progress("matches") as advance:
        results = library.tournament(
            game,
            players,
            plugins=plugins,
            games=games,
            jobs=jobs,
            seed=seed,
            time_limit=time_limit,
            clock=clock,
            megabytes=max_memory,
            max_moves=max_moves,
            openings=openings,
            book=book,
            gauntlet=gauntlet,
            layout=layout,
            ignore=ignore or (),
            db=db,
            cluster=cluster,
            progress=advance,
        )
    for path in (csv, report):  # Another run may have written there meanwhile.
        overwriting.check_replaceable(path, job, overwrite=overwrite)
    if csv:
        rows = [attrs.asdict(standing) for standing in results.standings]
        rows += [{"player": p, "note": f"not loaded: {r}"} for p, r in results.not_loaded.items()]
        rows[0]["tournament"] = job.label()
        cells = ([row.get(name) for name in overwriting.COLUMNS] for row in rows)
        terminal.csv(csv, [overwriting.COLUMNS, *cells])
    if report:
        from turnkit.drawing import Artist
        from turnkit_arena.output.report import page

        write_whole(report, page(results, Artist(game, plugins), job.label()))
    for warning in results.warnings:
        terminal.warn(warning)
    if json:
        terminal.json(results.to_json())
    else:
        tables.show(results, terminal)
    flags.show_tracebacks(results.matches, terminal)
    for path in filter(None, (csv, report)):
        terminal.say(f"Wrote {path}")


@command_for("teachers")
def matches(
    db: Annotated[Path, typer.Argument(metavar="DB", help="A file that --db wrote.")],
    terminal: Terminal,
    id: Annotated[str, typer.Argument(metavar="ID", help="A match's id, or its start.")] = "",
    save: Annotated[Path | None, Option(metavar="FILE", help="Write that match's record.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Let --save replace a file.")] = False,
    json: flags.Json = False,
) -> None:
    """List a tournament database's matches, or take one out to replay."""
    from turnkit_arena.results import ID_LENGTH
    from turnkit_arena.store import open_store

    if save and save.exists() and db.exists() and save.samefile(db):
        raise TurnkitError(f"{save} is the database itself. Choose another name for --save.")
    with open_store(db, create=False) as store:
        found = [(key[:ID_LENGTH], record) for key, record in store.find(id.lower())]
    if (id and not found) or (save and len(found) != 1):
        raise TurnkitError(f"{len(found)} matches have an id like '{id}'. See: engine matches {db}")
    if save:
        Saver(save, overwrite=overwrite).write(found[0][1])
        rules = ["--game", found[0][1].game] if files_of(found[0][1].game) else []
        terminal.say(
            f"Wrote {save}. Watch it: {command_line(['engine', 'replay', str(save), *rules])}"
        )
    if json:
        terminal.json({"matches": [record.to_json() | {"id": key} for key, record in found]})
    elif not save:
        rows = ([key, r.game, " v ".join(r.players), len(r.moves), r.reason] for key, r in found)
        terminal.table(["Id", "Game", "Players", "Moves", "Result"], rows)
