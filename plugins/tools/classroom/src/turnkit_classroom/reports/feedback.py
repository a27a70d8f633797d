"""A page for each student, made from that student's result alone."""

import html
import os
import re
from pathlib import Path

import jinja2

from turnkit import TurnkitError
from turnkit.toolkit import printable, write_whole
from turnkit_classroom.reports.commands import Commands
from turnkit_classroom.reports.jobs import Job, beginning, refusal
from turnkit_classroom.results import Grades, Mistake, brief

SHOWN = 5
_HEAD = re.compile(r'name="job" content="(.*)">\s*<title>Feedback for (.*)</title>')
_RESERVED = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")  # on Windows


def _make(folder: str | os.PathLike[str]) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise TurnkitError(
            f"Can't make the folder {folder}: {error.strerror}. Choose another name."
        ) from error


def check(players: list[str], job: Job, folder: Path) -> None:
    """Refuse to replace any file but an earlier page of this job, for one of these students."""
    taken: set[str] = set()
    names = set(map(printable, players))
    for player in players:
        path = folder / _file_name(player, taken)
        if page := beginning(path, 10_000):
            found = _HEAD.search(page)
            if not found:
                raise refusal("--feedback", path, "which is no page of this job")
            earlier, student = map(html.unescape, found.groups())
            if not job.continues(earlier) or student not in names:
                raise refusal("--feedback", path, f"which is {student}'s page for {earlier}")


def write(grades: Grades, commands: Commands, job: Job, folder: str | os.PathLike[str]) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("turnkit_classroom", "reports"),
        autoescape=True,
        trim_blocks=True,
        finalize=lambda value: printable(value, lines=True) if type(value) is str else value,
    )
    template, taken = environment.get_template("feedback.html"), set[str]()
    _make(folder)
    for result in grades.results:
        shown = _simplest(result.mistakes)
        page = template.render(
            result=result, commands=commands, job=job.name_for(result), shown=shown, brief=brief
        )
        write_whole(Path(folder, _file_name(result.player, taken)), page)


def _simplest(mistakes: list[Mistake]) -> list[Mistake]:
    """Each kind has its simplest shown, before any kind has a second."""
    kinds = {(m.cost, m.traceback, bool(m.played)): i for i, m in reversed([*enumerate(mistakes)])}
    order = sorted(range(len(mistakes)), key=lambda index: index not in kinds.values())
    return [mistakes[index] for index in sorted(order[:SHOWN])]


def _file_name(player: str, taken: set[str]) -> str:
    """One that every system allows, and that no other student has, in any case of letters."""
    stem = re.sub(r"[^\w ,-]+", "_", player)[-60:].strip(" -") or "_"
    name, number = stem + "_" * bool(_RESERVED.fullmatch(stem)), 1
    while name.casefold() in taken:
        name = f"{stem}-{(number := number + 1)}"
    taken.add(name.casefold())
    return f"{name}.html"
