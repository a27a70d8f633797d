"""Moodle's downloads: a folder, or a prefix to each file, that names a student or a group.

Moodle makes these names in `mod/assign/classes/downloader.php`.
"""

import re

from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.students import Entries, Grouping, Student, inside
from turnkit_classroom.results import Author

_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_(?:file|onlinetext|[a-z]+)_?(?P<file>.*)"
)


def is_named_so(entry: str) -> bool:
    return bool(_NAME.fullmatch(entry))


def read(entries: Entries, wanted: Wanted) -> Grouping:
    """Groups and participants are numbered apart, so an owner is a name together with its id."""
    students: dict[str, Student] = {}
    for entry, members in entries.items():
        if not (found := _NAME.fullmatch(entry)):
            continue
        name, number = found["name"], found["id"] or ""  # The default group has no id.
        label = f"{name}_{number}" if number else name
        new = Student(label, number, "moodle", [Author(name, number)])
        student = students.setdefault(label, new)
        student.entries.append(entry)
        file = found["file"].lstrip(".")
        if members[0].is_loose or (file and members[0].skipped):
            student.members.append(members[0].named(file or "file"))
        elif file:  # A zip file was unpacked where it lay.
            student.members += [member.named(file, *member.parts) for member in inside(members)]
        else:
            student.members += inside(members)
    return Grouping("moodle", list(students.values()))
