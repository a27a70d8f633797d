"""Clears away what is not a class's work: hidden files, ignored ones, and wrapping folders."""

import fnmatch
import re

import attrs

from turnkit_classroom.handins import moodle, systems
from turnkit_classroom.handins.archives import CLUTTER, UNPACKED, Member
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.students import Entries, entries_of, inside
from turnkit_classroom.results import IGNORED, Unused

_TEACHERS_NOTES = re.compile(r"(?i)readme.*|.*\.(csv|tsv|xlsx?|ods)")
_PAGE_HEAD_BYTES = 2000


def matches(entry: str, pattern: str) -> bool:
    """Is this the file or the folder that the teacher means by a pattern for `--ignore`?"""
    pattern = pattern.rstrip("/\\")
    return entry == pattern or fnmatch.fnmatch(entry, pattern)


def without_clutter(members: list[Member], ignore: tuple[str, ...]) -> tuple[Entries, list[Unused]]:
    """Return the entries that may be somebody's, and those that can't be."""
    entries = {}
    unused = []
    for entry, contents in entries_of(members).items():
        top = contents[0]
        if any(matches(entry, pattern) for pattern in ignore):
            unused.append(Unused(entry, IGNORED))
        elif len(top.parts) == 1 and top.skipped in (CLUTTER, UNPACKED):
            unused.append(Unused(entry, top.skipped))
        elif _is_feedback(contents) and not moodle.is_named_so(entry):
            unused.append(Unused(entry, "feedback from an earlier run"))
        else:
            entries[entry] = contents
    return entries, unused


def _is_feedback(members: list[Member]) -> bool:
    """Are these files all pages that `--feedback` wrote?"""
    files = [member for member in members if member.open]
    return bool(files) and all(
        file.name.endswith(".html") and b"<title>Feedback for" in file.read(_PAGE_HEAD_BYTES)
        for file in files
    )


@attrs.define
class Unwrapped:
    """A download without the lone folders around it, as when it was unpacked and zipped again."""

    members: list[Member]
    """What the innermost of those folders holds."""
    wrappers: list[str] = attrs.Factory(list)
    """The names of the folders, the outermost first."""
    unused: list[Unused] = attrs.Factory(list)
    """What lay beside the folders."""

    def folder_name(self, download: str) -> str:
        """Return the name of the folder that holds the members, in a download of this name."""
        return self.wrappers[-1] if self.wrappers else download


def unwrap(members: list[Member], ignore: tuple[str, ...] = ()) -> Unwrapped:
    """Go into a download's only folder, for as long as there is only one."""
    found = Unwrapped(members)
    while True:
        entries, beside = without_clutter(found.members, ignore)
        others = []
        for entry, contents in entries.items():
            if contents[0].is_loose and _TEACHERS_NOTES.fullmatch(entry):
                beside.append(Unused(entry, "neither code nor a student's document"))
            else:
                others.append(entry)
        if len(others) != 1 or systems.groupings(entries, Wanted()):
            return found
        (folder,) = others
        if all(len(member.parts) == 1 for member in entries[folder]):
            return found  # It is a file, or an empty folder.
        for each in beside:
            found.unused.append(attrs.evolve(each, file="/".join([*found.wrappers, each.file])))
        found.wrappers.append(folder)
        found.members = inside(entries[folder])
