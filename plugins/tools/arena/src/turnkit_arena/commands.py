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
        typer.Argument(
            metavar="PLAYER...",
            help='Two or more players. A pattern such as "bots/*.py:best" names many at once.',
        ),
    ],
    plugins: Plugins,
    terminal: Terminal,
    games: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help="How many matches each pair plays. The default is 2, or 100 in a hidden game.",
        ),
    ] = None,
    jobs: flags.Jobs = None,
    seed: flags.Seed = None,
    time_limit: flags.TimeLimit = None,
    clock: flags.Clock = None,
    max_memory: flags.MaxMemory = 1024,
    max_moves: flags.MaxMoves = 10_000,
    openings: Annotated[
        int,
        Option(
            min=0,
            max=1000,
            metavar="PLIES",
            help="Begin with this many random moves. Each opening is played from both sides.",
        ),
    ] = 0,
    book: flags.Book = None,
    gauntlet: Annotated[
        str | None,
        Option(metavar="PLAYER", help="Play only the matches in which this player takes part."),
    ] = None,
    db: flags.Db = None,
    report: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a web page with the results and the matches."),
    ] = None,
    publish: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Write a page that a class may see, with aliases in place of names.",
        ),
    ] = None,
    title: Annotated[
        str, Option(metavar="TEXT", help="The heading of the pages of --report and --publish.")
    ] = "",
    aliases: Annotated[
        Path | None, Option(metavar="FILE", help="Keep each player's alias in this CSV file.")
    ] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write the standings as a CSV file.")
    ] = None,
    overwrite: Annotated[
        bool,
        Option(
            "--overwrite", help="Allow --report and --csv to replace another tournament's files."
        ),
    ] = False,
    cluster: Annotated[
        str | None,
        Option(
            metavar="ADDRESS", help="Play on the workers of the Dask scheduler at this address."
        ),
    ] = None,
    json: flags.Json = False,
    layout: Annotated[
        str,
        Option(
            metavar="NAME",
            help="The layout of a class's download, if it isn't recognised. See engine grade "
            "--help.",
        ),
    ] = "",
    ignore: Annotated[
        list[str] | None,
        Option(
            metavar="PATTERN",
            help="Leave out this file or folder of a download, because it is not a student's.",
        ),
    ] = None,
    starter: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Put this file or folder beside each hand-in that lacks it."),
    ] = None,
) -> None:
    """Let every player meet every other, and rate them.

    Example: engine tournament nim optimal mcts random
    """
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
    db: Annotated[
        Path, typer.Argument(metavar="DB", help="The file that a tournament wrote with --db.")
    ],
    terminal: Terminal,
    id: Annotated[
        str, typer.Argument(metavar="ID", help="One match's id, or the first characters of it.")
    ] = "",
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Save that match in this file, for engine replay.")
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Allow --save to replace a file that exists.")
    ] = False,
    json: flags.Json = False,
) -> None:
    """List a tournament's stored matches, or save one of them.

    Example: engine matches class.db
    """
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
