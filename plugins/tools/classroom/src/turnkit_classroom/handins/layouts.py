"""Decides whose each file is. Tries each layout on a download, and stops if two of them remain."""

import attrs

from turnkit import TurnkitError
from turnkit_classroom.handins import crowding, plain, systems
from turnkit_classroom.handins.archives import Member, is_zip
from turnkit_classroom.handins.choosing import Wanted, is_code
from turnkit_classroom.handins.clutter import Unwrapped, unwrap, without_clutter
from turnkit_classroom.handins.students import Entries, Grouping, Student, entries_of, inside
from turnkit_classroom.results import LAYOUTS, Author, Unused
from turnkit_classroom.wording import counted, first_few

_MOST_PARTS_OF_ONE_HAND_IN = {"files": 2, "folders": 1}
"""How many students one person's work may look like: a script and a report, or one folder."""
_STUDENTS_NAMED = 2
_ANSWERS_NAMED = 3


class AmbiguousDownload(TurnkitError):
    """A download fits two layouts, which give different students."""

    def __init__(self, problem: str, advice: str) -> None:
        super().__init__(f"{problem} {advice}")


@attrs.frozen
class Reader:
    """Reads downloads for one function, in the layout that the teacher stated or else in any."""

    wanted: Wanted
    layout: str = ""
    ignore: tuple[str, ...] = ()

    def read(self, members: list[Member], folder: str) -> Grouping:
        """Return the students in a download called `folder`, and the files that are nobody's."""
        entries, unused = without_clutter(members, self.ignore)
        grouping = self._grouping(entries, folder)
        accounted = grouping.entries() | {each.file.partition("/")[0] for each in grouping.unused}
        for entry in entries.keys() - accounted:
            reason = f"not named as in {LAYOUTS[grouping.layout]}"
            unused.append(Unused(entry, reason, self.wanted.has_answer(entries[entry])))
        grouping.students.sort(key=lambda student: student.name)
        grouping.unused = sorted(grouping.unused + unused, key=lambda each: each.file)
        return grouping

    def read_whole(self, members: list[Member], folder: str, *, is_archive: bool) -> Grouping:
        """Return what `read` does; but the class may lie in a lone folder, or be one student."""
        if self.layout == "one":
            return Grouping("one", [Student(folder, members=members)])
        inner = unwrap(members, self.ignore)
        grouping = self.read(inner.members, inner.folder_name(folder))
        if self.layout == "folders" and inner.wrappers and len(grouping.students) < 2:
            return self.read(members, folder)  # The lone folder is the only student's own.
        if not self.layout and _is_one_students(grouping):
            if is_archive:
                return Grouping("one", [_only_student(folder, members, inner)])
            if inner.wrappers:
                name = inner.wrappers[0]
                student = _only_student(name, inside(entries_of(members)[name]), inner)
                beside = [each for each in inner.unused if "/" not in each.file]
                return Grouping("one", [student], beside)
        grouping.unused = inner.unused + grouping.unused
        return grouping

    def _grouping(self, entries: Entries, folder: str) -> Grouping:
        """Return the grouping of a system; or else of several sections; or else a plain one."""
        if self.layout in plain.LAYOUTS:
            return self._plain(entries, folder)
        if self.layout:
            found = self._by_stated_system(entries) or self._in_sections(entries)
            return found or Grouping(self.layout)
        found = self._by_any_system(entries, folder) or self._in_sections(entries)
        return found or self._plain(entries, folder)

    def _by_stated_system(self, entries: Entries) -> Grouping | None:
        """Return the grouping of the system that the teacher named, if it finds any student."""
        read = systems.READERS.get(self.layout.removesuffix("-groups"))
        if read is None:
            return None
        grouping = read(entries, self.wanted)
        return attrs.evolve(grouping, layout=self.layout) if grouping.students else None

    def _by_any_system(self, entries: Entries, folder: str) -> Grouping | None:
        """Return the grouping of the one system that has named the entries, if there is one."""
        groupings = systems.groupings(entries, self.wanted)
        if not groupings:
            return None
        largest = max(groupings, key=lambda each: len(each.students))
        for other in groupings:
            if other is not largest and self._has_answers(other):
                raise _ambiguous(folder, largest, other)
        if largest.layout == "canvas" and self._may_be_chance(largest, entries):
            if not self._has_answers(largest):
                return None  # Only a stray, such as `notes_2026_12_final.pdf`, has such a name.
            raise _ambiguous(folder, largest, plain.read(entries, self.wanted))
        return largest

    def _may_be_chance(self, grouping: Grouping, entries: Entries) -> bool:
        """May names look like Canvas's by chance? Anyone can put two numbers into a file's name."""
        strays = self._count_strays(grouping, entries)
        students = len(grouping.students)
        is_outnumbered = strays > students or (strays > 0 and students == 1)
        return is_outnumbered or bool(crowding.crowds(grouping.students, self.wanted))

    def _count_strays(self, grouping: Grouping, entries: Entries) -> int:
        """Return how many of the entries that are nobody's in this grouping may hold an answer."""
        others = entries.keys() - grouping.entries()
        return len([entry for entry in others if self.wanted.may_be_in(entries[entry])])

    def _has_answers(self, grouping: Grouping) -> bool:
        """May any of the grouping's students have an answer?"""
        return any(self.wanted.may_be_in(student.members) for student in grouping.students)

    def _in_sections(self, entries: Entries) -> Grouping | None:
        """Return several downloads, each in a folder of its own, as one class, if there are any."""
        sections = {}
        for entry, members in entries.items():
            inner = unwrap(inside(members))
            if is_a_class(inner.members, self.wanted):
                sections[entry] = self.read(inner.members, inner.folder_name(entry))
        if not sections:
            return None
        first_section = next(iter(sections.values()))
        whole = Grouping(first_section.layout)
        for entry, section in sections.items():
            for student in section.students:
                name = f"{entry}/{student.name}" if len(sections) > 1 else student.name
                whole.students.append(attrs.evolve(student, name=name, section=entry))
            for unused in section.unused:
                whole.unused.append(attrs.evolve(unused, file=f"{entry}/{unused.file}"))
        if self._count_strays(whole, entries) > len(whole.students):
            return None
        return whole

    def _plain(self, entries: Entries, folder: str) -> Grouping:
        """Return the grouping in which each entry is a student. Refuse one that may be several."""
        layout = "folders" if self.layout == "github" else self.layout
        grouping = plain.read(entries, self.wanted, layout)
        grouping.unused = [
            attrs.evolve(each, is_answer=self.wanted.has_answer(entries[each.file]))
            for each in grouping.unused
        ]
        plain.name_repositories(grouping, folder)
        if self.layout or grouping.layout == "github":
            return grouping
        if crowds := crowding.crowds(grouping.students, self.wanted):
            answers = ", ".join(sorted(crowds[0].answer_names)[:_ANSWERS_NAMED])
            raise AmbiguousDownload(
                f"{folder} can be read in two ways. {crowds[0].name} holds several answers "
                f"({answers}), so it may be one student or a whole section.",
                f"If it is one student, add --layout {grouping.layout}. If not, move the hand-ins "
                "out of it, or name each section.",
            )
        return grouping


def is_a_class(members: list[Member], wanted: Wanted) -> bool:
    """Has a submission system named these files as the answers of several students?"""
    entries = entries_of(unwrap(members).members)
    for grouping in systems.groupings(entries, wanted):
        with_answers = [each for each in grouping.students if wanted.may_be_in(each.members)]
        if len(with_answers) > 1:
            return True
    return False


def _is_one_students(grouping: Grouping) -> bool:
    """Is there only one piece of code, with its helpers and at most a report?"""
    most = _MOST_PARTS_OF_ONE_HAND_IN.get(grouping.layout, 0)
    with_code = [student for student in grouping.students if _has_code(student)]
    return len(grouping.students) <= most and len(with_code) == 1


def _only_student(name: str, members: list[Member], inner: Unwrapped) -> Student:
    """Return the student whose work a whole download is. Any folder in it may bear their name."""
    author = Author(name, other_readings=tuple((folder, "") for folder in inner.wrappers))
    return Student(name, authors=[author], members=members)


def _has_code(student: Student) -> bool:
    """Has the student a file that is named as code, as a zip file, or like `nim.py.txt`?"""
    names = [member.name for member in student.members]
    return any(is_code(name) or is_zip(name) or ".py." in name for name in names)


def _ambiguous(folder: str, first: Grouping, second: Grouping) -> AmbiguousDownload:
    """Return the error for a download that fits both of these groupings."""

    def described(grouping: Grouping) -> str:
        names = [student.name for student in grouping.students]
        count = counted(len(names), "student")
        return f"{LAYOUTS[grouping.layout]}, with {count} ({first_few(names, _STUDENTS_NAMED)})"

    return AmbiguousDownload(
        f"{folder} can be read in two ways: as {described(first)}, or as {described(second)}.",
        f"Say which, with --layout {first.layout} or --layout {second.layout}. "
        "Leave out a file of your own with --ignore NAME.",
    )
