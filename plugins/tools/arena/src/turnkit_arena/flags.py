"""What the commands share: the declarations of their flags, and what Ctrl-C and --debug print."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from turnkit import Record, Terminal

Json = Annotated[bool, Option("--json", help="Print the result as JSON, and nothing else.")]
Jobs = Annotated[
    int | None,
    Option(
        min=1,
        max=256,
        metavar="N",
        help="How many matches to play at once. The default is one for each core.",
    ),
]
Seed = Annotated[int | None, Option(metavar="N", help="The same number gives the same matches.")]
TimeLimit = Annotated[
    float | None,
    Option(metavar="SECONDS", help="How long a player may think about one move. The default is 2."),
]
Clock = Annotated[
    str | None,
    Option(
        metavar="10+0.1",
        help="Use a chess clock: the seconds for a whole match, and those added after each move.",
    ),
]
MaxMemory = Annotated[
    int, Option(min=64, metavar="MB", help="How many megabytes one player may use.")
]
MaxMoves = Annotated[
    int, Option(min=1, metavar="N", help="Call a match a draw after this many moves.")
]
Book = Annotated[
    Path | None,
    Option(
        metavar="FILE", help="Take the openings from this file. Each line lists the moves of one."
    ),
]
Db = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Store each result in this file, so that the same command can go on later.",
    ),
]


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
