"""Gradescope's export: a folder for each submission, and one file that says who sent which."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from turnkit import TurnkitError
from turnkit.toolkit import read_text
from turnkit_classroom.handins.archives import MAX_MEGABYTES, Member
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.students import Entries, Grouping, Student, inside
from turnkit_classroom.results import Author, Unused

METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_[0-9]+")


class _Submission(NamedTuple):
    authors: list[Author]
    sent: datetime | None


def read(entries: Entries, wanted: Wanted) -> Grouping:
    """Return a student for each submission that the export lists, or has a folder for."""
    if METADATA not in entries:
        return Grouping("gradescope")
    submissions = _submissions(entries[METADATA][0])
    for entry in entries:
        if _FOLDER.fullmatch(entry):
            submissions.setdefault(entry, _Submission([], None))
    students = [_student(entry, each, entries) for entry, each in submissions.items()]
    metadata = Unused(METADATA, "Gradescope's list of who sent what")
    return Grouping("gradescope", students, [metadata])


def _student(entry: str, submission: _Submission, entries: Entries) -> Student:
    """Return the owner of one submission, who may be several people."""
    authors = submission.authors
    student = Student(
        name=", ".join(author.name for author in authors) or entry,
        id=", ".join(author.id for author in authors if author.id),
        system="gradescope",
        authors=authors,
        entries=[entry],
        sent=submission.sent,
    )
    if entry in entries:
        loose_files = [member for member in entries[entry] if member.is_loose]
        student.members = loose_files or inside(entries[entry])
    else:
        student.members = [Member((entry,), None, skipped="missing from the export")]
    if not authors:
        student.notes.append(f"{METADATA} doesn't say who sent {entry}.")
    return student


def _submissions(file: Member) -> dict[str, _Submission]:
    """Return who sent each submission, and when. Ruby's keys begin with a colon."""
    import yaml

    # These loaders build only text, lists and dicts, so an id keeps the zeros that begin it.
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        submissions: Any = yaml.load(file.read(MAX_MEGABYTES * 1_000_000), loader) or {}
        return {entry: _submission(fields or {}) for entry, fields in submissions.items()}
    except (yaml.YAMLError, AttributeError) as error:
        raise TurnkitError(
            f"{METADATA} is damaged, or is not Gradescope's. Export the submissions again."
        ) from error


def _submission(fields: dict[str, Any]) -> _Submission:
    authors = [
        Author(person.get(":name", ""), person.get(":sid", ""), person.get(":email", ""))
        for person in fields.get(":submitters") or []
    ]
    return _Submission(authors, _time(fields.get(":created_at")))


def _time(text: object) -> datetime | None:
    """Return a time such as `2026-10-01 10:00:00.000000000 Z`. Without a zone, YAML means UTC."""
    try:
        time = datetime.fromisoformat(re.sub(r" (?=Z|[-+])", "", str(text)))
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def add_facts_of_autograder(student: Student, folder: Path) -> None:
    """Note who sent the work in `folder`, and when, if this is Gradescope's autograder."""
    path = folder.absolute().with_name("submission_metadata.json")
    if not path.is_file():
        return
    try:
        metadata = json.loads(read_text(path, MAX_MEGABYTES))
        student.sent = _time(metadata["created_at"])
        users = metadata.get("users", [])
        for user in users:
            name, number, email = (str(user.get(key) or "") for key in ("name", "sid", "email"))
            student.authors.append(Author(name, number, email))
        # A student who has an extension has an `assignment` of their own.
        holders = [user for user in users if user.get("assignment")]
        deadlines = [_time(each["assignment"]["due_date"]) for each in holders or [metadata]]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise TurnkitError(f"{path} is damaged, or is not Gradescope's. Remove it.") from error
    student.due = max(filter(None, deadlines), default=None)
