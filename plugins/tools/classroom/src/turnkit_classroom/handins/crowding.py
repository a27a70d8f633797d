"""Notices when a layout would take several people for one student."""

import collections
import re

from turnkit_classroom.handins import archives
from turnkit_classroom.handins.choosing import Wanted, is_test, without_copy_suffix
from turnkit_classroom.handins.students import Student

MAX_SECTIONS = 20
"""More zip files than this are students' own, so they are not looked into here."""


def crowded(students: list[Student], wanted: Wanted) -> list[tuple[str, set[str]]]:
    """The students who look like several people, with their answers' names.

    Such a student has several answers under names that nobody else uses, as `ada` and `bob`.
    A few students may have kept an old attempt, but hardly most of a class. Where no system has
    named the students, one folder is enough if all its answers have such names, as in `late`.
    """
    looks_into_zips = len(students) <= MAX_SECTIONS
    answers = [_answer_names(student, wanted, looks_into_zips) for student in students]
    uses = collections.Counter(name for names in answers for name in names)
    found = [
        (student.name, names)
        for student, names in zip(students, answers, strict=True)
        if student.has_twin_answers or sum(uses[name] == 1 for name in names) > 1
    ]
    if 2 * len(found) > len(students):
        return found
    if any(student.system for student in students):
        return []
    return [(student, names) for student, names in found if all(uses[n] == 1 for n in names)]


def _answer_names(student: Student, wanted: Wanted, looks_into_zips: bool) -> set[str]:
    """The names of the files or folders in which the paths of a student's answers first differ."""
    members = list(student.members)
    for member in student.members:
        if looks_into_zips and not student.system and archives.is_zip(member.name):
            members += archives.peek_into(member)
    answers = [m for m in members if m.open and wanted.fits(m) and wanted.is_answer(m)]
    paths = [m.parts for m in answers if not (is_test(m) or wanted.is_stub(m))]
    while len({parts[0] for parts in paths}) == 1 and all(len(parts) > 1 for parts in paths):
        paths = [parts[1:] for parts in paths]
    names = (without_copy_suffix(parts[0].partition(".")[0]) for parts in paths)
    return {re.sub(r"-[0-9]{1,2}$", "", name) for name in names}  # Canvas adds -1 to a name.
