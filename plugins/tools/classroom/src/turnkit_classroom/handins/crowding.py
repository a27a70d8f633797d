"""Notices when a layout would take several people for one student, as with a folder `late`."""

import collections

import attrs

from turnkit_classroom.handins import archives
from turnkit_classroom.handins.choosing import Wanted, is_test
from turnkit_classroom.handins.renamed import unversioned_stem
from turnkit_classroom.handins.students import Student

MAX_SECTIONS = 20
"""More zip files than this are students' own, and no sections, so they are not looked into here."""


@attrs.frozen
class Crowd:
    """A supposed student who looks like several people."""

    name: str
    answer_names: set[str]


def crowds(students: list[Student], wanted: Wanted) -> list[Crowd]:
    """Return the students who look like several people.

    Such a student has several answers under names that nobody else uses, as `ada` and `bob`.
    A few students may have kept an old attempt, but hardly most of a class. Where no system has
    named the students, one folder is enough if all its answers have such names, as in `late`.
    """
    may_be_sections = len(students) <= MAX_SECTIONS
    all_names = [_answer_names(student, wanted, may_be_sections) for student in students]
    uses = collections.Counter(name for names in all_names for name in names)
    unique_names = {name for name, count in uses.items() if count == 1}
    suspects = []
    for student, names in zip(students, all_names, strict=True):
        if student.has_twin_answers or len(names & unique_names) > 1:
            suspects.append(Crowd(student.name, names))
    if 2 * len(suspects) > len(students):
        return suspects
    if any(student.system for student in students):
        return []
    return [crowd for crowd in suspects if crowd.answer_names <= unique_names]


def _answer_names(student: Student, wanted: Wanted, may_be_section: bool) -> set[str]:
    """Return the names of the files or folders at which a student's answers' paths first differ."""
    members = student.members
    if may_be_section and not student.system:
        members = archives.with_zip_contents(members)
    paths = []
    for member in members:
        is_answer = member.open and wanted.fits(member) and wanted.is_answer(member)
        if is_answer and not (is_test(member) or wanted.is_stub(member)):
            paths.append(member.parts)
    while _are_in_one_folder(paths):
        paths = [parts[1:] for parts in paths]
    return {unversioned_stem(parts[0]) for parts in paths}


def _are_in_one_folder(paths: list[tuple[str, ...]]) -> bool:
    """Do all the paths begin with the same folder?"""
    return len({parts[0] for parts in paths}) == 1 and all(len(parts) > 1 for parts in paths)
