"""A census of a class's files, which shows which files in one hand-in came from the teacher."""

import collections

import attrs

from turnkit_classroom.handins import archives
from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.choosing import Wanted, base_name, is_code, is_test
from turnkit_classroom.handins.sources import text_digest
from turnkit_classroom.handins.students import Student


@attrs.frozen
class Version:
    """A file's name and a digest of its content, by which it is known in every hand-in."""

    name: str
    digest: str

    @classmethod
    def of(cls, member: Member) -> "Version":
        """Return a file's version."""
        return cls(base_name(member), text_digest(member))


class Census:
    """Counts how many hand-ins of one download hold each file, and use each name for an answer."""

    def __init__(self, students: list[Student], wanted: Wanted) -> None:
        self.wanted = wanted
        self.class_size = len(students)
        self._holders: collections.Counter[Version] = collections.Counter()
        answers_by_student: list[set[Version]] = []
        stubs = set()
        for student in students:
            code = {Version.of(member): member for member in _code_of(student)}
            self._holders.update(code.keys())
            answers = {version for version in code if wanted.is_defined_in(code[version])}
            stubs |= {version for version in answers if wanted.is_stub(code[version])}
            answers_by_student.append(answers)

        self._templates = {
            version
            for version in set().union(*answers_by_student)
            if self._is_common(version) and _is_template(version, answers_by_student)
        }
        self._name_uses: collections.Counter[str] = collections.Counter()
        for answers in answers_by_student:
            self._name_uses.update({version.name for version in answers - stubs - self._templates})

    def _is_common(self, version: Version) -> bool:
        return self._holders[version] > max(1, self.class_size / 2)

    def is_common(self, member: Member) -> bool:
        """Do most of the hand-ins hold this very file?"""
        return self._is_common(Version.of(member))

    def is_template(self, member: Member) -> bool:
        """Is this an answer that came with the assignment, such as a model to compare with?"""
        return Version.of(member) in self._templates

    def has_usual_name(self, member: Member) -> bool:
        """Did most of the other students write their answer in a file of this name?"""
        others = self._name_uses[base_name(member)]
        if not (self.wanted.is_stub(member) or self.is_template(member)):
            others -= 1  # This student was counted too.
        return others > 0 and 2 * others >= self.class_size - 1

    def may_be_the_work(self, member: Member) -> bool:
        """Could the student have written this answer, whatever the file is called?"""
        return not (self.wanted.is_stub(member) or self.is_template(member) or is_test(member))

    def set_aside(self, answers: list[Member]) -> dict[Member, str]:
        """Return those of a student's answers that are not their work, each with the reason."""
        reasons = {}
        stubs = []
        written = []
        for member in answers:
            if self.wanted.is_stub(member):
                stubs.append(member)
            elif self.is_template(member):
                reasons[member] = "it is the same in most hand-ins, so it came with the assignment"
            else:
                written.append(member)
        usual = [member for member in written if self.has_usual_name(member)]
        for member in written:
            if usual and member not in usual:
                reasons[member] = f"the class's answers are in files named like {usual[0].name}"
        for stub in stubs:
            if any(self._replaces(member, stub) for member in usual or written):
                reasons[stub] = "its function is empty"
        return reasons

    def _replaces(self, member: Member, stub: Member) -> bool:
        """Is `member` the work, and `stub` only the starter? Else it may be the teacher's model."""
        if is_test(member) or (self.is_common(member) and self.is_common(stub)):
            return False
        return self.has_usual_name(member) or not self.has_usual_name(stub)


def _code_of(student: Student) -> list[Member]:
    """Return a student's Python files and notebooks, with those in their zip files."""
    members = archives.with_zip_contents(student.members)
    return [member for member in members if member.open and is_code(member.name)]


def _is_template(version: Version, answers_by_student: list[set[Version]]) -> bool:
    """Do most who hold this answer have another beside it, and do those others differ?

    A right answer that many students share by chance has no such company.
    """
    holders = [answers for answers in answers_by_student if version in answers]
    companies = [frozenset(answers - {version}) for answers in holders if len(answers) > 1]
    return 2 * len(companies) > len(holders) and len(set(companies)) > 1
