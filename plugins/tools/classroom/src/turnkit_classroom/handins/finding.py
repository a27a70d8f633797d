"""Turns what the teacher typed into hand-ins: players, patterns, folders and zip files."""

import collections
import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import attrs

import turnkit
from turnkit import Entrant, LimitReached, TurnkitError
from turnkit_classroom.handins import archives, clutter, layouts, moodle, patterns, strays, systems
from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.census import Census
from turnkit_classroom.handins.choosing import Wanted, is_code
from turnkit_classroom.handins.layouts import Reader
from turnkit_classroom.handins.opening import HandIn
from turnkit_classroom.handins.strays import Course
from turnkit_classroom.handins.students import Entries, Grouping, Student, entries_of
from turnkit_classroom.results import IGNORED, LAYOUTS, NOT_MATCHED, Author, Download

MAX_HAND_INS = 2_000
_SPEC = re.compile(r"(?P<path>.+?)(?P<tail>:(?P<function>\w*)(?::.*)?)?", re.DOTALL)
"""A path, perhaps with a function and its options: `class.zip:best:depth=3`."""


@attrs.define
class Found:
    """The hand-ins to mark, with distinct names, and an account of each download."""

    hand_ins: list[HandIn] = attrs.Factory(list)
    downloads: list[Download] = attrs.Factory(list)

    def finish(self) -> None:
        """Check the number of hand-ins, and give each a name of its own."""
        count = len(self.hand_ins)
        if count > MAX_HAND_INS:
            raise LimitReached(f"That makes {count:,} players; the limit is {MAX_HAND_INS:,}.")
        _make_names_distinct(self.hand_ins)

    def has_ignored(self, pattern: str) -> bool:
        """Has this pattern for `--ignore` left out something in one of the downloads?"""
        for download in self.downloads:
            for unused in download.unused:
                name = unused.file.rpartition("/")[2]
                if unused.reason == IGNORED and clutter.matches(name, pattern):
                    return True
        return False


@attrs.frozen
class DownloadSpec:
    """A download as the teacher named it, such as `class/*/nim.py:best`."""

    path: str
    """All that stands before the function, as it was typed."""
    root: Path
    """The folder or the file that the path names before its first wildcard."""
    pattern: list[str]
    """The path's levels from there on."""
    wanted: Wanted
    tail: str
    """All that follows the path, with its colon."""


def find(
    given: Iterable[Any],
    installed: set[str],
    cleanup: contextlib.ExitStack,
    layout: str = "",
    course: Course | None = None,
) -> Found:
    """Find whose each file is. Nothing is unpacked yet; zip files stay open until `cleanup`.

    `installed` holds the names of the installed players, which win over a folder of that name.
    """
    check_layout(layout)
    found = Found()
    for player in given:
        if spec := _as_download(player, installed, layout):
            add_download(found, spec, layout, course or Course(), cleanup)
        else:
            found.hand_ins += [_named_by_itself(each) for each in turnkit.entrants([player])]
    found.finish()
    return found


def check_layout(layout: str) -> None:
    """Refuse a `--layout` that doesn't exist."""
    if layout and layout not in LAYOUTS:
        raise TurnkitError(f"There is no layout '{layout}'. Choose from: {', '.join(LAYOUTS)}.")


def check_ignored(found: Found, ignore: Iterable[str]) -> None:
    """Refuse a pattern for `--ignore` that has matched nothing, as it is probably mistyped."""
    for pattern in ignore:
        if not found.has_ignored(pattern):
            raise TurnkitError(
                f"--ignore {pattern} matches nothing. Give the name, without a path, of a file or "
                "a folder that lies beside the hand-ins."
            )


def _as_download(player: Any, installed: set[str], layout: str) -> DownloadSpec | None:
    """Return the download that a player's spec names. None for what core finds by itself."""
    spec = _SPEC.fullmatch(player.strip()) if isinstance(player, str) else None
    if spec is None or spec["path"] in installed:
        return None
    function = spec["function"] or ""
    path = Path(os.path.expanduser(spec["path"]))
    pattern: list[str] = []
    if os.path.isfile(path) and not archives.is_zip(path.name):
        if not function or is_code(path.name):
            return None
        root = path  # The file is code under another name, such as `nim.txt`.
    else:
        root, pattern = split_at_wildcard(path, layout)
        if not os.path.isdir(root) and not any(archives.is_zip(part) for part in root.parts):
            return None
    wanted = Wanted(function, _wanted_file(pattern, layout))
    return DownloadSpec(spec["path"], root, pattern, wanted, spec["tail"] or "")


def split_at_wildcard(path: Path, layout: str) -> tuple[Path, list[str]]:
    """Return the part of a path before its first wildcard, and the levels from there on."""
    parts = path.parts
    for index, part in enumerate(parts):
        # A folder may really be called `hw[1]`.
        if patterns.has_wildcard(part) and not os.path.exists(Path(*parts[: index + 1])):
            return Path(*parts[:index]), list(parts[index:])
    if layout == "one" and is_code(path.name):
        return path.parent, [path.name]  # The student may have given the file another name.
    return path, []


def _named_by_itself(entrant: Entrant) -> HandIn:
    """Return the hand-in for a single player.

    A file that was picked out of a download is still its owner's, for a gradebook. So the file's
    name and its folder's name are read as a system's, or else as the student's own.
    """
    hand_in = HandIn(entrant.name, entrant.spec, entrant=entrant)
    if file := entrant.file:
        names = [Member((name,), None) for name in (file.parent.name, file.name)]
        if groupings := systems.groupings(entries_of(names), Wanted()):
            hand_in.student = groupings[0].students[0]
        else:
            author = Author(file.stem, other_readings=((file.parent.name, ""),))
            hand_in.student = Student("", authors=[author])
    return hand_in


def _make_names_distinct(hand_ins: list[HandIn]) -> None:
    """Give namesakes their longer labels, and number those who still share a name."""
    uses = collections.Counter(hand_in.name for hand_in in hand_ins)
    seen: collections.Counter[str] = collections.Counter()
    for hand_in in hand_ins:
        is_label_better = uses[hand_in.name] > 1 and hand_in.student.system != "gradescope"
        name = hand_in.label if is_label_better else hand_in.name
        seen[name] += 1
        if seen[name] > 1:
            name = f"{name} #{seen[name]}"
        hand_in.name = name.encode(errors="backslashreplace").decode()  # It may not be valid text.


def add_download(
    found: Found, spec: DownloadSpec, layout: str, course: Course, cleanup: contextlib.ExitStack
) -> None:
    """Add a hand-in for each student of a download, and the account of how it was read."""
    wanted = spec.wanted
    root = spec.root
    if os.path.isfile(root) and not archives.is_zip(root.name):
        grouping = _single_file(root)
        root = root.parent
    else:
        grouping = _read(spec, Reader(wanted, layout, course.ignore), cleanup)
    if not grouping.students:
        raise _nobody(spec.path, grouping, layout)
    for student in grouping.students:
        if not student.authors:
            student.authors = [Author(student.name.rpartition("/")[2], student.id)]
    strays.set_aside(grouping, course, wanted, spec.path, layout)

    census = Census(grouping.students, wanted)
    for student in grouping.students:
        hand_in = HandIn(
            name=student.name,
            label=f"{root / student.name}{spec.tail}",
            student=student,
            wanted=wanted,
            tail=spec.tail,
            census=census,
            pattern=_way_to_name_a_file(root, grouping.layout),
            starters=course.starters,
        )
        found.hand_ins.append(hand_in)
    count = len(grouping.students)
    found.downloads.append(Download(spec.path, grouping.layout, count, tuple(grouping.unused)))


def _wanted_file(pattern: list[str], layout: str) -> str:
    """Return the part of a pattern that picks among each student's files, if it has one."""
    picks_students = len(pattern) == 1 and layout != "one"
    if pattern and is_code(pattern[-1]) and not picks_students:
        return pattern[-1]
    return ""


def _way_to_name_a_file(root: Path, layout: str) -> str:
    """Return what the teacher can type before a file's name to say that this file counts."""
    if layout == "one":
        return f"{root}/"
    if layout in ("files", "mixed"):
        return ""
    return f"{root}/*/"


def _single_file(path: Path) -> Grouping:
    """Return the grouping of a download that is just one file."""
    beside = archives.in_folder(path.parent, enters=lambda folder: False)
    own = [member for member in beside if member.parts == (path.name,)]
    return Grouping("one", [Student(path.name.partition(".")[0], members=own)])


def _read(spec: DownloadSpec, reader: Reader, cleanup: contextlib.ExitStack) -> Grouping:
    """Return the students of a folder or a zip file, or those of them whom a pattern picks."""
    root, pattern = spec.root, spec.pattern
    name = root.stem if root.is_file() else root.absolute().name
    if not pattern or reader.layout == "one":
        members = _members(root, reader.wanted, cleanup)
        return reader.read_whole(members, name, is_archive=not root.is_dir())
    if len(pattern) > 1:
        return patterns.read_nested(reader, _members(root, reader.wanted, cleanup), name, pattern)
    if is_code(pattern[0]) and root.is_dir():
        # `*.py` may be typed in a home folder, so only the folders that Moodle named are entered.
        members = archives.in_folder(root, enters=moodle.is_named_so)
    else:
        members = _members(root, reader.wanted, cleanup)
    return patterns.read_flat(reader, members, name, pattern[0])


def _nobody(path: str, grouping: Grouping, layout: str) -> TurnkitError:
    """Return the error for a download in which no student was found."""
    if not grouping.unused or any(each.reason == NOT_MATCHED for each in grouping.unused):
        return TurnkitError(f"No file matches {path}. Check the path.")
    first = grouping.unused[0]
    advice = "Check the path and --layout." if layout else "Check the path."
    return TurnkitError(f"There is no hand-in in {path}: {first.file} is {first.reason}. {advice}")


def _members(root: Path, wanted: Wanted, cleanup: contextlib.ExitStack) -> list[Member]:
    """Return all that a download holds. `root` may be a folder inside a zip file."""
    if os.path.isdir(root):
        listed = archives.in_folder(root)
        entries = entries_of(listed)
        members = []
        for member in listed:
            members += _opened_if_class(member, entries, wanted, cleanup)
        return members
    zip_file = next(
        path for path in (root, *root.parents) if archives.is_zip(path.name) and not path.is_dir()
    )
    folder = root.relative_to(zip_file).parts
    depth = len(folder)
    return [
        member.below(depth)
        for member in cleanup.enter_context(archives.in_zip(zip_file))
        if member.parts[:depth] == folder and len(member.parts) > depth
    ]


def _opened_if_class(
    member: Member, beside: Entries, wanted: Wanted, cleanup: contextlib.ExitStack
) -> list[Member]:
    """Return a member as it is; or, for a zip file that is a download itself, what that holds.

    Such a zip file counts as a folder, and not as one student's work. It stays open until
    `cleanup`. If it has been unpacked where it lies, only what is missing there is taken from it.
    """
    if not (member.is_loose and member.path and archives.is_zip(member.name)):
        return [member]
    with contextlib.suppress(archives.NotOpened), contextlib.ExitStack() as stack:
        contents = stack.enter_context(archives.in_zip(member.path))
        unpacked_hand_ins = [
            entry
            for entry, members in entries_of(contents).items()
            if entry in beside and wanted.may_be_in(members)
        ]
        if len(unpacked_hand_ins) > 1:
            cleanup.enter_context(stack.pop_all())
            missing = [each for each in contents if each.parts[0] not in beside]
            return [Member(member.parts, None, skipped=archives.UNPACKED), *missing]
        if layouts.is_a_class(contents, wanted):
            cleanup.enter_context(stack.pop_all())
            return [each.named(member.name, *each.parts) for each in contents]
    return [member]
