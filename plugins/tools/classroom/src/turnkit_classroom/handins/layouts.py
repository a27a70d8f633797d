"""Whose is each file? Tries each layout on a download, and stops if two of them remain."""

import fnmatch
import re

import attrs

from turnkit import TurnkitError
from turnkit_classroom.handins import blackboard, canvas, crowding, gradescope, moodle, plain
from turnkit_classroom.handins.archives import CLUTTER, UNPACKED, Member, is_zip
from turnkit_classroom.handins.choosing import Wanted, is_code
from turnkit_classroom.handins.students import Entries, Grouping, Student, entries_of, inside
from turnkit_classroom.results import IGNORED, LAYOUTS, Author, Unused

_SYSTEMS = {
    "gradescope": gradescope.read,
    "moodle": moodle.read,
    "blackboard": blackboard.read,
    "canvas-quiz": canvas.read_quiz,
    "canvas": canvas.read_assignment,
}
"""From the most telling names to the least: a later layout gets only what the others leave."""
_NOBODYS = re.compile(r"(?i)readme.*|.*\.(csv|tsv|xlsx?|ods)")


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
        """The students in a download that is called `folder`, and the files that are nobody's."""
        entries, unused = _without_clutter(members, self.ignore)
        grouping = self._by_system(entries, folder) or self._in_sections(entries)
        if grouping is None and self.layout not in ("", *plain.LAYOUTS):
            grouping = Grouping(self.layout)
        grouping = grouping or self._plain(entries, folder)
        accounted = grouping.entries() | {each.file.partition("/")[0] for each in grouping.unused}
        for entry in entries.keys() - accounted:
            reason = f"not named as in {LAYOUTS[grouping.layout]}"
            is_answer = any(map(self.wanted.is_answer, entries[entry]))
            unused.append(Unused(entry, reason, is_answer))
        grouping.students.sort(key=lambda student: student.name)
        grouping.unused = sorted([*grouping.unused, *unused], key=lambda each: each.file)
        return grouping

    def read_whole(self, members: list[Member], folder: str, *, is_archive: bool) -> Grouping:
        """As `read`, but the class may lie in a lone folder, or the whole be one hand-in."""
        if self.layout == "one":
            return Grouping("one", [Student(folder, members=members)])
        inner, wrappers, unused = _unwrapped(members, self.ignore)
        grouping = self.read(inner, wrappers[-1] if wrappers else folder)
        if self.layout == "folders" and wrappers and len(grouping.students) < 2:
            return self.read(members, folder)  # The lone folder is the only student's own.
        if not self.layout and (is_archive or wrappers) and self._is_one_students(grouping):
            name = folder if is_archive else wrappers[0]
            author = Author(name, other_readings=tuple((each, "") for each in wrappers))
            own = members if is_archive else inside(entries_of(members)[name])
            beside = [] if is_archive else [each for each in unused if "/" not in each.file]
            return Grouping("one", [Student(name, authors=[author], members=own)], beside)
        grouping.unused = unused + grouping.unused
        return grouping

    def _is_one_students(self, grouping: Grouping) -> bool:
        """Is there only one piece of code, with its helpers and at most a report?"""
        most = {"files": 2, "folders": 1}.get(grouping.layout, 0)
        return len(grouping.students) <= most and sum(map(_has_code, grouping.students)) == 1

    def _by_system(self, entries: Entries, folder: str) -> Grouping | None:
        if self.layout:
            read = _SYSTEMS.get(self.layout.removesuffix("-groups"))
            grouping = read(entries, self.wanted) if read else None
            return (
                attrs.evolve(grouping, layout=self.layout)
                if grouping and grouping.students
                else None
            )
        groupings = system_groupings(entries, self.wanted)
        if not groupings:
            return None
        grouping = max(groupings, key=lambda each: len(each.students))
        for other in groupings:
            if other is not grouping and self._has_answers(other):
                raise _ambiguous(folder, grouping, other)
        if grouping.layout == "canvas" and self._may_be_chance(grouping, entries):
            if not self._has_answers(grouping):
                return None  # Only a stray, such as `notes_2026_12_final.pdf`, has such a name.
            raise _ambiguous(folder, grouping, plain.read(entries, self.wanted))
        return grouping

    def _may_be_chance(self, grouping: Grouping, entries: Entries) -> bool:
        """Anyone may put two numbers into a file's name, so Canvas's layout needs more support."""
        strays, found = self._strays(grouping, entries), len(grouping.students)
        is_outnumbered = strays > found or (strays > 0 and found == 1)
        return is_outnumbered or bool(crowding.crowded(grouping.students, self.wanted))

    def _strays(self, grouping: Grouping, entries: Entries) -> int:
        """How many of the entries that are nobody's in this grouping may hold an answer."""
        others = entries.keys() - grouping.entries()
        return sum(self.wanted.may_be_in(entries[entry]) for entry in others)

    def _has_answers(self, grouping: Grouping) -> bool:
        return any(self.wanted.may_be_in(each.members) for each in grouping.students)

    def _in_sections(self, entries: Entries) -> Grouping | None:
        """Several downloads, each in a folder of its own, as one class. None if there are none."""
        if self.layout in plain.LAYOUTS:
            return None
        sections = {}
        for entry, members in entries.items():
            inner, wrappers, _ = _unwrapped(inside(members))
            if is_a_class(inner, self.wanted):
                sections[entry] = self.read(inner, wrappers[-1] if wrappers else entry)
        if not sections:
            return None
        grouping = Grouping(next(iter(sections.values())).layout)
        for entry, section in sections.items():
            for student in section.students:
                name = f"{entry}/{student.name}" if len(sections) > 1 else student.name
                grouping.students.append(attrs.evolve(student, name=name, section=entry))
            grouping.unused += [attrs.evolve(u, file=f"{entry}/{u.file}") for u in section.unused]
        return None if self._strays(grouping, entries) > len(grouping.students) else grouping

    def _plain(self, entries: Entries, folder: str) -> Grouping:
        layout = "folders" if self.layout == "github" else self.layout
        grouping = plain.read(entries, self.wanted, layout)
        grouping.unused = [
            attrs.evolve(each, is_answer=any(map(self.wanted.is_answer, entries[each.file])))
            for each in grouping.unused
        ]
        plain.name_repositories(grouping, folder)
        if self.layout or grouping.layout == "github":
            return grouping
        if crowded := crowding.crowded(grouping.students, self.wanted):
            name, answers = crowded[0]
            raise AmbiguousDownload(
                f"{folder} can be read in two ways. {name} holds several answers "
                f"({', '.join(sorted(answers)[:3])}), so it may be one student or a whole section.",
                f"If it is one student, add --layout {grouping.layout}. If not, move the hand-ins "
                "out of it, or name each section.",
            )
        return grouping


def system_groupings(entries: Entries, wanted: Wanted) -> list[Grouping]:
    """A grouping for each system that has named some of the entries."""
    groupings = []
    for read in _SYSTEMS.values():
        grouping = read(entries, wanted)
        if grouping.students:
            groupings.append(grouping)
            owned = grouping.entries()
            entries = {entry: members for entry, members in entries.items() if entry not in owned}
    return groupings


def is_a_class(members: list[Member], wanted: Wanted) -> bool:
    """Has a submission system named these files as the answers of several students?"""
    for grouping in system_groupings(entries_of(_unwrapped(members)[0]), wanted):
        if sum(wanted.may_be_in(student.members) for student in grouping.students) > 1:
            return True
    return False


def _has_code(student: Student) -> bool:
    return any(
        is_code(m.parts[-1]) or is_zip(m.parts[-1]) or ".py." in m.name for m in student.members
    )


def _ambiguous(folder: str, first: Grouping, second: Grouping) -> TurnkitError:
    def described(grouping: Grouping) -> str:
        count = len(grouping.students)
        names = ", ".join(student.name for student in grouping.students[:2])
        return (
            f"{LAYOUTS[grouping.layout]}, with {count:,} student{'' if count == 1 else 's'} "
            f"({names}{', ...' if count > 2 else ''})"
        )

    return AmbiguousDownload(
        f"{folder} can be read in two ways: as {described(first)}, or as {described(second)}.",
        f"Say which, with --layout {first.layout} or --layout {second.layout}. "
        "Leave out a file of your own with --ignore NAME.",
    )


def matches(entry: str, pattern: str) -> bool:
    """Is this the file or the folder that the teacher means by a pattern for `--ignore`?"""
    pattern = pattern.rstrip("/\\")
    return entry == pattern or fnmatch.fnmatch(entry, pattern)


def _without_clutter(
    members: list[Member], ignore: tuple[str, ...]
) -> tuple[Entries, list[Unused]]:
    """The entries that may be somebody's, and those that can't be."""
    entries, unused = {}, []
    for entry, own in entries_of(members).items():
        if any(matches(entry, pattern) for pattern in ignore):
            unused.append(Unused(entry, IGNORED))
        elif len(own[0].parts) == 1 and own[0].skipped in (CLUTTER, UNPACKED):
            unused.append(Unused(entry, own[0].skipped))
        elif _is_feedback(own) and not moodle.is_named_so(entry):
            unused.append(Unused(entry, "feedback from an earlier run"))
        else:
            entries[entry] = own
    return entries, unused


def _is_feedback(members: list[Member]) -> bool:
    files = [member for member in members if member.open]
    return bool(files) and all(
        file.parts[-1].endswith(".html") and b"<title>Feedback for" in file.read(2000)
        for file in files
    )


def _unwrapped(
    members: list[Member], ignore: tuple[str, ...] = ()
) -> tuple[list[Member], list[str], list[Unused]]:
    """What is inside a lone folder, as when a download was zipped again.

    Also returns the names of the folders that were entered, and what lay beside them.
    """
    wrappers: list[str] = []
    unused: list[Unused] = []
    while True:
        entries, beside = _without_clutter(members, ignore)
        notes = [e for e in entries if entries[e][0].is_loose and _NOBODYS.fullmatch(e)]
        others = [entry for entry in entries if entry not in notes]
        if len(others) != 1 or system_groupings(entries, Wanted()):
            return members, wrappers, unused
        if not any(len(member.parts) > 1 for member in entries[others[0]]):
            return members, wrappers, unused
        beside += [Unused(entry, "neither code nor a student's document") for entry in notes]
        unused += [attrs.evolve(each, file="/".join([*wrappers, each.file])) for each in beside]
        wrappers += others
        members = inside(entries[others[0]])
