"""What the rest of a class shows about one hand-in: which files came from the teacher."""

import collections
import hashlib

import attrs

from turnkit_classroom.handins import archives
from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.choosing import Wanted, base_name, is_code, is_test, text_of
from turnkit_classroom.handins.students import Student


@attrs.frozen
class Version:
    """A file's name and content, by which it is known in every hand-in."""

    name: str
    digest: bytes

    @classmethod
    def of(cls, member: Member) -> "Version":
        text = " ".join(text_of(member).split())  # Git may have changed the line ends.
        return cls(base_name(member), hashlib.sha256(text.encode()).digest())


class Census:
    """Counts the files of one download."""

    def __init__(self, students: list[Student], wanted: Wanted) -> None:
        self.wanted, self.size = wanted, len(students)
        self._holders: collections.Counter[Version] = collections.Counter()
        hand_ins: list[set[Version]] = []
        stubs = set()
        for student in students:
            code = {Version.of(member): member for member in _code_of(student)}
            self._holders.update(code.keys())
            answers = {version for version in code if wanted.is_defined_in(code[version])}
            stubs |= {version for version in answers if wanted.is_stub(code[version])}
            hand_ins.append(answers)
        common = {v for answers in hand_ins for v in answers if self._is_common(v)}
        self._templates = {version for version in common if _is_template(version, hand_ins)}
        self._uses = collections.Counter(
            name
            for answers in hand_ins
            for name in {version.name for version in answers - stubs - self._templates}
        )

    def _is_common(self, version: Version) -> bool:
        return self._holders[version] > max(1, self.size / 2)

    def is_common(self, member: Member) -> bool:
        """Do most of the hand-ins hold this very file?"""
        return self._is_common(Version.of(member))

    def is_template(self, member: Member) -> bool:
        return Version.of(member) in self._templates

    def has_usual_name(self, member: Member) -> bool:
        """Did most of the other students write their answer in a file of this name?"""
        is_counted = not (self.wanted.is_stub(member) or self.is_template(member))
        others = self._uses[base_name(member)] - int(is_counted)
        return others > 0 and 2 * others >= self.size - 1

    def may_be_the_work(self, member: Member) -> bool:
        """Could the student have written this answer, whatever the file is called?"""
        return not (self.wanted.is_stub(member) or self.is_template(member) or is_test(member))

    def choose(self, answers: list[Member]) -> dict[Member, str]:
        """The answers that are not the student's work, each with the reason."""
        stubs = [member for member in answers if self.wanted.is_stub(member)]
        aside = {
            member: "it is the same in most hand-ins, so it came with the assignment"
            for member in answers
            if member not in stubs and self.is_template(member)
        }
        written = [member for member in answers if member not in stubs and member not in aside]
        usual = [member for member in written if self.has_usual_name(member)]
        for member in written:
            if usual and member not in usual:
                aside[member] = f"the class's answers are in files named like {usual[0].name}"
        for stub in stubs:
            if any(self._replaces(member, stub) for member in usual or written):
                aside[stub] = "its function is empty"
        return aside

    def _replaces(self, member: Member, stub: Member) -> bool:
        """Is `member` the work, and `stub` only the starter? Else it may be the teacher's model."""
        if is_test(member) or (self.is_common(member) and self.is_common(stub)):
            return False
        return self.has_usual_name(member) or not self.has_usual_name(stub)


def _code_of(student: Student) -> list[Member]:
    members = list(student.members)
    for member in student.members:
        if archives.is_zip(member.name):
            members += archives.peek_into(member)
    return [member for member in members if member.open and is_code(member.name)]


def _is_template(version: Version, hand_ins: list[set[Version]]) -> bool:
    """Do most who hold this answer have another beside it, and do those others differ?

    A right answer that many students share by chance has no such company.
    """
    beside = [frozenset(answers - {version}) for answers in hand_ins if version in answers]
    others = list(filter(None, beside))
    return 2 * len(others) > len(beside) and len(set(others)) > 1
