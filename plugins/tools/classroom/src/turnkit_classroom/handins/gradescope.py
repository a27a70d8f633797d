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
    if METADATA not in entries:
        return Grouping("gradescope")
    submitters = _submitters(entries[METADATA][0])
    students = []
    for entry in dict.fromkeys([*submitters, *filter(_FOLDER.fullmatch, entries)]):
        authors = submitters.get(entry, [])
        members = entries.get(entry, [])
        student = Student(", ".join(author.name for author in authors) or entry)
        student.system, student.authors, student.entries = "gradescope", authors, [entry]
        student.id = ", ".join(author.id for author in authors if author.id)
        student.members = [member for member in members if member.is_loose] or inside(members)
        if entry not in entries:
            student.members = [Member((entry,), None, skipped="missing from the export")]
        if not authors:
            student.notes.append(f"{METADATA} doesn't say who sent {entry}.")
        students.append(student)
    return Grouping(
        "gradescope", students, [Unused(METADATA, "Gradescope's list of who sent what")]
    )


def _submitters(file: Member) -> dict[str, list[Author]]:
    """Who sent each submission. Ruby wrote the file, so its keys begin with a colon."""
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
