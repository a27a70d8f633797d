"""`engine resume`: goes on with a saved match."""

import os
from pathlib import Path
from typing import Annotated

import typer

from turnkit._api.commands import command_for
from turnkit._api.events import Ended, Record
from turnkit._api.game import seat_name
from turnkit._base.errors import TurnkitError
from turnkit._base.text import command_line, shorten
from turnkit._cli.flags import Json
from turnkit._cli.matches.flags import File, MaxMoves, Overwrite, RulesToUse, Verbose
from turnkit._cli.matches.hosting import Host, players_by_seat
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._match import records
from turnkit._match.controller import MAX_MOVES
from turnkit._match.saving import Saver
from turnkit._match.seating import runs_files

_LONGEST_SPEC_SHOWN = 200


@command_for("players")
def resume(
    file: File,
    plugins: Plugins,
    terminal: Terminal,
    rules: RulesToUse = None,
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Make the random choices from this number, and not from the saved one.",
        ),
    ] = None,
    max_moves: MaxMoves = MAX_MOVES,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save into this file, and leave the old one as it is."),
    ] = None,
    overwrite: Overwrite = False,
    verbose: Verbose = False,
    json: Json = False,
    **seats: str | None,
) -> int:
    """Go on with a saved match, with the same players or others.

    Example: engine resume match.json
    """
    saver = None
    saves_in_place = save is None or os.path.realpath(save) == os.path.realpath(file)
    if saves_in_place and file.is_file():
        # Lock the file before reading it, so that no other match can add a move in between.
        saver = Saver(save or file, overwrite=True)
        saver._claim()

    record = records.read_record(file)
    game = records.game_of(record, plugins, rules)
    record = records.with_people(record, game, plugins)
    for event in records.replay(record, game):  # This checks each move against the rules.
        if isinstance(event, Ended):
            record = event.record

    # A forfeited match may be played on as a copy. But in a hidden game, the forfeit has shown the
    # people all the cards.
    may_undo_forfeit = record.forfeit is not None and save is not None and not record.people
    if record.payoffs is not None and not may_undo_forfeit:
        terminal.say(f"This match is already over. {record.reason}")
        if json:
            terminal.json(record.to_json())
        return 0

    specs = _players_for(record, players_by_seat(game, seats), plugins)
    if saver is None:
        saver = Saver(save or file, overwrite=overwrite)
    host = Host(game, specs, plugins, terminal, saver=saver, json=json, verbose=verbose)
    return host.run(
        seed=record.seed if seed is None else seed,
        moves=record,
        max_moves=max_moves,
        earlier_people=record.people,
    )


def _players_for(record: Record, named: dict[int, str], plugins: Plugins) -> list[str]:
    """Return each seat's player: the one `named` on the command line, or else the record's."""
    specs = []
    for seat, recorded in enumerate(record.players):
        if seat not in named and runs_files(recorded, plugins):
            flag = command_line([f"--{seat_name(seat)}", shorten(recorded, _LONGEST_SPEC_SHOWN)])
            raise TurnkitError(
                f"{seat_name(seat)} needs a file, and opening a record never runs a file by "
                f"itself. If you trust it, name it: {flag}"
            )
        specs.append(named.get(seat, recorded))
    return specs
