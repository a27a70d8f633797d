"""Looks through one student's files: unpacks them, and finds those that may be the answer."""

import json
import re
import sys
from pathlib import Path

from turnkit import TurnkitError
from turnkit_classroom.handins import archives, choosing, layouts, plain, renamed
from turnkit_classroom.handins.archives import Member, NotOpened
from turnkit_classroom.handins.census import Census
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.students import Student

MAX_NESTING = 3
"""Of zip files in a hand-in."""
MAX_ANSWERS = 20
_OTHER_ARCHIVES = re.compile(r"(?i).*\.(rar|7z|tar|tgz|gz|bz2|xz)")


class NoCode(TurnkitError):
    """A hand-in was looked through, and holds no Python."""


class Files:
    """One student's files on their way to being loaded. Each step copies them to a new folder."""

    def __init__(self, student: Student, wanted: Wanted, scratch: Path) -> None:
        self.members, self.helpers, self.wanted = student.members, student.helpers, wanted
        self.scratch, self.unpacker, self.steps = scratch, archives.Unpacker(), 0
        self.notes: list[str] = []
        self.doubts = list(student.doubts)
        self.spares: list[Member] = []
        """Answers that give way only because the class used another name for its files."""
        self.has_set_aside = False
        self.folder = None if student.borrowed else _own_folder([*self.members, *self.helpers])
        if self.folder is None:
            self._copy(self.members)

    def _copy(self, members: list[Member]) -> None:
        folder = self.scratch / str(self.steps + 1)
        unpacker = archives.Unpacker()  # Its limits are for one copy.
        unpacker.unpack(self.helpers, folder)
        self.members = unpacker.unpack(members, folder)
        self.folder, self.unpacker, self.steps = folder, unpacker, self.steps + 1

    def unzip(self) -> None:
        """Unpack every zip file, and those inside them."""
        tried: set[str] = set()
        for depth in range(MAX_NESTING + 1):
            for name in [member.name for member in self._zips() if member.name not in tried]:
                tried.add(name)
                try:
                    if depth == MAX_NESTING:
                        raise NotOpened(f"Its zip files are nested over {depth} deep, the limit.")
                    if not self.steps:
                        self._copy(self.members)  # The student's own folder stays as it is.
                    self._add_zip(next(each for each in self._zips() if each.name == name))
                except NotOpened as error:
                    self._not_unpacked(name, str(error))
        if layouts.is_a_class(self.members, self.wanted):
            raise NotOpened("It holds the work of several students. Name that download by itself.")

    def _zips(self) -> list[Member]:
        return [member for member in self.members if member.open and archives.is_zip(member.name)]

    def _add_zip(self, archive: Member) -> None:
        assert archive.path and self.folder
        with archives.in_zip(archive.path) as members:
            inner = [member.named(*archive.parts[:-1], *member.parts) for member in members]
            taken = {member.name.casefold() for member in self.members if member.open}
            if any(member.name.casefold() in taken for member in inner):
                # No file may replace another, so this zip gets a folder of its own.
                folder = archive.name.replace("/", "_").replace(".", "_")
                inner = [member.named(folder, *member.parts) for member in members]
            self.members = self.members + self.unpacker.unpack(inner, self.folder)

    def _not_unpacked(self, archive: str, cause: str) -> None:
        """An archive leaves a doubt, unless someone has unpacked it into a folder of its name."""
        folder = re.sub(r"(?i)(\.tar)?\.\w+$", "/", archive)
        if any(member.open and member.name.startswith(folder) for member in self.members):
            self.notes.append(f"The folder {folder} is read in place of {archive}.")
        else:
            self.doubts.append(cause)

    def rename_text(self) -> None:
        """Give a name for code to each file such as `nim.py.txt`."""
        taken = {member.parts for member in self.members}
        as_code = []
        for member in self.members:
            name = choosing.code_name(member.parts[-1]) if member.open else None
            if name is None or not _is_text(member):
                continue
            is_answer = self.wanted.is_defined_in(member)
            is_python = is_answer and choosing.parsed(choosing.text_of(member)) is not None
            if is_python or re.search(r"(?i)\.(py|ipynb)\W", member.parts[-1]):
                if (*member.parts[:-1], name) in taken:
                    name = f"{member.parts[-1].replace('.', '_')}{Path(name).suffix}"
                as_code.append((member, member.named(*member.parts[:-1], name)))
                self.notes.append(f"{member.name} was read as {name}.")
        if as_code:
            new = dict(as_code)
            self._copy([new.get(member, member) for member in self.members])

    def restore_names(self) -> None:
        """Let the code find `helper.py`, if the download has renamed it to `helper (1).py`."""
        files = [*self.members, *self.helpers]
        if all(renamed.first_name(file.parts[-1]) == file.parts[-1] for file in files):
            return
        mentions = [plain.mentions(choosing.text_of(file)) for file in self.wanted.code(files)]
        modules = [module for modules, _ in mentions for module in modules]
        strings = [text for _, strings in mentions for text in strings]
        copies = []
        for versions in renamed.versions(files, modules, strings):
            name, first = "/".join(versions.parts), versions.files[0]
            if len(versions.files) > 1:
                if all(map(self.wanted.is_answer, versions.files)):
                    continue  # Choosing among answers is a later step.
                names = " or ".join(file.name for file in versions.files)
                cause = f"It needs {name}, which may be {names}. Remove those that don't count."
                if not versions.has_that_name or first in self.helpers:
                    raise NotOpened(cause)
                self.doubts.append(cause)
            elif not versions.has_that_name:
                copies.append(first.named(*versions.parts))
                self.notes.append(f"{first.name} was read as {name}.")
        if copies:
            self.helpers = [*self.helpers, *copies]
            self._copy(self.members)

    def answers(self, census: Census) -> list[Member]:
        """The files to load. If none defines the function, loading will tell what is wrong."""
        found = self.wanted.answers(self.members)
        rest = [member for member in self.wanted.code(self.members) if member not in found]
        found = self._chosen(_without_copies(found), census)
        self._look_for_doubts()
        if all(map(self.wanted.is_stub, found)):
            self._look_for_work_elsewhere(rest if found else [], census)
        elif all(map(choosing.is_test, found)):
            found += [member for member in rest if not choosing.is_test(member)][:1]
        if not found:
            found = self.wanted.importers(rest) or rest[:1]
            found = _without_copies([m for m in found if self.wanted.fits(m)] or found)
        if not found and self.doubts:
            raise NotOpened(" ".join(self.doubts))
        if not found:
            kind = NotOpened if self.has_set_aside else NoCode
            raise kind(f"There is no Python file or notebook to mark. {self._contents()}")
        if len(found) > MAX_ANSWERS:
            raise NotOpened(
                f"{len(found):,} of its files may be the answer; the limit is {MAX_ANSWERS}. "
                "Name the one to mark."
            )
        return found

    def _chosen(self, answers: list[Member], census: Census) -> list[Member]:
        """The answers that the teacher named, or else those that may be the student's own work."""
        file = self.wanted.file
        named = [member for member in answers if member.name.lower() == file.lower()]
        named = named or [member for member in answers if self.wanted.fits(member)] or answers
        aside = {member: f"you asked for {file}" for member in answers if member not in named}
        is_stated = len(named) == 1 and named[0].parts[-1].lower() == file.lower()
        if not is_stated:
            aside |= census.choose(named)
            self.spares = [m for m in named if m in aside and census.may_be_the_work(m)]
        self.notes += [f"{member.name} is not marked: {why}." for member, why in aside.items()]
        self.has_set_aside = bool(aside)
        return [member for member in answers if member not in aside]

    def _look_for_doubts(self) -> None:
        """Note each place where the answer may lie, and where nothing has looked."""
        for member in self.members:
            if member.skipped not in ("", archives.CLUTTER, archives.UNPACKED):
                shown = member.name if len(member.parts) < 5 else f"A folder in {member.parts[0]}"
                self.doubts.append(f"{shown} is {member.skipped}.")
            elif member.open and _OTHER_ARCHIVES.fullmatch(member.name):
                advice = "Unpack it beside itself, into a folder of the same name."
                cause = f"{member.name} is an archive, but no zip file. {advice}"
                self._not_unpacked(member.name, cause)
            elif member.open and _is_damaged_notebook(member):
                self.doubts.append(f"{member.name} is not a whole notebook. Ask for it again.")

    def _look_for_work_elsewhere(self, code: list[Member], census: Census) -> None:
        """No file holds more than a stub, so note the files that may hold the work instead."""
        function = self.wanted.function or "the answer"
        for member in code:
            if not (census.is_common(member) or choosing.is_test(member)):
                self.doubts.append(f"{function} is empty, and {member.name} doesn't define it.")
        for member in self.members:
            is_other_text = not (choosing.is_code(member.name) or archives.is_zip(member.name))
            is_readme = member.parts[-1].lower().startswith("readme")
            if is_other_text and not is_readme and self.wanted.is_defined_in(member):
                self.doubts.append(
                    f"{member.name} mentions {function}, but is no Python file. "
                    "Save its code as one."
                )

    def with_root_importable(self, answers: list[Member]) -> list[Member]:
        """Let `src/nim.py` import what lies above it, as it can when it is run from there.

        A script finds the modules beside it, so those that it needs are copied there.
        """
        nested = [answer for answer in answers if len(answer.parts) > 1]
        code = self.wanted.code([*self.members, *self.helpers]) if nested else []
        imported = {name for m in code for name in plain.mentions(choosing.text_of(m))[0]}
        copies = []
        for folder in {answer.parts[:-1] for answer in nested}:
            missing = imported - sys.stdlib_module_names - _modules_in(folder, code).keys()
            for depth in reversed(range(len(folder))):
                for name, files in _modules_in(folder[:depth], code).items():
                    if name in missing:
                        missing.remove(name)
                        copies += [file.named(*folder, *file.parts[depth:]) for file in files]
        if not copies:
            return answers
        self._copy([*self.members, *copies])
        moved = {member.parts: member for member in self.members}
        return [moved[answer.parts] for answer in answers]

    def _contents(self) -> str:
        names = [
            f"{member.name} ({member.skipped})" if member.skipped else member.name
            for member in self.members
            if member.open or member.skipped
        ]
        held = ", ".join([*names[:5], "..."] if len(names) > 5 else names)
        return " ".join([f"It holds {held or 'nothing'}.", *self.notes])


def _modules_in(folder: tuple[str, ...], code: list[Member]) -> dict[str, list[Member]]:
    """The modules and packages that lie in a folder, each with its files."""
    modules: dict[str, list[Member]] = {}
    for member in code:
        if member.parts[: len(folder)] == folder:
            modules.setdefault(member.parts[len(folder)].removesuffix(".py"), []).append(member)
    return modules


def _is_damaged_notebook(member: Member) -> bool:
    if not member.name.lower().endswith(".ipynb"):
        return False
    data = member.read(choosing.MAX_SOURCE)
    try:
        json.loads(data)
    except (ValueError, RecursionError):
        return len(data) < choosing.MAX_SOURCE  # A larger one was not read to its end.
    return False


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
