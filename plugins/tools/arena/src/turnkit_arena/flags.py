"""What `engine tournament` and `engine versus` share: flags, and what those do."""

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
    """Under --debug, one for each cause of a forfeit."""
    causes = (record.cause for record in matches.values() if record.cause)
    for traceback in {cause.message: cause.traceback for cause in causes}.values():
        terminal.debug(traceback)


@contextlib.contextmanager
def resumable(db: Path | None, terminal: Terminal, so_far: Sequence[str] = ()) -> Iterator[None]:
    """After Ctrl-C, shows what `so_far` then holds, and how to go on."""
    try:
        yield
    except KeyboardInterrupt:
        for line in so_far:
            terminal.say(line)
        terminal.warn(
            f"Stopped. {db} has the finished matches; run the same command to go on."
            if db
            else "Stopped. With --db FILE, a run can be resumed."
        )
        raise
