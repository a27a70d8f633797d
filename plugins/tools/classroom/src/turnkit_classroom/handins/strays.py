"""Tells the teacher's own files from hand-ins, where no system says who sent each file.

A name such as `solution.py` only raises the question. The gradebook or the teacher answers it.
"""

import re
from collections.abc import Callable
from pathlib import Path

import attrs

from turnkit_classroom.handins import plain
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.layouts import AmbiguousDownload
from turnkit_classroom.handins.students import Grouping, Student
from turnkit_classroom.results import Author, Unused

_COURSE_WORDS = (
    "instruction instructions assignment handout rubric solution solutions reference starter "
    "template skeleton"
)
_FILLERS = "model sample code test tests"
"""Words that raise no question by themselves, but may stand beside those that do."""


@attrs.frozen
class Course:
    """What is known of an assignment, apart from its download."""

    game: str = ""
    """A game's name, or its file and class as in `countdown.py:Countdown`."""
    ignore: tuple[str, ...] = ()
    """Patterns for the files and folders of a download that the teacher says are nobody's."""
    is_enrolled: Callable[[Author, str], bool] | None = None
    """May the gradebook have a row for this author, as that system names them?"""

    @property
    def game_file(self) -> Path | None:
        found = re.match(r"(?i)(.+?\.(?:py|ipynb))(:|$)", self.game)
        return Path(found[1]) if found and Path(found[1]).is_file() else None

    @property
    def game_name(self) -> str:
        return self.game_file.stem if self.game_file else self.game.partition(":")[0]


def set_aside(grouping: Grouping, course: Course, wanted: Wanted, folder: str, layout: str) -> None:
    """Take the course's own files out of a grouping's students, and list them with the reason.

    Raises `AmbiguousDownload` if an answer may be either the course's or a student's, unless
    the teacher has stated the `layout`.
    """
    if grouping.layout not in (*plain.LAYOUTS, "canvas"):
        return
    reasons = {each.name: _why_doubted(each, course, wanted) for each in grouping.students}
    others = [student for student in grouping.students if not reasons[student.name]]
    is_class = sum(wanted.may_be_in(student.members) for student in others) > 1
    students, undecided = [], []
    for student in grouping.students:
        reason = reasons[student.name]
        has_work = _has_work(student, wanted)
        if not reason or not others:
            reason = ""
        elif _is_game(student, course) and not has_work:
            pass
        elif course.is_enrolled:
            is_enrolled = any(
                course.is_enrolled(each, student.system) for each in _authors(student)
            )
            reason = "" if is_enrolled else f"{reason}, and the gradebook has no such person"
        elif not is_class:
            reason = ""  # A student may be marking their own folder.
        elif not has_work:
            reason = f"{reason}, and it holds no answer"
        else:
            reason = ""
            undecided += student.entries
        if reason:
            grouping.unused += [Unused(entry, reason, has_work) for entry in student.entries]
        else:
            students.append(student)
    if undecided and not layout:
        flags = " ".join(f'--ignore "{entry}"' for entry in undecided)
        raise AmbiguousDownload(
            f"In {folder}, {' and '.join(undecided)} may be the course's own, or a student's work.",
            f"If it is the course's, add {flags}. If it is a student's, add --layout "
            f"{grouping.layout}. A --gradebook settles it too.",
        )
    grouping.students = students


def _why_doubted(student: Student, course: Course, wanted: Wanted) -> str:
    """Why this may be no student at all. Empty for most."""
    if _is_game(student, course):
        return "the game's own file"
    words = _words(student.authors[0].name)
    telling = _words(f"{_COURSE_WORDS} {course.game_name}")
    if words & telling and words <= telling | _words(f"{_FILLERS} {wanted.function}"):
        return "named after the course's material"
    return ""


def _authors(student: Student) -> list[Author]:
    """Whose the hand-in may be. In a name such as `starter_nim`, one word may be a login."""
    author = student.authors[0]
    return [author] if student.system else [author, *map(Author, _words(author.name))]


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.casefold()))


def _is_game(student: Student, course: Course) -> bool:
    """Is the whole hand-in only the game's file, or a copy of it under the same name?"""
    file = course.game_file
    if not file or student.entries != [file.name]:
        return False
    source = file.read_bytes()
    return student.members[0].read(len(source) + 1) == source


def _has_work(student: Student, wanted: Wanted) -> bool:
    """Could one of the files earn a mark? An empty function can't."""
    return wanted.may_be_in(member for member in student.members if not wanted.is_stub(member))
