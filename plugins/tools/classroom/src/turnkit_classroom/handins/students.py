"""What a layout makes of a download: its students, and the files that are nobody's."""

from collections.abc import Iterable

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
    """The names of their files and folders at the top of the download."""
    section: str = ""
    """The folder that holds those entries, if the class came as several downloads."""
    members: list[Member] = attrs.Factory(list)
    """Their files, with the names that the student gave them."""
    helpers: list[Member] = attrs.Factory(list)
    """The files beside theirs in a flat folder, which they may need."""
    borrowed: list[str] = attrs.Factory(list)
    """The answers beside theirs that they import. They must do without these."""
    notes: list[str] = attrs.Factory(list)
    """What was concluded about their files, to be shown with their result."""
    doubts: list[str] = attrs.Factory(list)
    """Why their work may lie in files that are not among their `members`."""
    has_twin_answers: bool = False
    """Do two of their answers have the very same name? Canvas would have renamed one."""

    @property
    def top_entries(self) -> list[str]:
        """The entries of the whole download that hold their files."""
        return [self.section] if self.section else self.entries


@attrs.define
class Grouping:
    """One way to read a download."""

    layout: str
    students: list[Student] = attrs.Factory(list)
    unused: list[Unused] = attrs.Factory(list)

    def entries(self) -> set[str]:
        return {name for student in self.students for name in student.top_entries}


def entries_of(members: Iterable[Member]) -> Entries:
    entries: Entries = {}
    for member in members:
        entries.setdefault(member.parts[0], []).append(member)
    return entries


def inside(members: Iterable[Member]) -> list[Member]:
    """What a folder holds, without the folder's own name. One that can't be read stays itself."""
    return [
        member.below(1) if len(member.parts) > 1 else member
        for member in members
        if len(member.parts) > 1 or member.skipped
    ]
