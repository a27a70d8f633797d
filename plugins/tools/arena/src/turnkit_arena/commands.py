"""The commands `engine tournament` and `engine matches`.

`engine` imports this module whenever it starts, so the rest of the plugin is imported only inside
the commands.
"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from turnkit import AnyGame, Plugins, Record, Saver, Terminal, TurnkitError
from turnkit.toolkit import command_for, command_line, files_of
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
    publish: Annotated[
        Path | None, Option(metavar="FILE", help="Write that page with aliases, and no errors.")
    ] = None,
    title: Annotated[str, Option(metavar="TEXT", help="The heading of those pages.")] = "",
    aliases: Annotated[
        Path | None, Option(metavar="FILE", help="A CSV file that keeps each player's alias.")
    ] = None,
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
    starter: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="A file or folder to put beside each hand-in that lacks it."),
    ] = None,
) -> None:
    """Play a round robin, and rate the players."""
    from turnkit_arena import tournament as library
    from turnkit_arena.output.files import Files
    from turnkit_arena.output.overwriting import Label
    from turnkit_arena.output.tables import show_results

    _check_files_differ([db, report, publish, aliases, csv, book])
    everybody = [*players, gauntlet] if gauntlet else list(players)
    files = Files(
        terminal=terminal,
        label=Label(plugins.name_of(game), plugins.options_of(game), everybody),
        csv=csv,
        report=report,
        publish=publish,
        aliases=aliases,
        title=title,
        overwrite=overwrite,
    )
    files.check()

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
            starters=starter or (),
            db=db,
            cluster=cluster,
            progress=advance,
        )

    files.write(results, game, plugins)
    for warning in results.warnings:
        terminal.warn(warning)
    if json:
        terminal.json(results.to_json())
    else:
        show_results(results, terminal)
    flags.show_tracebacks(results.matches, terminal)
    files.tell()


def _check_files_differ(paths: list[Path | None]) -> None:
    files = [path.resolve() for path in paths if path]
    if len(set(files)) < len(files):
        raise TurnkitError(
            "--db, --report, --publish, --aliases, --csv and --book need different files."
        )


@command_for("teachers")
def matches(
    db: Annotated[Path, typer.Argument(metavar="DB", help="A file that --db wrote.")],
    terminal: Terminal,
    id: Annotated[str, typer.Argument(metavar="ID", help="A match's id, or its start.")] = "",
    save: Annotated[Path | None, Option(metavar="FILE", help="Write that match's record.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Let --save replace a file.")] = False,
    json: flags.Json = False,
) -> None:
    """List a tournament's stored matches, or take one out."""
    from turnkit_arena.database import open_for_reading
    from turnkit_arena.fixtures import ID_LENGTH
    from turnkit_arena.store import Store

    if save and save.exists() and db.exists() and save.samefile(db):
        raise TurnkitError(f"{save} is the database itself. Choose another name for --save.")
    with open_for_reading(db) as connection:
        found = [(key[:ID_LENGTH], record) for key, record in Store(connection).find(id.lower())]
    if (id and not found) or (save and len(found) != 1):
        raise TurnkitError(f"{len(found)} matches have an id like '{id}'. See: engine matches {db}")

    if save:
        _, record = found[0]
        _save_match(record, save, terminal, overwrite=overwrite)
    if json:
        listed = [record.to_json() | {"id": match_id} for match_id, record in found]
        terminal.json({"matches": listed})
    elif not save:
        rows = [
            [match_id, record.game, " v ".join(record.players), len(record.moves), record.reason]
            for match_id, record in found
        ]
        terminal.table(["Id", "Game", "Players", "Moves", "Result"], rows)


def _save_match(record: Record, path: Path, terminal: Terminal, *, overwrite: bool) -> None:
    """Write the record to a file, and show the command that replays it."""
    Saver(path, overwrite=overwrite).write(record)
    replay = ["engine", "replay", str(path)]
    if files_of(record.game):  # A record never loads a game's file unless the user names it.
        replay += ["--game", record.game]
    terminal.say(f"Wrote {path}. Watch it: {command_line(replay)}")
