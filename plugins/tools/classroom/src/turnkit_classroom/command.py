"""`engine grade`."""

import math
import reprlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import attrs
import typer

from turnkit import Game, Plugins, Terminal

if TYPE_CHECKING:
    from turnkit_classroom.grading import Grades, Mistake, Result

COLUMNS = ("player", "status", "positions", "legal", "decisive", "correct")


def grade(
    game: Game[Any, Any],
    players: Annotated[
        list[str],
        typer.Argument(metavar="PLAYER...", help="Players, or patterns: 'handins/*/*.py:best'."),
    ],
    plugins: Plugins,
    terminal: Terminal,
    legal_only: Annotated[
        bool, typer.Option("--legal-only", help="Any legal move will do.")
    ] = False,
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="For one move.")] = 2.0,
    max_memory: Annotated[int, typer.Option(min=64, metavar="MB", help="For one player.")] = 1024,
    sample: Annotated[
        int, typer.Option(min=1, max=100_000, metavar="N", help="Ask at most this many positions.")
    ] = 5000,
    seed: Annotated[int, typer.Option(metavar="N", help="For the sample and the players.")] = 0,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a row per player.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> int:
    """Mark players: how often does each find a legal move, and a best one?"""
    from turnkit_classroom import grading

    terminal.writable(csv, ".csv")
    with terminal.progress("graded") as advance:
        grades = grading.grade(
            game,
            players,
            plugins=plugins,
            legal_only=legal_only,
            time_limit=time_limit,
            megabytes=max_memory,
            sample=sample,
            seed=seed,
            progress=advance,
        )
    if grades.sampled:
        terminal.say(
            f"There are too many positions to ask them all: this is a sample (seed {seed})."
        )
    if json:
        terminal.json(attrs.asdict(grades))
    else:
        _show(grades, terminal)
    for result in grades.results:
        terminal.debug(next(filter(None, (m.traceback for m in result.mistakes)), ""))
    if csv:
        header = [*COLUMNS, "score", "mistakes", "first_problem", "warnings", "spec"]
        terminal.csv(csv, [header, *(_row(result) for result in grades.results)])
        terminal.say(f"Wrote {csv}")
    return 0 if all(result.status == "ok" for result in grades.results) else 1


def _score(result: "Result") -> float:
    """The percentage of positions without a mistake. Only a faultless player gets 100."""
    return math.floor(1000 * result.passed / max(result.positions, 1)) / 10


def _row(result: "Result") -> list[object]:
    problem = result.error or "".join(map(_worded, result.mistakes[:1]))
    counts = [getattr(result, column) for column in COLUMNS]
    texts = [problem, " ".join(result.warnings), result.spec]
    return [*counts, _score(result), result.mistake_count, *texts]


def _worded(mistake: "Mistake") -> str:
    def text(value: Any) -> str:
        return value if isinstance(value, str) else reprlib.repr(value)

    best = " or ".join(mistake.best[:8]) if isinstance(mistake.best, tuple) else text(mistake.best)
    played = "" if mistake.played is None else f"answered {text(mistake.played)}; "
    reason = mistake.reason.removesuffix(".")
    alone = isinstance(mistake.position, tuple) and len(mistake.position) == 1
    place = text(mistake.position[0] if alone else mistake.position)
    return f"At {place}: {played}{reason}." + (f" Best: {best}." if best else "")


def _show(grades: "Grades", terminal: Terminal) -> None:
    few = len(grades.results) <= 5
    for result in grades.results:
        lines = [
            *result.warnings[: None if few else 0 if result.status == "ok" else 1],
            *filter(None, [result.error]),
        ]
        lines += map(_worded, result.mistakes[: 5 if few else 0 if result.error else 1])
        if few and result.mistake_count > 5:
            lines.append(f"... and {result.mistake_count - 5:,} more mistakes.")
        if few and result.remark:
            lines.append(f"In the largest case: {result.remark}.")
        if lines:
            terminal.say(result.player, bold=True)
            for line in lines:
                terminal.say(f"  {line}")
    terminal.table(
        ["Player", "Status", "Legal", "Best", "Score"],
        (
            [
                r.player,
                r.status,
                f"{r.legal}/{r.positions}",
                f"{r.correct}/{r.decisive}" if r.decisive else "-",
                f"{_score(r):g}%",
            ]
            for r in grades.results
        ),
    )
