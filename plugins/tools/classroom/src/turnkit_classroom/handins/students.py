"""The records that a layout makes of a download: its students, and the files that are nobody's."""

from collections.abc import Iterable
from datetime import datetime

import attrs

from turnkit_classroom.handins.archives import Member
from turnkit_classroom.results import Author, Unused

Entries = dict[str, list[Member]]
"""Each file or folder at the top of a download, by its name, with all that lies in it."""


@attrs.define
class Student:
    """The owner of one hand-in: a student, or a group."""

    name: str
    id: str = ""
    system: str = ""
    authors: list[Author] = attrs.Factory(list)
    entries: list[str] = attrs.Factory(list)
    """The names of the student's files and folders at the top of the download."""
    section: str = ""
    """The folder that holds those entries, if the class came as several downloads."""
    members: list[Member] = attrs.Factory(list)
    """The student's files, with the names that the student gave them."""
    helpers: list[Member] = attrs.Factory(list)
    """The files beside the student's own in a flat folder, which the student's code needs."""
    borrowed: list[str] = attrs.Factory(list)
    """Other students' answers that the student's code imports. It must do without these."""
    notes: list[str] = attrs.Factory(list)
    """What was concluded about the files, to be shown with the result."""
    doubts: list[str] = attrs.Factory(list)
    """Why the student's work may lie in files that are not among the `members`."""
    has_twin_answers: bool = False
    """Do two of the answers have the very same name? Canvas would have renamed one."""
    sent: datetime | None = None
    """When the work was handed in, if the system says. Without a zone, it is the course's time."""
    due: datetime | None = None
    """The student's own deadline, with any extension, if the system says."""
    is_called_late: bool = False
    """Does the system say that the work is late, though not by how much?"""

    @property
    def top_entries(self) -> list[str]:
        """The entries of the whole download that hold the student's files."""
        return [self.section] if self.section else self.entries


@attrs.define
class Grouping:
    """A download's files, grouped by student as one layout would have it."""

    layout: str
    students: list[Student] = attrs.Factory(list)
    unused: list[Unused] = attrs.Factory(list)

    def entries(self) -> set[str]:
        """Return the entries that belong to some student."""
        return {name for student in self.students for name in student.top_entries}


def entries_of(members: Iterable[Member]) -> Entries:
    """Return the members, grouped by the entry that each lies in."""
    entries: Entries = {}
    for member in members:
        entries.setdefault(member.parts[0], []).append(member)
    return entries


def inside(members: Iterable[Member]) -> list[Member]:
    """Return what a folder holds, without the folder's own name.

    A folder that can't be read stays in the list itself, so that it is reported.
    """
    contents = []
    for member in members:
        if len(member.parts) > 1:
            contents.append(member.below(1))
        elif member.skipped:
            contents.append(member)
    return contents
