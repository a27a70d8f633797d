"""Gradescope's export: a folder for each submission, and one file that says who sent which."""

import re
from typing import Any

from turnkit import TurnkitError
from turnkit_classroom.handins.archives import MAX_MEGABYTES, Member
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.students import Entries, Grouping, Student, inside
from turnkit_classroom.results import Author, Unused

METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_[0-9]+")


def read(entries: Entries, wanted: Wanted) -> Grouping:
    """Return a student for each submission that the export lists, or has a folder for."""
    if METADATA not in entries:
        return Grouping("gradescope")
    submitters = _submitters(entries[METADATA][0])
    for entry in entries:
        if _FOLDER.fullmatch(entry):
            submitters.setdefault(entry, [])
    students = [_student(entry, authors, entries) for entry, authors in submitters.items()]
    metadata = Unused(METADATA, "Gradescope's list of who sent what")
    return Grouping("gradescope", students, [metadata])


def _student(entry: str, authors: list[Author], entries: Entries) -> Student:
    """Return the owner of one submission, who may be several people."""
    student = Student(
        name=", ".join(author.name for author in authors) or entry,
        id=", ".join(author.id for author in authors if author.id),
        system="gradescope",
        authors=authors,
        entries=[entry],
    )
    if entry in entries:
        loose_files = [member for member in entries[entry] if member.is_loose]
        student.members = loose_files or inside(entries[entry])
    else:
        student.members = [Member((entry,), None, skipped="missing from the export")]
    if not authors:
        student.notes.append(f"{METADATA} doesn't say who sent {entry}.")
    return student


def _submitters(file: Member) -> dict[str, list[Author]]:
    """Return who sent each submission. Ruby wrote the file, so its keys begin with a colon."""
    import yaml

    # These loaders build only text, lists and dicts, so an id keeps the zeros that begin it.
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        submissions: Any = yaml.load(file.read(MAX_MEGABYTES * 1_000_000), loader) or {}
        return {
            entry: [
                Author(person.get(":name", ""), person.get(":sid", ""), person.get(":email", ""))
                for person in (submission or {}).get(":submitters") or []
            ]
            for entry, submission in submissions.items()
        }
    except (yaml.YAMLError, AttributeError) as error:
        raise TurnkitError(
            f"{METADATA} is damaged, or is not Gradescope's. Export the submissions again."
        ) from error
