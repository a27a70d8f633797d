"""What marking a function and marking an assignment share: some flags, and the last steps."""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from turnkit import Terminal

if TYPE_CHECKING:
    from turnkit_classroom.reports.commands import Commands
    from turnkit_classroom.reports.outputs import Outputs
    from turnkit_classroom.results import Grades

Layout = Annotated[
    str,
    Option(
        metavar="NAME",
        help="The layout of the download, if it isn't recognised: canvas, canvas-groups, "
        "canvas-quiz, moodle, blackboard, gradescope, github, folders, files, mixed or one.",
    ),
]
Ignore = Annotated[
    list[str] | None,
    Option(
        metavar="NAME",
        help="Leave out this file or folder of the download, because it is not a student's.",
    ),
]
Jobs = Annotated[
    int | None,
    Option(
        min=1,
        max=1024,
        metavar="N",
        help="How many players to mark at once. The default is one for each core.",
    ),
]
Overrides = Annotated[
    Path | None, Option(metavar="FILE", help="Take your own marks and comments from this CSV file.")
]
Csv = Annotated[
    Path | None,
    Option(metavar="FILE", help="Write the marks as a CSV file, with a row for each player."),
]
Feedback = Annotated[
    Path | None,
    Option(metavar="FOLDER", help="Write a page of feedback for each student into this folder."),
]
Gradebook = Annotated[
    Path | None, Option(metavar="FILE", help="Write the marks into a copy of this CSV gradebook.")
]
Column = Annotated[
    str, Option(metavar="NAME", help="The heading of the gradebook's column that gets the marks.")
]
ReplaceMarks = Annotated[
    bool,
    Option(
        "--replace-marks", help="Also replace the marks that somebody typed into the gradebook."
    ),
]
Points = Annotated[
    float | None,
    Option(
        metavar="X",
        help="The points for full marks. The default is what the gradebook says, or 100.",
    ),
]
Gradescope = Annotated[
    Path | None,
    Option(metavar="FILE", help="Mark one hand-in, and write Gradescope's results.json here."),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON, and nothing else.")]


def journal_for(subject: str, players: list[str], terminal: Terminal) -> Path:
    """Return the hidden file in which this command keeps its results until it has finished."""
    from turnkit_classroom.checksums import SHORT_LENGTH
    from turnkit_classroom.journal import key

    journal = Path(f".engine-grade-{key(subject, players)[:SHORT_LENGTH]}.db")
    if journal.exists():
        terminal.say("Going on from where an earlier run stopped.")
    return journal


def finish(
    grades: "Grades", outputs: "Outputs", commands: "Commands", journal: Path, *, json: bool
) -> int:
    """Show the marks, write the files, and return the exit status."""
    from turnkit_classroom.reports import tables

    terminal = outputs.terminal
    if grades.sampled:
        terminal.say(
            f"There are too many positions to ask them all: this is a sample (seed {grades.seed})."
        )
    if json:
        terminal.json(_as_json(grades))
    else:
        tables.show(grades, terminal)
    _show_tracebacks(grades, terminal)
    is_complete = outputs.write(grades, commands)
    for note in grades.notes:
        terminal.warn(note)
    with contextlib.suppress(OSError):
        os.remove(journal)
    is_faultless = all(result.status == "ok" for result in grades.results)
    return 0 if is_complete and is_faultless else 1


def _show_tracebacks(grades: "Grades", terminal: Terminal) -> None:
    """With `--debug`, show the first traceback of each player, or of each part."""
    for whole in grades.results:
        for result in [whole, *(part.result for part in whole.parts)]:
            tracebacks = [mistake.traceback for mistake in result.mistakes if mistake.traceback]
            if tracebacks:
                terminal.debug(tracebacks[0])


def _as_json(grades: "Grades") -> dict[str, Any]:
    """Return what `--json` prints."""
    import attrs

    from turnkit_classroom.reports import columns

    return {
        # A generator, so that a large class's mistakes are not all in memory as JSON at once.
        "results": (columns.json_object(result) for result in grades.results),
        "sampled": grades.sampled,
        "seed": grades.seed,
        "downloads": [attrs.asdict(download) for download in grades.downloads],
    }
