"""A page for each student, made from that student's result alone."""

import html
import os
import re
from pathlib import Path

import attrs
import jinja2

from turnkit import TurnkitError
from turnkit.toolkit import printable, write_whole
from turnkit_classroom.reports.commands import Commands
from turnkit_classroom.reports.jobs import Job, beginning, checksum, refusal
from turnkit_classroom.results import Grades, Mistake, Result, brief

SHOWN = 5
_HEAD = re.compile(
    r'name="owner" content="(.*)">\s*<meta name="job" content="(.*)">\s*'
    r"<title>Feedback for (.*)</title>"
)
_RESERVED = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")  # on Windows


def _make(folder: str | os.PathLike[str]) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise TurnkitError(
            f"Can't make the folder {folder}: {error.strerror}. Choose another name."
        ) from error


@attrs.frozen
class _Page:
    """What a page of an earlier run says of itself."""

    owner: str
    job: str
    student: str
    is_edited: bool

    @classmethod
    def read(cls, path: Path) -> "_Page | None":
        text = beginning(path, 10_000_000)
        found = _HEAD.search(text[:10_000])
        if not found:
            return None
        owner, job, student = map(html.unescape, found.groups())
        return cls(owner, job, student, text != _with_checksum(text.rpartition("\n<!-- ")[0]))


def _with_checksum(page: str) -> str:
    return f"{page}\n<!-- {checksum(page)} -->\n"


def _owner(result: Result) -> str:
    """What tells a student from a namesake. Empty if the download gives only names."""
    identifiers = [f"{a.id} {a.email}" for a in result.authors if a.id or a.email]
    return checksum(repr([result.system, identifiers])) if identifiers else ""


def check(players: list[str], job: Job, folder: Path) -> None:
    """Refuse to replace any file but an unedited page of this job, for one of these students."""
    taken: set[str] = set()
    names = set(map(printable, players))
    for player in players:
        path = folder / _file_name(player, taken)
        if beginning(path, 1):
            page = _Page.read(path)
            if not page:
                raise refusal("--feedback", path, "which is no page of this job")
            if not job.continues(page.job) or not (page.owner or page.student in names):
                raise refusal("--feedback", path, f"which is {page.student}'s page for {page.job}")
            if page.is_edited:
                raise refusal("--feedback", path, "which has been edited")


def _file_names(results: tuple[Result, ...], job: Job, pages: dict[str, _Page | None]) -> list[str]:
    """A file for each result: the student's earlier page if there is one, and never another's."""
    ours = {name: p for name, p in pages.items() if p and job.continues(p.job) and not p.is_edited}
    by_owner = {page.owner: name for name, page in ours.items() if page.owner}
    kept = [name for name in pages if name not in ours or ours[name].owner]
    taken = {name.casefold().removesuffix(".html") for name in kept}
    return [by_owner.pop(_owner(r), "") or _file_name(r.player, taken) for r in results]


def write(grades: Grades, commands: Commands, job: Job, folder: Path) -> list[str]:
    """Write the pages. Returns the names of the earlier pages that stay as they were."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("turnkit_classroom", "reports"),
        autoescape=True,
        trim_blocks=True,
        finalize=lambda value: printable(value, lines=True) if type(value) is str else value,
    )
    template = environment.get_template("feedback.html")
    _make(folder)
    pages = {path.name: _Page.read(path) for path in folder.glob("*.html") if beginning(path, 1)}
    names = _file_names(grades.results, job, pages)
    for result, name in zip(grades.results, names, strict=True):
        text = template.render(
            result=result,
            commands=commands,
            job=job.name_for(result),
            owner=_owner(result),
            shown=_simplest(result.mistakes),
            brief=brief,
        )
        write_whole(folder / name, _with_checksum(text))
    return sorted(name for name in pages.keys() - names if pages[name])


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
