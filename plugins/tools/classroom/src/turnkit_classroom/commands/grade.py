"""The command `engine grade`: its flags, and what it prints. `grading.grade` does the work."""

from typing import Annotated, Any

import typer

from turnkit import AnyGame, Plugins, Terminal, TurnkitError
from turnkit.toolkit import command_for
from turnkit_classroom.commands import common


@command_for("teachers")
def grade(
    game: AnyGame,
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER...",
            help="What to mark: a function such as bot.py:best, or a class's download such as "
            "class.zip:best.",
        ),
    ],
    plugins: Plugins,
    terminal: Terminal,
    legal_only: Annotated[
        bool, typer.Option("--legal-only", help="Accept any legal move, and not only a best one.")
    ] = False,
    algorithm: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Also check that the function uses this method: minimax, alphabeta, expectimax, "
            "bfs, ucs or astar.",
        ),
    ] = "",
    depth: Annotated[
        int | None, typer.Option(metavar="N", help="How many moves the search should look ahead.")
    ] = None,
    any_game: Annotated[
        bool, typer.Option("--any-game", help="Require that the search works on other games too.")
    ] = False,
    full_score: Annotated[
        float | None,
        typer.Option(
            metavar="PERCENT",
            help="The share of its matches that an evaluation function must win to earn 100.",
        ),
    ] = None,
    layout: common.Layout = "",
    ignore: common.Ignore = None,
    form: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="How to call the function, if that isn't recognised, such as aima or heuristic.",
        ),
    ] = "",
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long one answer may take.")
    ] = 2.0,
    max_memory: Annotated[
        int, typer.Option(min=64, metavar="MB", help="How many megabytes one player may use.")
    ] = 1024,
    sample: Annotated[
        int,
        typer.Option(
            min=1, max=100_000, metavar="N", help="Ask about at most this many positions."
        ),
    ] = 5000,
    seed: Annotated[
        int,
        typer.Option(metavar="N", help="Give another number to ask about other random positions."),
    ] = 0,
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
    """Mark a bot or a class's hand-ins, and show the mistakes.

    It asks about many positions, and compares each answer with the best one. For an assignment of
    several parts, see: engine grade assignment.toml --help

    Example: engine grade nim bot.py:best
    """
    from turnkit_classroom import grading
    from turnkit_classroom.marking.question_set import Settings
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
        overrides=overrides,
    )

    settings: dict[str, Any] = {
        "legal_only": legal_only,
        "time_limit": time_limit,
        "sample": sample,
        "seed": seed,
        "form": form,
        "algorithm": algorithm,
        "depth": depth,
        "any_game": any_game,
        "full_score": full_score,
    }
    journal = common.journal_for(plugins.name_of(game), players, terminal)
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
            on_found=outputs.check,
            overrides=overrides,
            journal=journal,
            **settings,
        )
    commands = Commands.of(game, plugins, Settings(**settings))
    return common.finish(grades, outputs, commands, journal, json=json)
