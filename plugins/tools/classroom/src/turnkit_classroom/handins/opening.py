"""Makes a hand-in ready to load: in its own folder if it has one, and else unpacked."""

from pathlib import Path

import attrs

from turnkit import Entrant
from turnkit_classroom.handins import choosing
from turnkit_classroom.handins.census import Census
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.files import MAX_ANSWERS, Files
from turnkit_classroom.handins.students import Student


@attrs.frozen
class Answer:
    """One file of a hand-in, ready to load."""

    entrant: Entrant
    spec: str
    """Without the temporary folder."""
    own_spec: str
    """As the student would type it."""
    is_test: bool = False
    is_spare: bool = False
    """Is it marked only to see that the student loses nothing when it is left aside?"""


@attrs.frozen
class Opened:
    answers: list[Answer]
    """Each file that may be the answer, the likeliest first."""
    folder: Path | None = None
    """The student's own, which messages needn't name."""
    notes: list[str] = attrs.Factory(list)
    """Each choice that was made among the student's files."""
    doubts: list[str] = attrs.Factory(list)
    """What may hold the work, and could not be opened. Then only full marks are certain."""
    has_set_aside: bool = False
    """Does a file that is not marked define the function too?"""


@attrs.define
class HandIn:
    """Either a student's files, or an entrant that was named by itself."""

    name: str
    label: str
    entrant: Entrant | None = None
    student: Student = attrs.Factory(lambda: Student(""))
    wanted: Wanted = attrs.Factory(Wanted)
    tail: str = ""
    """What follows the file in a spec."""
    census: Census | None = None
    pattern: str = ""
    """What the teacher can type before a file's name to say that this file counts, if anything."""

    def open(self, scratch: Path) -> Opened:
        """Find the files to mark. Raises `NoCode` or `NotOpened` if there are none."""
        if entrant := self.entrant:
            return Opened([Answer(entrant, entrant.spec, entrant.moved("").spec)])
        files = Files(self.student, self.wanted, scratch)
        files.unzip()
        files.rename_text()
        files.restore_names()
        chosen = files.answers(self.census or Census([], self.wanted))
        answers = []
        members = files.with_root_importable([*chosen, *files.spares[:MAX_ANSWERS]])
        for place, member in enumerate(members):
            spec, own = f"{member.path}{self.tail}", member.name + self.tail
            shown = f"{self.label.removesuffix(self.tail)}/{own}" if files.steps else spec
            is_test, is_spare = choosing.is_test(member), place >= len(chosen)
            answers.append(Answer(Entrant(self.name, spec), shown, own, is_test, is_spare))
        notes = [*self.student.notes, *files.notes]
        return Opened(answers, files.folder, notes, files.doubts, files.has_set_aside)
