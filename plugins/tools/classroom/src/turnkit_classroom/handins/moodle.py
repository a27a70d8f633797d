"""Moodle's downloads: a folder, or a prefix to each file, that names a student or a group.

Moodle makes these names in `mod/assign/classes/downloader.php`.
"""

import re

from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.renamed import visible_name
from turnkit_classroom.handins.students import Entries, Grouping, Student, inside
from turnkit_classroom.results import Author

_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_(?:file|onlinetext|[a-z]+)_?(?P<file>.*)"
)


def is_named_so(entry: str) -> bool:
    """Is this entry named as in Moodle's downloads?"""
    return bool(_NAME.fullmatch(entry))


def read(entries: Entries, wanted: Wanted) -> Grouping:
    """Return the students and groups whom Moodle has named among these entries.

    Groups and participants are numbered apart, so an owner is a name together with its id.
    """
    students: dict[str, Student] = {}
    for entry, members in entries.items():
        found = _NAME.fullmatch(entry)
        if not found:
            continue
        name = found["name"]
        number = found["id"] or ""  # The default group has no id.
        label = f"{name}_{number}" if number else name
        if label not in students:
            students[label] = Student(label, number, "moodle", [Author(name, number)])
        students[label].entries.append(entry)
        students[label].members += _without_prefix(members, found["file"].lstrip("."))
    return Grouping("moodle", list(students.values()))


def _without_prefix(members: list[Member], file: str) -> list[Member]:
    """Return an entry's members as the student named them. `file` follows Moodle's prefix."""
    top = members[0]
    if top.is_loose or (file and top.skipped):
        return [top.named(visible_name(file))]
    if file:  # A zip file was unpacked where it lay.
        return [member.named(file, *member.parts) for member in inside(members)]
    return inside(members)
