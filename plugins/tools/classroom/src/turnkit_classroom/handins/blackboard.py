"""Blackboard's downloads: `TITLE_LOGIN_attempt_TIME_FILE`, and a text file for each attempt."""

import contextlib
import os
import re
from datetime import datetime

from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.renamed import visible_name
from turnkit_classroom.handins.students import Entries, Grouping, Student
from turnkit_classroom.results import Author

_NAME = re.compile(
    r"(?P<owner>.+?_.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?P<file>.+)|\.txt)"
)


def read(entries: Entries, wanted: Wanted) -> Grouping:
    """Return the students whom Blackboard has named among these entries."""
    files_by_owner: dict[str, list[re.Match[str]]] = {}
    for entry in entries:
        if found := _NAME.fullmatch(entry):
            files_by_owner.setdefault(found["owner"], []).append(found)
    title_length = _title_length(list(files_by_owner))
    students = [
        _student(owner[title_length:], files, entries, wanted)
        for owner, files in files_by_owner.items()
    ]
    return Grouping("blackboard", students)


def _student(login: str, files: list[re.Match[str]], entries: Entries, wanted: Wanted) -> Student:
    """Return the student with this login. Only the files of their last attempt count."""
    student = Student(login, login, "blackboard", [Author(login, login)])
    last_attempt = max(file["time"] for file in files)
    with contextlib.suppress(ValueError):
        student.sent = datetime.strptime(last_attempt, "%Y-%m-%d-%H-%M-%S")
    for file in files:
        entry = file.string
        student.entries.append(entry)
        if file["time"] != last_attempt:
            student.notes.append(f"{entry} is not used: it is of an earlier attempt.")
            continue
        name = visible_name(file["file"] or "attempt.txt")
        student.members += [member.named(name, *member.parts[1:]) for member in entries[entry]]
    has_ever_answered = any(wanted.may_be_in(entries[entry]) for entry in student.entries)
    if has_ever_answered and not wanted.may_be_in(student.members):
        student.doubts.append(
            "Only an earlier attempt holds an answer. If that counts, remove the later files."
        )
    return student


def _title_length(owners: list[str]) -> int:
    """Return the length of the assignment's title, with its underscore, in `TITLE_LOGIN`.

    A title and a login may both hold underscores. The title is what all the owners begin with.
    """
    shared_beginning = os.path.commonprefix(owners)  # noqa: RUF071 (these are no paths)
    return shared_beginning.rfind("_") + 1
