"""The command `engine grade`: its flags, and what it prints. `grading.grade` does the work."""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from turnkit import AnyGame, Plugins, Terminal, TurnkitError
from turnkit.toolkit import command_for

if TYPE_CHECKING:
    from turnkit_classroom.results import Download, Grades

_DEFAULTS = {
    "legal_only": False,
    "time_limit": 2.0,
    "sample": 5000,
    "seed": 0,
    "form": "",
    "algorithm": "",
    "depth": None,
}
"""The settings that a mark depends on. A student's feedback repeats those that differ."""


@command_for("teachers")
def grade(
    game: AnyGame,
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER...",
            help='Players, a class\'s download as class.zip:best, or "handins/*/*.py:best".',
        ),
    ],
    plugins: Plugins,
    terminal: Terminal,
    legal_only: Annotated[
        bool, typer.Option("--legal-only", help="Any legal move will do.")
    ] = False,
    algorithm: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Mark the method too: minimax, alphabeta, expectimax, bfs, ucs or astar.",
        ),
    ] = "",
    depth: Annotated[
        int | None, typer.Option(metavar="N", help="The plies that the algorithm is to search.")
    ] = None,
    layout: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="How the download says whose each file is: canvas, canvas-groups, canvas-quiz, "
            "moodle, blackboard, gradescope, github, folders, files, mixed or one.",
        ),
    ] = "",
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A file or folder of the download that is no student's."),
    ] = None,
    form: Annotated[
        str, typer.Option(metavar="NAME", help="The functions' form, if it isn't recognised.")
    ] = "",
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="For one move.")] = 2.0,
    max_memory: Annotated[int, typer.Option(min=64, metavar="MB", help="For one player.")] = 1024,
    sample: Annotated[
        int, typer.Option(min=1, max=100_000, metavar="N", help="Ask at most this many positions.")
    ] = 5000,
    seed: Annotated[int, typer.Option(metavar="N", help="For the sample and the players.")] = 0,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, metavar="N", help="Players at once; one a core.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a row per player.")
    ] = None,
    feedback: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write a page for each student.")
    ] = None,
    gradebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Fill a copy of Canvas's or Moodle's CSV.")
    ] = None,
    column: Annotated[str, typer.Option(metavar="NAME", help="The gradebook's column.")] = "",
    replace_marks: Annotated[
        bool, typer.Option("--replace-marks", help="Also replace marks that were set by hand.")
    ] = False,
    points: Annotated[
        float | None,
        typer.Option(metavar="X", help="For full marks; else the gradebook's, or 100."),
    ] = None,
    gradescope: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write results.json for one hand-in.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> int:
    """Mark players or a class's hand-ins against the solver."""
    from turnkit_classroom import grading
    from turnkit_classroom.reports import tables
    from turnkit_classroom.reports.commands import Commands
    from turnkit_classroom.reports.jobs import Job
    from turnkit_classroom.reports.outputs import ONE_HAND_IN, Outputs

    if gradescope and len(players) > 1:
        raise TurnkitError(ONE_HAND_IN)
    if gradescope and not layout:
        layout = "one"
    outputs = Outputs(
        terminal=terminal,
        job=Job.of(plugins.name_of(game), players, column),
        csv=csv,
        feedback=feedback,
        gradebook=gradebook,
        column=column,
        points=points,
        replace_marks=replace_marks,
        gradescope=gradescope,
    )

    def on_found(names: list[str], downloads: "list[Download]") -> None:
        tables.show_downloads(downloads, terminal)
        outputs.check(names)

    settings: dict[str, Any] = {
        "legal_only": legal_only,
        "time_limit": time_limit,
        "sample": sample,
        "seed": seed,
        "form": form,
        "algorithm": algorithm,
        "depth": depth,
    }
    journal = _journal_path(plugins.name_of(game), players)
    if journal.exists():
        terminal.say("Going on from where an earlier run stopped.")
    with terminal.progress("graded") as advance:
        grades = grading.grade(
            game,
            players,
            plugins=plugins,
            megabytes=max_memory,
            progress=advance,
            jobs=jobs,
            layout=layout,
            ignore=ignore or (),
            is_enrolled=outputs.book.may_have if outputs.book else None,
            on_found=on_found,
            journal=journal,
            **settings,
        )
    if grades.sampled:
        terminal.say(
            f"There are too many positions to ask them all: this is a sample (seed {seed})."
        )
    if json:
        terminal.json(_as_json(grades))
    else:
        tables.show(grades, terminal)
    _show_tracebacks(grades, terminal)

    changed = {name: value for name, value in settings.items() if value != _DEFAULTS[name]}
    is_complete = outputs.write(grades, Commands.of(game, plugins, changed))
    with contextlib.suppress(OSError):
        os.remove(journal)
    is_faultless = all(result.status == "ok" for result in grades.results)
    return 0 if is_complete and is_faultless else 1


def _journal_path(game: str, players: list[str]) -> Path:
    """Return the hidden file in which this command keeps its results until it has finished."""
    from turnkit_classroom.checksums import SHORT_LENGTH
    from turnkit_classroom.journal import key

    return Path(f".engine-grade-{key(game, players)[:SHORT_LENGTH]}.db")


def _show_tracebacks(grades: "Grades", terminal: Terminal) -> None:
    """With `--debug`, show each player's first traceback."""
    for result in grades.results:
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
