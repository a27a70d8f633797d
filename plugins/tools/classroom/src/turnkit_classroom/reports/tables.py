"""Shows the marks in the terminal: how downloads were read, each player's mistakes, the table."""

from collections.abc import Iterable

from turnkit import Terminal
from turnkit_classroom.reports import columns
from turnkit_classroom.results import LAYOUTS, NOT_MATCHED, Download, Grades, Result
from turnkit_classroom.wording import counted

FEW = 5
"""Up to so many players get so many mistakes listed. A larger class gets each player's first."""
_WARNINGS_PER_MISTAKE = 3
"""How many warnings are shown for each mistake that there is room for."""


def show_downloads(downloads: Iterable[Download], terminal: Terminal) -> None:
    """Say how each download was read, and which of its files are nobody's."""
    for download in downloads:
        layout = f"{LAYOUTS[download.layout]} (--layout {download.layout})"
        terminal.say(f"{download.path}: {counted(download.students, 'student')}, read as {layout}.")
        files_by_reason: dict[str, list[str]] = {}
        for unused in download.unused:
            files_by_reason.setdefault(unused.reason, []).append(unused.file)
        for reason, files in files_by_reason.items():
            if reason == NOT_MATCHED and len(files) > FEW:
                files = [*files[:FEW], f"and {len(files) - FEW:,} more"]
            terminal.say(f"  Not marked ({reason}): {', '.join(files)}")
        if answers := [unused.file for unused in download.unused if unused.is_answer]:
            terminal.warn(
                f"The function is also defined in {', '.join(answers)}, which got no mark. "
                "If that is a student's work, copy it out and mark it by itself."
            )


def remarks(result: Result, most_mistakes: int) -> list[str]:
    """Return the lines that there are to say of a result, with at most so many mistakes."""
    lines = result.warnings[: _WARNINGS_PER_MISTAKE * most_mistakes]
    for part in result.parts:
        if of_part := remarks(part.result, most_mistakes):
            lines.append(f"Part {part.name}:")
            lines += [f"  {line}" for line in of_part]
    lines += _remarks_on_answers(result, most_mistakes)
    lines += result.adjustments
    if result.comment:
        lines.append(f"The teacher's comment: {result.comment}")
    return lines


def _remarks_on_answers(result: Result, most_mistakes: int) -> list[str]:
    if result.parts:
        return []
    is_brief = most_mistakes == 1
    lines = []
    if result.error:
        lines.append(result.error)
    error_says_enough = bool(result.error) and (is_brief or result.mistake_count == 1)
    if result.task in ("algorithm", "evaluation"):  # One such case takes long to read.
        shows_a_case = any(each.place in result.error for each in result.mistakes)
        error_says_enough = error_says_enough or shows_a_case
        most_mistakes = 1
    if not error_says_enough:
        lines += [str(mistake) for mistake in result.mistakes[:most_mistakes]]
    if not (is_brief or error_says_enough) and result.mistake_count > most_mistakes:
        lines.append(f"... and {result.mistake_count - most_mistakes:,} more mistakes.")
    if result.slowness:
        lines.append(result.slowness)
    if not is_brief:
        lines += map(str, result.opponents)
    if not is_brief and result.explanation and (result.mark < 100 or result.opponents):
        lines.append(result.explanation)
    if not is_brief and result.remark:
        opening = "In the largest case: " if result.task == "exercise" else ""
        lines.append(f"{opening}{result.remark}.")
    return lines


def show(grades: Grades, terminal: Terminal) -> None:
    """Show what there is to say of each player, and then the table of marks."""
    results = grades.results
    is_class = len(results) > FEW
    for result in results:
        lines = remarks(result, 1 if is_class else FEW)
        lines += [f"Flag ({flag.kind}): {flag.message}" for flag in result.flags]
        if lines:
            terminal.say(result.player, bold=True)
            for line in lines:
                terminal.say(f"  {line}")
    header, rows = columns.table(results)
    if is_class and "Score" in header and any(result.mark != result.score for result in results):
        terminal.say("Mark is the grade. Score is the share of answers that were right in time.")

    if any(result.warnings for result in results):
        header.append("Warnings")
        for row, result in zip(rows, results, strict=True):
            row.append(len(result.warnings) or "")
    if any(result.flags for result in results):
        header.append("Flags")
        for row, result in zip(rows, results, strict=True):
            row.append(", ".join(dict.fromkeys(flag.kind for flag in result.flags)))
    terminal.table(header, rows)
