"""Marks in the terminal, and in a spreadsheet."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from turnkit import Terminal
from turnkit.toolkit import printable
from turnkit_classroom.gradebooks.columns import number_in
from turnkit_classroom.gradebooks.sheets import Sheet
from turnkit_classroom.reports.jobs import Job, beginning, checksum, refusal
from turnkit_classroom.results import LAYOUTS, NOT_MATCHED, Download, Grades, Result

FEW = 5
"""So many players get their mistakes listed. A class gets each one's first."""
_COUNTS = ("player", "status", "positions", "legal", "decisive", "correct", "score")
_MORE = ("mistakes", "first_problem", "warnings", "spec", "mark", "id", "slow", "exploitability")
_HEADER = [*_COUNTS, *_MORE, "job", "source", "checksum"]


def rows(grades: Grades, job: Job) -> Iterator[list[object]]:
    yield list(_HEADER)
    for result in grades.results:
        problem = result.error or "".join(map(str, result.mistakes[:1])) or result.slowness
        cells = [
            *(getattr(result, name) for name in _COUNTS),
            result.mistake_count,
            problem,
            " ".join(result.warnings),
            result.spec,
            result.mark if result.opened else "",
            result.id,
            result.slow,
            result.exploitability,
            job.name_for(result),
            job.source,
        ]
        yield [*cells, _checksum(cells)]


def _checksum(cells: Iterable[object]) -> str:
    """A row's checksum, which stays the same if a spreadsheet only saves the row again."""
    texts = ["" if cell is None else str(cell) for cell in cells]
    values = [number_in(text.lstrip("'")) if len(text) < 100 else None for text in texts]
    return checksum(
        repr(
            [
                "".join(_as_cell(text).split()) if value is None else f"{value:.6g}"
                for text, value in zip(texts, values, strict=True)
            ]
        )
    )


def check(players: list[str], job: Job, path: Path) -> None:
    """Refuse to replace any file but this job's own earlier table."""
    if not beginning(path, 100).strip():
        return
    header, *lines = Sheet(path).rows
    if header != _HEADER:
        raise refusal("--csv", path, "which is no table of this job")
    earlier = [dict(zip(header, map(_as_cell, line), strict=False)) for line in lines if any(line)]
    names = set(map(_as_cell, players))
    has_common_player = any(row["player"] in names for row in earlier)
    for line in filter(any, lines):
        if line[-1] != _checksum(line[:-1]):
            raise refusal("--csv", path, f"in which the row of {line[0]} has been edited")
    for row in earlier:
        if not job.continues(row.get("job", "")):
            raise refusal("--csv", path, f"which holds marks for {row.get('job', 'another job')}")
        # A student may have left the class, if the rest of the download is the same.
        has_left = has_common_player and row.get("source") == _as_cell(job.source)
        if row["player"] not in names and not has_left:
            raise refusal("--csv", path, f"and lose the mark of {row['player']}")


def _as_cell(text: str) -> str:
    """Some text as it reads after the way through a spreadsheet."""
    return " ".join(printable(text).split()).lstrip("'= ")


def show_downloads(downloads: Iterable[Download], terminal: Terminal) -> None:
    """Say how each download was read, and which of its files are nobody's."""
    for download in downloads:
        count = f"{download.students:,} student{'' if download.students == 1 else 's'}"
        layout = f"{LAYOUTS[download.layout]} (--layout {download.layout})"
        terminal.say(f"{download.path}: {count}, read as {layout}.")
        by_reason: dict[str, list[str]] = {}
        for unused in download.unused:
            by_reason.setdefault(unused.reason, []).append(unused.file)
        for reason, files in by_reason.items():
            if reason == NOT_MATCHED and len(files) > FEW:
                files[FEW:] = [f"and {len(files) - FEW:,} more"]
            terminal.say(f"  Not marked ({reason}): {', '.join(files)}")
        if answers := [unused.file for unused in download.unused if unused.is_answer]:
            terminal.warn(
                f"The function is also defined in {', '.join(answers)}, which got no mark. "
                "If that is a student's work, copy it out and mark it by itself."
            )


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
    marks = [f"{r.score:g}%", f"{r.mark:g}" if r.opened else "-", len(r.warnings) or ""]
    return [r.player, r.status, f"{r.legal}/{r.positions}", best, *marks]
