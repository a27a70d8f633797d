"""What the commands share: the declarations of their flags, and what Ctrl-C and --debug print."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from turnkit import Record, Terminal

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Jobs = Annotated[
    int | None, Option(min=1, max=256, metavar="N", help="Matches at once; else one a core.")
]
Seed = Annotated[int | None, Option(metavar="N", help="Repeat an earlier run.")]
TimeLimit = Annotated[float | None, Option(metavar="SECONDS", help="For one move; else 2.")]
Clock = Annotated[
    str | None, Option(metavar="10+0.1", help="Seconds for a match, and added for each move.")
]
MaxMemory = Annotated[int, Option(min=64, metavar="MB", help="For one player.")]
MaxMoves = Annotated[int, Option(min=1, metavar="N", help="A longer match is a draw.")]
Book = Annotated[Path | None, Option(metavar="FILE", help="Openings, one a line, as moves.")]
Db = Annotated[Path | None, Option(metavar="FILE", help="Keep results here, and resume.")]


def show_tracebacks(matches: Mapping[str, Record], terminal: Terminal) -> None:
    """Under --debug, show one traceback for each different cause of a forfeit."""
    by_message = {}
    for record in matches.values():
        if record.cause:
            by_message[record.cause.message] = record.cause.traceback
    for traceback in by_message.values():
        terminal.debug(traceback)


@contextlib.contextmanager
def resumable(db: Path | None, terminal: Terminal, summary: Sequence[str] = ()) -> Iterator[None]:
    """After Ctrl-C, show the lines that `summary` holds by then, and say how to go on."""
    try:
        yield
    except KeyboardInterrupt:
        for line in summary:
            terminal.say(line)
        if db:
            terminal.warn(f"Stopped. {db} has the finished matches; run the same command to go on.")
        else:
            terminal.warn("Stopped. With --db FILE, a run can be resumed.")
        raise
