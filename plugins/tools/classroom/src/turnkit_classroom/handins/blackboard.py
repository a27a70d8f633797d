"""Blackboard's downloads: `TITLE_LOGIN_attempt_TIME_FILE`, and a text file for each attempt."""

import re

from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.students import Entries, Grouping, Student
from turnkit_classroom.results import Author

_NAME = re.compile(
    r"(?P<owner>.+?_.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?P<file>.+)|\.txt)"
)


def read(entries: Entries, wanted: Wanted) -> Grouping:
    """A title and a login may both hold underscores. The title is what all the names begin with."""
    owners: dict[str, list[re.Match[str]]] = {}
    for found in filter(None, map(_NAME.fullmatch, entries)):
        owners.setdefault(found["owner"], []).append(found)
    title_length = _title_length(list(owners))
    students = []
    for owner, files in owners.items():
        login = owner[title_length:]
        student = Student(login, login, "blackboard", [Author(login, login)])
        last_attempt = max(found["time"] for found in files)
        for found in files:
            student.entries.append(found.string)
            if found["time"] != last_attempt:
                student.notes.append(f"{found.string} is not used: it is of an earlier attempt.")
                continue
            name = (found["file"] or "attempt.txt").lstrip(".") or "file"
            student.members += [m.named(name, *m.parts[1:]) for m in entries[found.string]]
        has_ever_answered = any(wanted.may_be_in(entries[entry]) for entry in student.entries)
        if has_ever_answered and not wanted.may_be_in(student.members):
            student.doubts.append(
                "Only an earlier attempt holds an answer. If that counts, remove the later files."
            )
        students.append(student)
    return Grouping("blackboard", students)


def _title_length(owners: list[str]) -> int:
    """The length of the longest beginning that all owners share and that ends in an underscore."""
    first = owners[0] if owners else ""
    ends = [place + 1 for place, sign in enumerate(first) if sign == "_"]
    return max((end for end in ends if all(o.startswith(first[:end]) for o in owners)), default=0)
