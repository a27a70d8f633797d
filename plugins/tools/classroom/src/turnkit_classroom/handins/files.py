"""Prepares one student's files for loading: unpacks them, and mends names that would not load.

The student's own folder is never changed. A step that must change something first copies the
files to a new temporary folder.
"""

import re
import sys
from pathlib import Path

from turnkit import TurnkitError
from turnkit_classroom.handins import archives, choosing, layouts, renamed, sources
from turnkit_classroom.handins.archives import Member, NotOpened
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.students import Student

MAX_NESTING = 3
"""How deeply the zip files in a hand-in may be nested."""
_DOCUMENT_SIGNATURES = (b"PK\x03\x04", b"%PDF", b"\xd0\xcf", b"{\\rtf")
"""How zip and .docx files begin, and PDF, .doc and RTF files."""


class NoCode(TurnkitError):
    """A hand-in was looked through, and holds no Python."""


class Files:
    """One student's files on their way to being loaded."""

    def __init__(self, student: Student, wanted: Wanted, scratch: Path) -> None:
        self.members = student.members
        self.helpers = student.helpers
        self.wanted = wanted
        self.notes: list[str] = []
        """Each choice that was made among the files."""
        self.doubts = list(student.doubts)
        """Each place where the work may lie, and which could not be opened."""
        self._scratch = scratch
        self._unpacker = archives.Unpacker()
        self._copy_count = 0
        self.folder: Path | None = None
        """The folder in which the files now lie."""
        if not student.borrowed:  # In its own folder, the code could import another's answer.
            self.folder = _common_folder(self.members + self.helpers)
        if self.folder is None:
            self._copy(self.members)

    @property
    def is_copied(self) -> bool:
        """Do the files lie in a temporary folder, and no longer where the download has them?"""
        return self._copy_count > 0

    def _copy(self, members: list[Member]) -> None:
        """Write these members and the helpers to a new folder, and go on with those copies."""
        folder = self._scratch / str(self._copy_count + 1)
        unpacker = archives.Unpacker()  # Its limits are for one copy.
        unpacker.unpack(self.helpers, folder)
        self.members = unpacker.unpack(members, folder)
        self.folder = folder
        self._unpacker = unpacker
        self._copy_count += 1

    def unzip(self) -> None:
        """Unpack every zip file, and those inside them."""
        tried: set[str] = set()
        for depth in range(MAX_NESTING + 1):
            new_names = [each.name for each in self._zips() if each.name not in tried]
            tried.update(new_names)
            for name in new_names:
                try:
                    if depth == MAX_NESTING:
                        raise NotOpened(f"Its zip files are nested over {depth} deep, the limit.")
                    self._unpack_zip(name)
                except NotOpened as error:
                    self.note_not_unpacked(name, str(error))
        if layouts.is_a_class(self.members, self.wanted):
            raise NotOpened("It holds the work of several students. Name that download by itself.")

    def _zips(self) -> list[Member]:
        return [member for member in self.members if member.open and archives.is_zip(member.name)]

    def _unpack_zip(self, name: str) -> None:
        """Unpack one zip file beside itself, or into a folder of its own if names would clash."""
        if not self.is_copied:
            self._copy(self.members)
        archive = next(member for member in self._zips() if member.name == name)
        assert archive.path and self.folder
        with archives.in_zip(archive.path) as contents:
            placed = [member.named(*archive.parts[:-1], *member.parts) for member in contents]
            taken = {member.name.casefold() for member in self.members if member.open}
            if any(member.name.casefold() in taken for member in placed):
                own_folder = archive.name.replace("/", "_").replace(".", "_")
                placed = [member.named(own_folder, *member.parts) for member in contents]
            self.members = self.members + self._unpacker.unpack(placed, self.folder)

    def note_not_unpacked(self, archive: str, cause: str) -> None:
        """Note a doubt about an archive, unless someone has unpacked it to a folder of its name."""
        folder = re.sub(r"(?i)(\.tar)?\.\w+$", "/", archive)
        if any(member.open and member.name.startswith(folder) for member in self.members):
            self.notes.append(f"The folder {folder} is read in place of {archive}.")
        else:
            self.doubts.append(cause)

    def rename_text(self) -> None:
        """Give a name for code to each file such as `nim.py.txt`."""
        taken = {member.parts for member in self.members}
        as_code = {}
        for member in self.members:
            name = self._name_as_code(member)
            if name is None:
                continue
            folders = member.parts[:-1]
            if (*folders, name) in taken:
                name = member.file_name.replace(".", "_") + Path(name).suffix
            as_code[member] = member.named(*folders, name)
            self.notes.append(f"{member.name} was read as {name}.")
        if as_code:
            self._copy([as_code.get(member, member) for member in self.members])

    def _name_as_code(self, member: Member) -> str | None:
        """Return the name that a text file should have, if it is really code."""
        name = choosing.code_name(member.file_name)
        if not member.open or name is None or _is_document(member):
            return None
        if re.search(r"(?i)\.(py|ipynb)\W", member.file_name):
            return name
        if self.wanted.is_defined_in(member) and sources.parsed(sources.text_of(member)):
            return name
        return None

    def restore_names(self) -> None:
        """Let the code find `helper.py`, if the download has renamed it to `helper (1).py`."""
        files = self.members + self.helpers
        if all(renamed.original_name(file.file_name) == file.file_name for file in files):
            return
        modules = []
        strings = []
        for file in self.wanted.code(files):
            mentions = sources.mentions(file)
            modules += mentions.modules
            strings += mentions.strings
        restored = []
        for versions in renamed.versions(files, modules, strings):
            if len(versions.files) > 1:
                self._note_rival_versions(versions)
            elif not versions.has_that_name:
                (file,) = versions.files
                restored.append(file.named(*versions.parts))
                self.notes.append(f"{file.name} was read as {restored[-1].name}.")
        if restored:
            self.helpers = self.helpers + restored
            self._copy(self.members)

    def _note_rival_versions(self, versions: renamed.Versions) -> None:
        """Note that the code needs a file of which there are several. Stop if none has its name."""
        if all(self.wanted.is_answer(file) for file in versions.files):
            return  # Choosing among answers is a later step.
        needed = "/".join(versions.parts)
        rivals = " or ".join(file.name for file in versions.files)
        cause = f"It needs {needed}, which may be {rivals}. Remove those that don't count."
        if not versions.has_that_name or versions.files[0] in self.helpers:
            raise NotOpened(cause)
        self.doubts.append(cause)

    def with_root_importable(self, answers: list[Member]) -> list[Member]:
        """Let `src/nim.py` import what lies above it, and return the answers as they then lie.

        A script finds the modules beside it, so those that it needs are copied there.
        """
        folders = {answer.parts[:-1] for answer in answers if len(answer.parts) > 1}
        if not folders:
            return answers
        code = self.wanted.code(self.members + self.helpers)
        imported = {module for file in code for module in sources.mentions(file).modules}
        copies = []
        for folder in folders:
            copies += _copies_from_above(folder, imported - sys.stdlib_module_names, code)
        if not copies:
            return answers
        self._copy(self.members + copies)
        moved = {member.parts: member for member in self.members}
        return [moved[answer.parts] for answer in answers]

    def with_starters(self, answers: list[Member], starters: tuple[Member, ...]) -> list[Member]:
        """Put the missing starter files beside each answer, and return the answers as they lie."""
        present = {file.name.casefold() for file in self.members + self.helpers}
        lacking = []
        for folder in {answer.parts[:-1] for answer in answers}:
            placed = [starter.named(*folder, *starter.parts) for starter in starters]
            lacking += [file for file in placed if file.name.casefold() not in present]
        if not lacking:
            return answers
        self.helpers = self.helpers + lacking
        self._copy(self.members)
        moved = {member.parts: member for member in self.members}
        return [moved[answer.parts] for answer in answers]


def _copies_from_above(
    folder: tuple[str, ...], modules: set[str], code: list[Member]
) -> list[Member]:
    """Return a copy in `folder` of each module that it lacks, from the nearest folder above."""
    missing = modules - _modules_in(folder, code).keys()
    copies = []
    for depth in reversed(range(len(folder))):
        for name, files in _modules_in(folder[:depth], code).items():
            if name in missing:
                missing.remove(name)
                copies += [file.named(*folder, *file.parts[depth:]) for file in files]
    return copies


def _modules_in(folder: tuple[str, ...], code: list[Member]) -> dict[str, list[Member]]:
    """Return the modules and packages that lie in a folder, each with its files."""
    modules: dict[str, list[Member]] = {}
    for member in code:
        if member.parts[: len(folder)] == folder:
            name = member.parts[len(folder)].removesuffix(".py")
            modules.setdefault(name, []).append(member)
    return modules


def _is_document(member: Member) -> bool:
    """Does the file begin as a document or an archive does, whatever its name says?"""
    longest = max(len(signature) for signature in _DOCUMENT_SIGNATURES)
    return member.read(longest).startswith(_DOCUMENT_SIGNATURES)


def _common_folder(members: list[Member]) -> Path | None:
    """Return the folder in which all the files lie already, under their own names, if any."""
    folders = set()
    for member in members:
        if not member.open:
            continue
        depth = len(member.parts)
        if member.path is None or member.path.parts[-depth:] != member.parts:
            return None
        folders.add(member.path.parents[depth - 1])
    return folders.pop() if len(folders) == 1 else None
