"""Tells the teacher's own files from hand-ins, where no system says who sent each file.

A name such as `solution.py` only raises the question. The gradebook or the teacher answers it.
"""

import re
from collections.abc import Callable
from pathlib import Path

import attrs

from turnkit_classroom.handins import plain
from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.layouts import AmbiguousDownload
from turnkit_classroom.handins.students import Grouping, Student
from turnkit_classroom.results import Author, Unused

_COURSE_WORDS = (
    "instruction instructions assignment handout rubric solution solutions reference starter "
    "template skeleton"
)
"""Words that suggest a file of the course's own."""
_FILLERS = "model sample code test tests"
"""Words that raise no question by themselves, but may stand beside those that do."""
_STARTER = "one of the assignment's starter files"


@attrs.frozen
class Course:
    """What is known of an assignment, apart from its download."""

    game: str = ""
    """A game's name, or its file and class as in `countdown.py:Countdown`."""
    ignore: tuple[str, ...] = ()
    """Patterns for the files and folders of a download that the teacher says are nobody's."""
    is_enrolled: Callable[[Author, str], bool] | None = None
    """May the gradebook have a row for this author, as that system names them?"""
    takes_gradebook: bool = True
    """Has the command a flag `--gradebook`, which a message could suggest?"""
    starters: tuple[Member, ...] = ()
    """The files that the students were given."""

    @property
    def game_file(self) -> Path | None:
        """The file that the game is loaded from, unless the game is an installed one."""
        found = re.match(r"(?i)(?P<file>.+?\.(?:py|ipynb))(:|$)", self.game)
        if found and Path(found["file"]).is_file():
            return Path(found["file"])
        return None

    @property
    def game_name(self) -> str:
        """The game's name, or that of its file without the ending."""
        return self.game_file.stem if self.game_file else self.game.partition(":")[0]


def set_aside(grouping: Grouping, course: Course, wanted: Wanted, folder: str, layout: str) -> None:
    """Take the course's own files out of a grouping's students, and list them with the reason.

    Raises `AmbiguousDownload` if an answer may be either the course's or a student's, unless
    the teacher has stated the `layout`.
    """
    if grouping.layout not in (*plain.LAYOUTS, "canvas"):
        return
    doubts = {each.name: _why_doubted(each, course, wanted) for each in grouping.students}
    undoubted = [student for student in grouping.students if not doubts[student.name]]
    if not undoubted:
        return
    # Without several other answers, this may be a student who is marking their own folder.
    is_class = len([each for each in undoubted if wanted.may_be_in(each.members)]) > 1

    students = []
    undecided = []
    for student in grouping.students:
        doubt = doubts[student.name]
        if not doubt:
            students.append(student)
            continue
        has_work = _has_work(student, wanted)
        if reason := _why_nobodys(student, doubt, course, has_work=has_work, is_class=is_class):
            grouping.unused += [Unused(entry, reason, has_work) for entry in student.entries]
            continue
        students.append(student)
        if is_class and not course.is_enrolled:
            undecided += student.entries
    if undecided and not layout:
        raise _undecided(undecided, folder, grouping.layout, course)
    grouping.students = students


def _why_nobodys(
    student: Student, doubt: str, course: Course, *, has_work: bool, is_class: bool
) -> str:
    """Return the evidence that a doubted hand-in is the course's own, or nothing."""
    if doubt == _STARTER or (_is_game(student, course) and not has_work):
        return doubt
    if course.is_enrolled:
        if any(course.is_enrolled(author, student.system) for author in _authors(student)):
            return ""
        return f"{doubt}, and the gradebook has no such person"
    if is_class and not has_work:
        return f"{doubt}, and it holds no answer"
    return ""


def _undecided(entries: list[str], folder: str, layout: str, course: Course) -> AmbiguousDownload:
    """Return the error that asks the teacher whose these entries are."""
    flags = " ".join(f'--ignore "{entry}"' for entry in entries)
    advice = f"If it is the course's, add {flags}. If it is a student's, add --layout {layout}."
    if course.takes_gradebook:
        advice += " A --gradebook settles it too."
    return AmbiguousDownload(
        f"In {folder}, {' and '.join(entries)} may be the course's own, or a student's work.",
        advice,
    )


def _why_doubted(student: Student, course: Course, wanted: Wanted) -> str:
    """Return why this may be no student at all, or nothing, as for most."""
    if _is_game(student, course):
        return "the game's own file"
    if _is_starter(student, course, wanted):
        return _STARTER
    words = _words(student.authors[0].name)
    telling = _words(f"{_COURSE_WORDS} {course.game_name}")
    if words & telling and words <= telling | _words(f"{_FILLERS} {wanted.function}"):
        return "named after the course's material"
    return ""


def _authors(student: Student) -> list[Author]:
    """Return whose the hand-in may be. In a name such as `starter_nim`, a word may be a login."""
    author = student.authors[0]
    return [author] if student.system else [author, *map(Author, _words(author.name))]


def _words(name: str) -> set[str]:
    """Return the runs of letters in a name, in lower case."""
    return set(re.findall(r"[^\W\d_]+", name.casefold()))


def _is_game(student: Student, course: Course) -> bool:
    """Is the whole hand-in only the game's file, or a copy of it under the same name?"""
    file = course.game_file
    if not file or student.entries != [file.name]:
        return False
    source = file.read_bytes()
    return student.members[0].read(len(source) + 1) == source


def _is_starter(student: Student, course: Course, wanted: Wanted) -> bool:
    """Is the whole hand-in only a starter file, unchanged and under its own name?"""
    is_named_so = any(student.entries == [starter.name] for starter in course.starters)
    return is_named_so and wanted.is_starter(student.members[0])


def _has_work(student: Student, wanted: Wanted) -> bool:
    """Could one of the files earn a mark? An empty function can't."""
    return wanted.may_be_in(member for member in student.members if not wanted.is_stub(member))
