"""The pages of `--feedback`: one for each student, made from that student's result alone."""

import html
import os
import re
from pathlib import Path

import attrs
import jinja2

from turnkit import TurnkitError
from turnkit.toolkit import printable, write_whole
from turnkit_classroom.checksums import short_checksum
from turnkit_classroom.reports.commands import Commands
from turnkit_classroom.reports.jobs import Job, existing_text, refusal
from turnkit_classroom.results import Grades, Mistake, Result
from turnkit_classroom.wording import brief

MISTAKES_SHOWN = 5
_MAX_STEM_LENGTH = 60
_HEAD_LENGTH = 10_000
_HEAD = re.compile(
    r'name="owner" content="(.*)">\s*<meta name="job" content="(.*)">\s*'
    r"<title>Feedback for (.*)</title>"
)
"""The lines of `feedback.html` in which a page says whose it is."""
_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")


@attrs.frozen
class _Page:
    """What a page of an earlier run says of itself."""

    owner: str
    job: str
    student: str
    is_edited: bool

    @classmethod
    def parse(cls, text: str) -> "_Page | None":
        """Return the page with this text, or None if the text is no feedback page."""
        head = _HEAD.search(text[:_HEAD_LENGTH])
        if not head:
            return None
        owner, job, student = map(html.unescape, head.groups())
        without_checksum = text.rpartition("\n<!-- ")[0]
        return cls(owner, job, student, is_edited=text != _with_checksum(without_checksum))


def check(players: list[str], job: Job, folder: Path) -> None:
    """Refuse to replace any file but an unedited page of this job, for one of these students."""
    taken: set[str] = set()
    names = {printable(player) for player in players}
    for player in players:
        path = folder / _new_file_name(player, taken)
        text = existing_text(path)
        if not text:
            continue
        page = _Page.parse(text)
        if not page:
            raise refusal("--feedback", path, "which is no page of this job")
        # A page that has an owner is safe from a namesake, who gets another file.
        if not job.continues(page.job) or not (page.owner or page.student in names):
            raise refusal("--feedback", path, f"which is {page.student}'s page for {page.job}")
        if page.is_edited:
            raise refusal("--feedback", path, "which has been edited")


def write(grades: Grades, commands: Commands, job: Job, folder: Path) -> list[str]:
    """Write the pages, and return the names of the earlier pages that stay as they were."""
    template = _template()
    _make_folder(folder)
    existing: dict[str, _Page | None] = {}
    for path in folder.glob("*.html"):
        if text := existing_text(path):
            existing[path.name] = _Page.parse(text)
    names = _file_names(grades.results, job, existing)
    for result, name in zip(grades.results, names, strict=True):
        text = template.render(
            result=result,
            commands=commands,
            job=job.name_for(result),
            owner=_owner(result),
            mistakes_to_show=_mistakes_to_show,
            brief=brief,
        )
        write_whole(folder / name, _with_checksum(text))
    return sorted(name for name, page in existing.items() if page and name not in names)


def _template() -> jinja2.Template:
    """Return the page's template, which escapes HTML and control characters in every value."""

    def made_printable(value: object) -> object:
        return printable(value, lines=True) if type(value) is str else value

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("turnkit_classroom", "reports"),
        autoescape=True,
        trim_blocks=True,
        finalize=made_printable,
    )
    return environment.get_template("feedback.html")


def _make_folder(folder: Path) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise TurnkitError(
            f"Can't make the folder {folder}: {error.strerror}. Choose another name."
        ) from error


def _with_checksum(page: str) -> str:
    """Return a page with its checksum in a comment at the end."""
    return f"{page}\n<!-- {short_checksum(page)} -->\n"


def _owner(result: Result) -> str:
    """Return a text that tells a student from a namesake. Empty if the download has only names."""
    identifiers = [f"{each.id} {each.email}" for each in result.authors if each.id or each.email]
    if not identifiers:
        return ""
    return short_checksum(repr([result.system, identifiers]))


def _mistakes_to_show(mistakes: list[Mistake]) -> list[Mistake]:
    """Return a few of the simplest mistakes. Each kind is shown once before any is shown twice."""
    kinds_seen = set()
    first_of_a_kind = []
    repeats = []
    for index, mistake in enumerate(mistakes):
        kind = (mistake.cost, mistake.traceback, bool(mistake.played))
        if kind in kinds_seen:
            repeats.append(index)
        else:
            kinds_seen.add(kind)
            first_of_a_kind.append(index)
    chosen = (first_of_a_kind + repeats)[:MISTAKES_SHOWN]
    return [mistakes[index] for index in sorted(chosen)]


def _file_names(
    results: tuple[Result, ...], job: Job, existing: dict[str, _Page | None]
) -> list[str]:
    """Return a file for each result: the student's earlier page if any, and never another's."""
    earlier_page_of: dict[str, str] = {}
    taken: set[str] = set()
    for name, page in existing.items():
        if page and job.continues(page.job) and not page.is_edited:
            if not page.owner:
                continue  # It goes to the student who has its name.
            earlier_page_of[page.owner] = name
        taken.add(name.casefold().removesuffix(".html"))
    names = []
    for result in results:
        earlier = earlier_page_of.pop(_owner(result), "")
        names.append(earlier or _new_file_name(result.player, taken))
    return names


def _new_file_name(player: str, taken: set[str]) -> str:
    """Return a file name that every system allows, and add its stem to those that are `taken`.

    Stems are compared without case, as Windows and macOS compare them.
    """
    stem = re.sub(r"[^\w ,-]+", "_", player)[-_MAX_STEM_LENGTH:].strip(" -") or "_"
    name = f"{stem}_" if _RESERVED_ON_WINDOWS.fullmatch(stem) else stem
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name.casefold())
    return f"{name}.html"
