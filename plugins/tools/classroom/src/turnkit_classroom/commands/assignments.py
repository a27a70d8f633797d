"""The commands `engine grade assignment.toml` and `engine new assignment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from turnkit import Plugins, Terminal, TurnkitError
from turnkit.toolkit import command_for, command_line
from turnkit_classroom.commands import common


@command_for("teachers")
def grade_assignment(
    file: Annotated[Path, Argument(metavar="ASSIGNMENT.toml", help="The assignment's file.")],
    plugins: Plugins,
    terminal: Terminal,
    hand_ins: Annotated[
        list[str] | None,
        Argument(
            metavar="[HAND-INS]...",
            help="A class's download. Without one, your own files in this folder are marked.",
        ),
    ] = None,
    part: Annotated[
        str, Option(metavar="NAME", help="Mark only this part of the assignment.")
    ] = "",
    seed: Annotated[
        int | None,
        Option(
            metavar="N", help="Give another number to ask other random cases than the file does."
        ),
    ] = None,
    layout: common.Layout = "",
    ignore: common.Ignore = None,
    jobs: common.Jobs = None,
    overrides: common.Overrides = None,
    csv: common.Csv = None,
    feedback: common.Feedback = None,
    gradebook: common.Gradebook = None,
    column: common.Column = "",
    replace_marks: common.ReplaceMarks = False,
    points: common.Points = None,
    gradescope: common.Gradescope = None,
    json: common.Json = False,
) -> int:
    """Mark your own work, or a class's, on an assignment.

    Example: engine grade hw1/assignment.toml submissions.zip
    """
    from turnkit_classroom import assignments
    from turnkit_classroom.assignments import description
    from turnkit_classroom.reports.commands import Commands
    from turnkit_classroom.reports.jobs import Job
    from turnkit_classroom.reports.outputs import Outputs

    paths = hand_ins or []
    if part and (csv or feedback or gradebook or gradescope):
        raise TurnkitError(
            "--csv, --feedback, --gradebook and --gradescope need the marks of every part. Leave "
            "out --part."
        )
    assignment = description.read(file, plugins)
    outputs = Outputs(
        terminal=terminal,
        job=Job.of_assignment(assignment.title, paths, column),
        csv=csv,
        feedback=feedback,
        gradebook=gradebook,
        column=column,
        points=points,
        replace_marks=replace_marks,
        gradescope=gradescope,
        overrides=overrides or (assignment.usual_overrides() if paths else None),
    )
    journal = common.journal_for(str(file), paths, terminal)
    with terminal.progress("parts marked") as advance:
        grades = assignments.grade_assignment(
            assignment,
            paths,
            plugins=plugins,
            part=part,
            seed=seed,
            overrides=overrides,
            layout=layout or ("one" if gradescope else ""),
            ignore=ignore or (),
            jobs=jobs,
            progress=advance,
            is_enrolled=outputs.book.may_have if outputs.book else None,
            on_found=outputs.check,
            journal=journal,
        )
    by_part = {
        each.name: Commands.of(each.game, plugins, each.settings) for each in assignment.parts
    }
    commands = Commands.of_assignment(assignment.title, file, assignment.handout, seed, by_part)
    return common.finish(grades, outputs, commands, journal, json=json)


@command_for("teachers")
def new_assignment(
    name: Annotated[Path, Argument(metavar="NAME", help="The folder to write.")],
    kind: Annotated[
        str,
        Option(
            "--kind",
            metavar="KIND",
            help="Which assignment to write: nim, alphabeta, evaluation or astar.",
        ),
    ],
    terminal: Terminal,
) -> None:
    """Write a ready assignment, with its handout and its solution.

    Example: engine new assignment hw1 --kind alphabeta
    """
    from turnkit_classroom import assignments

    folder = assignments.new_assignment(name, kind)
    grade = ["engine", "grade", str(folder / "assignment.toml")]
    terminal.say(f"Wrote {folder}", bold=True)
    terminal.say("  Give the students assignment.toml and handout, side by side. Keep solution.")
    terminal.say(f"  Try it:         {command_line([*grade, str(folder / 'solution')])}")
    terminal.say(f"  Mark the class: {command_line([*grade, 'submissions.zip'])} --feedback pages")
