"""`engine replay`: shows a saved match."""

import sys
import time
from typing import Annotated

import typer

from turnkit._api.commands import command_for
from turnkit._api.events import Ended, Moved, Record
from turnkit._api.game import seat_name
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._base.errors import TurnkitError, unknown
from turnkit._cli.flags import Json
from turnkit._cli.matches.commentary import Commentary
from turnkit._cli.matches.flags import File, RulesToUse
from turnkit._cli.matches.seat_commentary import SeatCommentary
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._match import records


@command_for("players")
def replay(
    file: File,
    plugins: Plugins,
    terminal: Terminal,
    rules: RulesToUse = None,
    seat: Annotated[
        str | None,
        typer.Option(
            "--seat",
            metavar="SEAT",
            help="In a hidden game, show only what this seat saw: p1 or p2.",
        ),
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter before each move.")] = False,
    pace: Annotated[
        float,
        typer.Option(min=0, max=3600, metavar="SECONDS", help="Wait this long before each move."),
    ] = 0,
    json: Json = False,
) -> None:
    """Show a saved match again, move by move.

    Each move is checked against the rules.

    Example: engine replay match.json --step
    """
    record = records.read_record(file)
    game = records.game_of(record, plugins, rules)
    record = records.with_people(record, game, plugins)
    wanted_seat = None if seat is None else _seat_named(seat, game)
    viewers = _viewers(record, wanted_seat)
    if len(viewers) > 1:
        flags = " or ".join(f"--seat {seat_name(viewer)}" for viewer in viewers)
        terminal.say(
            f"Several people are in this unfinished match. For your own view, add {flags}."
        )

    commentary: Commentary | SeatCommentary
    if viewers and isinstance(game, HiddenGame):
        commentary = SeatCommentary(game, terminal, viewers, is_quiet=json)
    else:
        commentary = Commentary(game, terminal, is_quiet=json)

    for event in records.replay(record, game):
        if isinstance(event, Moved) and not json and commentary.would_show(event):
            sys.stdout.flush()
            time.sleep(pace)
            if step and _wants_to_stop():
                return
        commentary(event)
        if json and isinstance(event, Ended):
            terminal.json(commentary.as_json(event.record))


def _seat_named(text: str, game: AnyGame) -> int:
    """Return the seat that the user means by `p2`, `P2` or `2`."""
    names = [seat_name(seat) for seat in range(game.seats)]
    name = "p" + text.lower().removeprefix("p")
    if name not in names:
        raise unknown("seat", text, names)
    return names.index(name)


def _viewers(record: Record, wanted_seat: int | None) -> list[int]:
    """Return the seats whose views a replay may show. If there are none, it shows everything."""
    if wanted_seat is None:
        return list(record.people) if record.is_secret else []
    if record.is_secret and wanted_seat not in record.people:
        raise TurnkitError(
            f"This match is not over, so what {seat_name(wanted_seat)} saw is still secret. "
            "Finish it first, with engine resume."
        )
    return [wanted_seat]


def _wants_to_stop() -> bool:
    """Wait for Enter, and return whether the user typed q first."""
    prompt = "Enter for the next move, or q: " if sys.stdin.isatty() else ""
    try:
        answer = input(prompt)
    except EOFError:  # Once the input has ended, the rest is shown without waiting.
        return False
    return answer.strip().lower() in ("q", "quit")
