"""Whose is each file? Tries each layout on a download, and stops if two of them remain."""

import fnmatch
import re

import attrs

from turnkit import TurnkitError
from turnkit_classroom.handins import blackboard, canvas, crowding, gradescope, moodle, plain
from turnkit_classroom.handins.archives import CLUTTER, UNPACKED, Member, is_zip
from turnkit_classroom.handins.choosing import Wanted, is_code
from turnkit_classroom.handins.students import Entries, Reading, Student, entries_of, inside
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


class TwoReadings(TurnkitError):
    """A download fits two layouts, which give different students."""

    def __init__(self, problem: str, advice: str) -> None:
        super().__init__(f"{problem} {advice}")


@attrs.frozen
class Reader:
    """Reads downloads for one function, in the layout that the teacher stated or else in any."""

    wanted: Wanted
    layout: str = ""
    ignore: tuple[str, ...] = ()

    def read(self, members: list[Member], folder: str) -> Reading:
        """The students in a download that is called `folder`, and the files that are nobody's."""
        entries, unused = _without_clutter(members, self.ignore)
        reading = self._by_system(entries, folder) or self._in_sections(entries)
        if reading is None and self.layout not in ("", *plain.LAYOUTS):
            reading = Reading(self.layout)
        reading = reading or self._plain(entries, folder)
        accounted = reading.entries() | {each.file.partition("/")[0] for each in reading.unused}
        for entry in entries.keys() - accounted:
            reason = f"not named as in {LAYOUTS[reading.layout]}"
            is_answer = any(map(self.wanted.is_answer, entries[entry]))
            unused.append(Unused(entry, reason, is_answer))
        reading.students.sort(key=lambda student: student.name)
        reading.unused = sorted([*reading.unused, *unused], key=lambda each: each.file)
        return reading

    def read_whole(self, members: list[Member], folder: str, *, is_archive: bool) -> Reading:
        """As `read`, but the class may lie in a lone folder, or the whole be one hand-in."""
        if self.layout == "one":
            return Reading("one", [Student(folder, members=members)])
        inner, wrappers, unused = _unwrapped(members, self.ignore)
        reading = self.read(inner, wrappers[-1] if wrappers else folder)
        if self.layout == "folders" and wrappers and len(reading.students) < 2:
            return self.read(members, folder)  # The lone folder is the only student's own.
        if not self.layout and (is_archive or wrappers) and self._is_one_students(reading):
            name = folder if is_archive else wrappers[0]
            author = Author(name, other_readings=tuple((each, "") for each in wrappers))
            own = members if is_archive else inside(entries_of(members)[name])
            beside = [] if is_archive else [each for each in unused if "/" not in each.file]
            return Reading("one", [Student(name, authors=[author], members=own)], beside)
        reading.unused = unused + reading.unused
        return reading

    def _is_one_students(self, reading: Reading) -> bool:
        """Is there only one piece of code, with its helpers and at most a report?"""
        most = {"files": 2, "folders": 1}.get(reading.layout, 0)
        return len(reading.students) <= most and sum(map(_has_code, reading.students)) == 1

    def _by_system(self, entries: Entries, folder: str) -> Reading | None:
        if self.layout:
            read = _SYSTEMS.get(self.layout.removesuffix("-groups"))
            reading = read(entries, self.wanted) if read else None
            return (
                attrs.evolve(reading, layout=self.layout) if reading and reading.students else None
            )
        readings = system_readings(entries, self.wanted)
        if not readings:
            return None
        reading = max(readings, key=lambda each: len(each.students))
        for other in readings:
            if other is not reading and self._has_answers(other):
                raise _two_readings(folder, reading, other)
        if reading.layout == "canvas" and self._may_be_chance(reading, entries):
            if not self._has_answers(reading):
                return None  # Only a stray, such as `notes_2026_12_final.pdf`, has such a name.
            raise _two_readings(folder, reading, plain.read(entries, self.wanted))
        return reading

    def _may_be_chance(self, reading: Reading, entries: Entries) -> bool:
        """Anyone may put two numbers into a file's name, so Canvas's layout needs more support."""
        strays, found = self._strays(reading, entries), len(reading.students)
        is_outnumbered = strays > found or (strays > 0 and found == 1)
        return is_outnumbered or bool(crowding.crowded(reading.students, self.wanted))

    def _strays(self, reading: Reading, entries: Entries) -> int:
        """How many of the entries that are nobody's in this reading may hold an answer."""
        others = entries.keys() - reading.entries()
        return sum(self.wanted.may_be_in(entries[entry]) for entry in others)

    def _has_answers(self, reading: Reading) -> bool:
        return any(self.wanted.may_be_in(each.members) for each in reading.students)

    def _in_sections(self, entries: Entries) -> Reading | None:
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
        reading = Reading(next(iter(sections.values())).layout)
        for entry, section in sections.items():
            for student in section.students:
                name = f"{entry}/{student.name}" if len(sections) > 1 else student.name
                reading.students.append(attrs.evolve(student, name=name, section=entry))
            reading.unused += [attrs.evolve(u, file=f"{entry}/{u.file}") for u in section.unused]
        return None if self._strays(reading, entries) > len(reading.students) else reading

    def _plain(self, entries: Entries, folder: str) -> Reading:
        layout = "folders" if self.layout == "github" else self.layout
        reading = plain.read(entries, self.wanted, layout)
        reading.unused = [
            attrs.evolve(each, is_answer=any(map(self.wanted.is_answer, entries[each.file])))
            for each in reading.unused
        ]
        plain.name_repositories(reading, folder)
        if self.layout or reading.layout == "github":
            return reading
        if crowded := crowding.crowded(reading.students, self.wanted):
            name, answers = crowded[0]
            raise TwoReadings(
                f"{folder} can be read in two ways. {name} holds several answers "
                f"({', '.join(sorted(answers)[:3])}), so it may be one student or a whole section.",
                f"If it is one student, add --layout {reading.layout}. If not, move the hand-ins "
                "out of it, or name each section.",
            )
        return reading


def system_readings(entries: Entries, wanted: Wanted) -> list[Reading]:
    """A reading for each system that has named some of the entries."""
    readings = []
    for read in _SYSTEMS.values():
        reading = read(entries, wanted)
        if reading.students:
            readings.append(reading)
            owned = reading.entries()
            entries = {entry: members for entry, members in entries.items() if entry not in owned}
    return readings


def is_a_class(members: list[Member], wanted: Wanted) -> bool:
    """Has a submission system named these files as the answers of several students?"""
    for reading in system_readings(entries_of(_unwrapped(members)[0]), wanted):
        if sum(wanted.may_be_in(student.members) for student in reading.students) > 1:
            return True
    return False


def _has_code(student: Student) -> bool:
    return any(
        is_code(m.parts[-1]) or is_zip(m.parts[-1]) or ".py." in m.name for m in student.members
    )


def _two_readings(folder: str, first: Reading, second: Reading) -> TurnkitError:
    def described(reading: Reading) -> str:
        count = len(reading.students)
        names = ", ".join(student.name for student in reading.students[:2])
        return (
            f"{LAYOUTS[reading.layout]}, with {count:,} student{'' if count == 1 else 's'} "
            f"({names}{', ...' if count > 2 else ''})"
        )

    return TwoReadings(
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
        if len(others) != 1 or system_readings(entries, Wanted()):
            return members, wrappers, unused
        if not any(len(member.parts) > 1 for member in entries[others[0]]):
            return members, wrappers, unused
        beside += [Unused(entry, "neither code nor a student's document") for entry in notes]
        unused += [attrs.evolve(each, file="/".join([*wrappers, each.file])) for each in beside]
        wrappers += others
        members = inside(entries[others[0]])
