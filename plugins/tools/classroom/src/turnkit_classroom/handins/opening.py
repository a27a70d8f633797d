"""Makes a hand-in ready to load: in its own folder if it has one, and else unpacked."""

import re
from pathlib import Path

import attrs

from turnkit import Entrant, TurnkitError
from turnkit_classroom.handins import archives, choosing, layouts
from turnkit_classroom.handins.archives import Member, NotOpened
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.students import Student

MAX_NESTING = 3
"""Of zip files in a hand-in."""
MAX_ANSWERS = 20
_OTHER_ARCHIVES = re.compile(r"(?i).*\.(rar|7z|tar|tgz|gz|bz2|xz)")


class NoCode(TurnkitError):
    """A hand-in was looked through, and holds no Python."""


@attrs.frozen
class Answer:
    """One file of a hand-in, ready to load."""

    entrant: Entrant
    spec: str
    """Without the temporary folder."""
    own_spec: str
    """As the student would type it."""


@attrs.frozen
class Opened:
    answers: list[Answer]
    """Each file that may be the answer, the likeliest first."""
    folder: Path | None = None
    """The student's own, which messages needn't name."""
    notes: list[str] = attrs.Factory(list)
    """Each choice that was made among the student's files."""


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

    def open(self, scratch: Path) -> Opened:
        """Find the files to mark. Raises `NoCode` or `NotOpened` if there are none."""
        if entrant := self.entrant:
            return Opened([Answer(entrant, entrant.spec, entrant.moved("").spec)])
        files = _Files(self.student, self.wanted, scratch)
        files.unzip()
        files.rename_text()
        answers = []
        for member in files.answers():
            spec, own = f"{member.path}{self.tail}", member.name + self.tail
            shown = f"{self.label.removesuffix(self.tail)}/{own}" if files.steps else spec
            answers.append(Answer(Entrant(self.name, spec), shown, own))
        return Opened(answers, files.folder, [*self.student.notes, *files.notes])


class _Files:
    """One student's files on their way to being loaded. Each step copies them to a new folder."""

    def __init__(self, student: Student, wanted: Wanted, scratch: Path) -> None:
        self.members, self.helpers, self.wanted = student.members, student.helpers, wanted
        self.scratch, self.unpacker, self.steps = scratch, archives.Unpacker(), 0
        self.notes: list[str] = []
        self.folder = _own_folder(self.members)
        if self.folder is None:
            self._copy(self.members)

    def _copy(self, members: list[Member]) -> None:
        self.steps += 1
        self.folder = self.scratch / str(self.steps)
        self.unpacker = archives.Unpacker()  # Its limits are for one copy.
        self.unpacker.unpack(self.helpers, self.folder)
        self.members = self.unpacker.unpack(members, self.folder)

    def unzip(self) -> None:
        """Unpack zip files, and those inside them, until the function is found."""
        for _ in range(MAX_NESTING):
            zips = self._zips()
            if not zips or self.wanted.answers(self.members):
                break
            self._copy([member for member in self.members if member not in zips])
            for member in zips:
                self._add_zip(member)
        if layouts.is_a_class(self.members, self.wanted):
            raise NotOpened("It holds the work of several students. Name that download by itself.")

    def _zips(self) -> list[Member]:
        return [member for member in self.members if member.open and archives.is_zip(member.name)]

    def _add_zip(self, archive: Member) -> None:
        assert archive.path and self.folder
        with archives.in_zip(archive.path) as inner:
            taken = {member.name.casefold() for member in self.members if member.open}
            if any(member.name.casefold() in taken for member in inner):
                # No file may replace another, so this zip gets a folder of its own.
                folder = archive.name.replace("/", "_").replace(".", "_")
                inner = [member.named(folder, *member.parts) for member in inner]
            self.members = self.members + self.unpacker.unpack(inner, self.folder)

    def rename_text(self) -> None:
        """If only a file such as `nim.py.txt` defines the function, give it a name for code."""
        if self.wanted.answers(self.members):
            return
        taken = {member.parts for member in self.members}
        renamed = {}
        for member in self.members:
            name = choosing.code_name(member.parts[-1]) if member.open else None
            if name is None or not _is_text(member):
                continue
            if self.wanted.is_defined_in(member) or ".py." in member.parts[-1].lower():
                if (*member.parts[:-1], name) in taken:
                    name = f"{member.parts[-1]}{Path(name).suffix}"
                renamed[member] = member.named(*member.parts[:-1], name)
                self.notes.append(f"{member.name} was read as {name}.")
        if renamed:
            self._copy([renamed.get(member, member) for member in self.members])

    def answers(self) -> list[Member]:
        """The files to load. If none defines the function, loading will tell what is wrong."""
        found = self.wanted.answers(self.members)
        if found:
            self.notes += [f"{member.name} was not unpacked." for member in self._zips()]
        else:
            self._check_all_was_seen()
            found = self.wanted.importers(self.members) or self.wanted.code(self.members)[:1]
        if not found:
            raise NoCode(f"There is no Python file or notebook. {self._contents()}")
        named = [member for member in found if self.wanted.fits(member)]
        if named and len(named) < len(found):
            others = ", ".join(member.name for member in found if member not in named)
            self.notes.append(f"Not marked, since you asked for {self.wanted.file}: {others}.")
        found = _without_copies(named or found)
        if len(found) > MAX_ANSWERS:
            raise NotOpened(
                f"{len(found):,} of its files may be the answer; the limit is {MAX_ANSWERS}. "
                "Name the one to mark."
            )
        return found

    def _check_all_was_seen(self) -> None:
        """Raise `NotOpened` if the answer may lie where nothing has looked."""
        for member in self.members:
            if member.skipped and member.skipped != archives.CLUTTER:
                shown = member.name if len(member.parts) < 5 else f"A folder in {member.parts[0]}"
                raise NotOpened(f"{shown} is {member.skipped}.")
            if member.open and archives.is_zip(member.name):
                raise NotOpened(f"Its zip files are nested over {MAX_NESTING} deep, the limit.")
            if member.open and _OTHER_ARCHIVES.fullmatch(member.name):
                raise NotOpened(f"{member.name} is an archive, but no zip file. Unpack it first.")
            if (
                member.open
                and not choosing.is_code(member.name)
                and self.wanted.is_defined_in(member)
            ):
                function = self.wanted.function or "the answer"
                self.notes.append(f"{member.name} mentions {function}, but is no Python file.")

    def _contents(self) -> str:
        names = [
            f"{member.name} ({member.skipped})" if member.skipped else member.name
            for member in self.members
            if member.open or member.skipped
        ]
        held = ", ".join([*names[:5], "..."] if len(names) > 5 else names)
        return " ".join([f"It holds {held or 'nothing'}.", *self.notes])


def _is_text(member: Member) -> bool:
    return not member.read(8).startswith((b"PK\x03\x04", b"%PDF", b"\xd0\xcf", b"{\\rtf"))


def _without_copies(members: list[Member]) -> list[Member]:
    """Of the files in one folder that have the same content, only the first."""
    firsts: dict[tuple[tuple[str, ...], bytes], Member] = {}
    for member in members:
        firsts.setdefault((member.parts[:-1], member.read(choosing.MAX_SOURCE)), member)
    return list(firsts.values())


def _own_folder(members: list[Member]) -> Path | None:
    """The folder in which all the files lie already, under their own names, if there is one."""
    folders = set()
    for member in members:
        if member.open:
            if member.path is None or member.path.parts[-len(member.parts) :] != member.parts:
                return None
            folders.add(member.path.parents[len(member.parts) - 1])
    return folders.pop() if len(folders) == 1 else None
