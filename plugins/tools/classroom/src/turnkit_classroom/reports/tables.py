"""Marks in the terminal, and in a spreadsheet."""

from collections.abc import Iterator

from turnkit import Terminal
from turnkit_classroom.results import Grades, Result

FEW = 5
"""So many players get their mistakes listed. A class gets each one's first."""
_COUNTS = ("player", "status", "positions", "legal", "decisive", "correct", "score")


def rows(grades: Grades) -> Iterator[list[object]]:
    yield [
        *_COUNTS,
        "mistakes",
        "first_problem",
        "warnings",
        "spec",
        "mark",
        "id",
        "slow",
        "exploitability",
    ]
    for r in grades.results:
        problem = r.error or "".join(map(str, r.mistakes[:1])) or r.slowness
        texts = [problem, " ".join(r.warnings), r.spec]
        yield [
            *(getattr(r, name) for name in _COUNTS),
            r.mistake_count,
            *texts,
            r.mark,
            r.id,
            r.slow,
            r.exploitability,
        ]


def remarks(result: Result, most: int) -> list[str]:
    """What there is to say of a result, with at most so many mistakes."""
    is_explained = result.error and result.mistake_count == 1
    listed = [] if is_explained or (result.error and most == 1) else result.mistakes[:most]
    lines = [*result.warnings[: 3 * most], result.error, *map(str, listed)]
    if most > 1 and result.mistake_count > most:
        lines.append(f"... and {result.mistake_count - most:,} more mistakes.")
    lines.append(result.slowness)
    if most > 1 and result.remark:
        lines.append(f"{'In the largest case: ' * (result.task == 'exercise')}{result.remark}.")
    return list(filter(None, lines))


def show(grades: Grades, terminal: Terminal) -> None:
    for result in grades.results:
        if lines := remarks(result, FEW if len(grades.results) <= FEW else 1):
            terminal.say(result.player, bold=True)
            for line in lines:
                terminal.say(f"  {line}")
    if len(grades.results) > FEW and any(r.mark != r.score for r in grades.results):
        terminal.say("Mark is the grade. Score is the share of answers that were right in time.")
    has_warnings = any(result.warnings for result in grades.results)
    best = "Exploitability" if any(r.task == "strategy" for r in grades.results) else "Best"
    header = ["Player", "Status", "Legal", best, "Score", "Mark", *["Warnings"] * has_warnings]
    terminal.table(header, (_cells(result)[: len(header)] for result in grades.results))


def _cells(r: Result) -> list[object]:
    best = f"{r.correct}/{r.decisive}" if r.decisive else "-"
    best = best if r.exploitability is None else f"{r.exploitability:.4f}"
    marks = [f"{r.score:g}%", f"{r.mark:g}", len(r.warnings) or ""]
    return [r.player, r.status, f"{r.legal}/{r.positions}", best, *marks]
