"""Makes a hand-in ready to load: in its own folder if it has one, and else unpacked."""

from pathlib import Path

import attrs

from turnkit import Entrant
from turnkit_classroom.handins import choosing
from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.census import Census
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.files import Files
from turnkit_classroom.handins.selection import select
from turnkit_classroom.handins.students import Student


@attrs.frozen
class Answer:
    """One file of a hand-in, ready to load."""

    entrant: Entrant
    spec: str
    """The file and the function as the teacher sees them, without any temporary folder."""
    own_spec: str
    """The file and the function as the student would type them."""
    is_test: bool = False
    is_spare: bool = False
    """Is it marked only to see that the student loses nothing when it is left aside?"""


@attrs.frozen
class Opened:
    """A hand-in whose files are ready to load."""

    answers: list[Answer]
    """Each file that may be the answer, the likeliest first."""
    folder: Path | None = None
    """The folder that holds the student's files, which messages needn't name."""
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
    """What follows the file in a spec, such as `:best` or `:best:depth=3`."""
    census: Census | None = None
    pattern: str = ""
    """What the teacher can type before a file's name to say that this file counts, if anything."""
    starters: tuple[Member, ...] = ()
    """The files that came with the assignment."""

    def open(self, scratch: Path) -> Opened:
        """Return the files to mark. Raises `NoCode` or `NotOpened` if there are none."""
        if self.entrant:
            own_spec = self.entrant.moved("").spec
            return Opened([Answer(self.entrant, self.entrant.spec, own_spec)])
        files = Files(self.student, self.wanted, scratch)
        files.unzip()
        files.rename_text()
        files.restore_names()
        selection = select(files, self.census or Census([], self.wanted))

        answers = []
        members = files.with_root_importable(selection.answers + selection.spares)
        members = files.with_starters(members, self.starters)
        for index, member in enumerate(members):
            real_spec = f"{member.path}{self.tail}"
            own_spec = member.name + self.tail
            shown_spec = real_spec
            if files.is_copied:
                shown_spec = f"{self.label.removesuffix(self.tail)}/{own_spec}"
            answer = Answer(
                Entrant(self.name, real_spec),
                shown_spec,
                own_spec,
                is_test=choosing.is_test(member),
                is_spare=index >= len(selection.answers),
            )
            answers.append(answer)
        notes = self.student.notes + files.notes
        return Opened(answers, files.folder, notes, files.doubts, selection.has_set_aside)
