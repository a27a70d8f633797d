"""Turns what the teacher typed into hand-ins: players, patterns, folders and zip files."""

import collections
import contextlib
import fnmatch
import itertools
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import attrs

import turnkit
from turnkit import Entrant, LimitReached, TurnkitError
from turnkit_classroom.handins import archives, layouts, moodle, plain, strays
from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.census import Census
from turnkit_classroom.handins.choosing import Wanted, is_code
from turnkit_classroom.handins.layouts import Reader
from turnkit_classroom.handins.opening import HandIn
from turnkit_classroom.handins.strays import Course
from turnkit_classroom.handins.students import Entries, Grouping, Student, entries_of
from turnkit_classroom.results import IGNORED, LAYOUTS, NOT_MATCHED, Author, Download, Unused

MAX_HAND_INS = 2_000
_SPEC = re.compile(r"(?P<path>.+?)(?P<tail>:(?P<function>\w*)(?::.*)?)?", re.DOTALL)
_WILD = re.compile(r"[*?[]")


@attrs.define
class Found:
    """The hand-ins to mark, with distinct names, and an account of each download."""

    hand_ins: list[HandIn] = attrs.Factory(list)
    downloads: list[Download] = attrs.Factory(list)


def find(
    given: Iterable[Any],
    installed: set[str],
    cleanup: contextlib.ExitStack,
    layout: str = "",
    course: Course | None = None,
) -> Found:
    """Find whose each file is. Nothing is unpacked yet; zip files stay open until `cleanup`."""
    if layout and layout not in LAYOUTS:
        raise TurnkitError(f"There is no layout '{layout}'. Choose from: {', '.join(LAYOUTS)}.")
    found, course = Found(), course or Course()
    for each in given:
        spec = _SPEC.fullmatch(each.strip()) if isinstance(each, str) else None
        place = _place(spec, layout) if spec and spec["path"] not in installed else None
        if spec and place:
            _add_download(found, spec, *place, layout, course, cleanup)
        else:
            found.hand_ins += map(_named_by_itself, turnkit.entrants([each]))
    _check_ignored(found.downloads, course.ignore)
    count = len(found.hand_ins)
    if count > MAX_HAND_INS:
        raise LimitReached(f"That makes {count:,} players; the limit is {MAX_HAND_INS:,}.")
    _make_names_distinct(found.hand_ins)
    return found


def _check_ignored(downloads: list[Download], patterns: Iterable[str]) -> None:
    unused = [each for download in downloads for each in download.unused]
    names = [each.file.rpartition("/")[2] for each in unused if each.reason == IGNORED]
    for pattern in patterns:
        if not any(layouts.matches(name, pattern) for name in names):
            raise TurnkitError(
                f"--ignore {pattern} matches nothing. Give the name, without a path, of a file or "
                "a folder that lies beside the hand-ins."
            )


def _make_names_distinct(hand_ins: list[HandIn]) -> None:
    uses = collections.Counter(hand_in.name for hand_in in hand_ins)
    seen: collections.Counter[str] = collections.Counter()
    for hand_in in hand_ins:
        is_label_better = uses[hand_in.name] > 1 and hand_in.student.system != "gradescope"
        name = hand_in.label if is_label_better else hand_in.name
        seen[name] += 1
        name = name if seen[name] == 1 else f"{name} #{seen[name]}"
        hand_in.name = name.encode(errors="backslashreplace").decode()  # It may not be valid text.


def _named_by_itself(entrant: Entrant) -> HandIn:
    """A file that was picked out of a download is still its owner's, for a gradebook."""
    hand_in = HandIn(entrant.name, entrant.spec, entrant=entrant)
    if file := entrant.file:
        owner = Student("", authors=[Author(file.stem, other_readings=((file.parent.name, ""),))])
        names = [Member((name,), None) for name in (file.parent.name, file.name)]
        groupings = layouts.system_groupings(entries_of(names), Wanted())
        hand_in.student = groupings[0].students[0] if groupings else owner
    return hand_in


def _place(spec: re.Match[str], layout: str) -> tuple[Path, list[str]] | None:
    """A folder or an archive, and a pattern below it. None for what core finds by itself."""
    path = Path(os.path.expanduser(spec["path"]))
    if os.path.isfile(path) and not archives.is_zip(path.name):
        is_misnamed = spec["function"] and not is_code(path.name)
        return (path, []) if is_misnamed else None
    parts = path.parts
    is_fixed = [
        not _WILD.search(p) or os.path.exists(Path(*parts[:i])) for i, p in enumerate(parts, 1)
    ]
    fixed = is_fixed.index(False) if False in is_fixed else len(parts)
    if fixed == len(parts) and is_code(path.name) and layout == "one":
        fixed -= 1  # The student may have given the file another name.
    root, pattern = Path(*parts[:fixed]), list(parts[fixed:])
    if os.path.isdir(root) or any(archives.is_zip(part) for part in root.parts):
        return root, pattern
    return None


def _add_download(
    found: Found,
    spec: re.Match[str],
    root: Path,
    pattern: list[str],
    layout: str,
    course: Course,
    cleanup: contextlib.ExitStack,
) -> None:
    tail = spec["tail"] or ""
    is_for_files = bool(pattern) and is_code(pattern[-1])
    # In a flat folder, the pattern picks students. Anywhere else, it picks among their files.
    is_flat = len(pattern) == 1 and layout != "one"
    wanted = Wanted(spec["function"] or "", pattern[-1] if is_for_files and not is_flat else "")
    reader = Reader(wanted, layout, course.ignore)
    name = root.stem if root.is_file() else root.absolute().name
    if os.path.isfile(root) and not archives.is_zip(root.name):
        beside = archives.in_folder(root.parent, lambda folder: False)
        own = [member for member in beside if member.parts == (root.name,)]
        grouping = Grouping("one", [Student(root.name.partition(".")[0], members=own)])
        root = root.parent
    elif is_flat and is_for_files and root.is_dir():
        grouping = _picked(reader, archives.in_folder(root, moodle.is_named_so), name, pattern[0])
    elif is_flat:
        grouping = _picked(reader, _members(root, wanted, cleanup), name, pattern[0])
    elif pattern and layout != "one":
        grouping = _in_folders(reader, _members(root, wanted, cleanup), name, pattern)
    else:
        members = _members(root, wanted, cleanup)
        grouping = reader.read_whole(members, name, is_archive=not root.is_dir())
    if not grouping.students:
        raise _nobody(spec["path"], grouping, layout)

    for student in grouping.students:
        student.authors = student.authors or [Author(student.name.rpartition("/")[2], student.id)]
    strays.set_aside(grouping, course, wanted, spec["path"], layout)

    patterns = {"one": f"{root}/", "files": "", "mixed": ""}
    way_to_name = patterns.get(grouping.layout, f"{root}/*/")
    census = Census(grouping.students, wanted)
    for student in grouping.students:
        label = f"{root / student.name}{tail}"
        found.hand_ins.append(
            HandIn(student.name, label, None, student, wanted, tail, census, way_to_name)
        )
    count = len(grouping.students)
    found.downloads.append(Download(spec["path"], grouping.layout, count, tuple(grouping.unused)))


def _nobody(path: str, grouping: Grouping, layout: str) -> TurnkitError:
    unused = [each for each in grouping.unused if each.reason != NOT_MATCHED]
    if not unused or len(unused) < len(grouping.unused):
        return TurnkitError(f"No file matches {path}. Check the path.")
    advice = "Check the path and --layout." if layout else "Check the path."
    return TurnkitError(
        f"There is no hand-in in {path}: {unused[0].file} is {unused[0].reason}. {advice}"
    )


def _members(root: Path, wanted: Wanted, cleanup: contextlib.ExitStack) -> list[Member]:
    """All that a download holds. `root` may be a folder inside a zip file."""
    if os.path.isdir(root):
        members = archives.in_folder(root)
        beside = entries_of(members)
        return [
            each for member in members for each in _opened_if_class(member, beside, wanted, cleanup)
        ]
    file = next(p for p in (root, *root.parents) if archives.is_zip(p.name) and not p.is_dir())
    inner = root.relative_to(file).parts
    members = cleanup.enter_context(archives.in_zip(file))
    depth = len(inner)
    return [m.below(depth) for m in members if m.parts[:depth] == inner and m.parts[depth:]]


def _opened_if_class(
    member: Member, beside: Entries, wanted: Wanted, cleanup: contextlib.ExitStack
) -> list[Member]:
    """A zip file that is a download itself counts as a folder, and not as one student's work."""
    if not (member.is_loose and member.path and archives.is_zip(member.name)):
        return [member]
    with contextlib.suppress(archives.NotOpened), contextlib.ExitStack() as stack:
        inner = stack.enter_context(archives.in_zip(member.path))
        unpacked = [own for entry, own in entries_of(inner).items() if entry in beside]
        if sum(map(wanted.may_be_in, unpacked)) > 1:
            cleanup.enter_context(stack.pop_all())
            missing = [each for each in inner if each.parts[0] not in beside]
            return [Member(member.parts, None, skipped=archives.UNPACKED), *missing]
        if layouts.is_a_class(inner, wanted):
            cleanup.enter_context(stack.pop_all())
            return [each.named(member.name, *each.parts) for each in inner]
    return [member]


def _picked(reader: Reader, members: list[Member], name: str, pattern: str) -> Grouping:
    """The students of a download who have a file or a folder that the pattern matches."""
    # A pattern for code settles that the students are files, unless a system has named them.
    has_system = bool(layouts.system_groupings(entries_of(members), reader.wanted))
    if is_code(pattern) and not has_system:
        reader = attrs.evolve(reader, layout=reader.layout or "files")
    grouping = reader.read(members, name)
    if grouping.layout not in plain.LAYOUTS:
        # Whoever sent a PDF or a zip in place of Python still needs a row.
        pattern = re.sub(r"(?i)(?<=\*)\.(pyw?|ipynb)$", "", pattern)

    def is_chosen(entry: str) -> bool:
        endings_alike = re.sub(r"\.\w+$", lambda ending: ending[0].lower(), entry)
        return fnmatch.fnmatch(entry, pattern) or fnmatch.fnmatch(endings_alike, pattern)

    picked = Grouping(grouping.layout)
    for student in grouping.students:
        if any(map(is_chosen, student.top_entries)):
            picked.students.append(student)
            if grouping.layout == "files" and is_code(pattern):
                others = [m for m in student.members if not is_chosen(m.parts[0])]
                student.members = [m for m in student.members if m not in others]
                student.helpers += others
                picked.unused += [Unused(member.name, NOT_MATCHED) for member in others]
        else:
            picked.unused += [Unused(entry, NOT_MATCHED) for entry in student.top_entries]
    for each in grouping.unused:
        is_shown = is_chosen(each.file) or each.reason == IGNORED
        picked.unused.append(each if is_shown else Unused(each.file, NOT_MATCHED))
    return picked


def _in_folders(reader: Reader, members: list[Member], name: str, pattern: list[str]) -> Grouping:
    """Each folder that the wildcards reach is one hand-in, however its files are nested."""
    is_for_folders = is_code(pattern[-1]) and pattern[0] != "**"
    levels = pattern[:-1] if is_code(pattern[-1]) else pattern
    levels = list(itertools.takewhile(lambda level: level != "**", levels)) or ["*"]
    while len(levels) > 1 and not _WILD.search(levels[-1]):
        levels.pop()
    above = len(levels) - 1
    sections: dict[tuple[str, ...], list[Member]] = {}
    passed_over: dict[str, None] = {}
    for member in members:
        is_reached = all(map(fnmatch.fnmatch, member.parts, levels[:above]))
        if is_reached and len(member.parts) > above:
            sections.setdefault(member.parts[:above], []).append(member.below(above))
        elif member.open or not is_reached:
            passed_over["/".join(member.parts[:above])] = None

    whole = Grouping("folders", unused=[Unused(file, NOT_MATCHED) for file in passed_over])
    for section, inner in sections.items():
        grouping = _picked(reader, inner, section[-1] if section else name, levels[-1])
        if is_for_folders and grouping.layout in ("files", "mixed"):
            _leave_loose_code(grouping)
        if grouping.students:
            whole.layout = grouping.layout
        for student in grouping.students:
            whole.students.append(attrs.evolve(student, name="/".join([*section, student.name])))
        for each in grouping.unused:
            whole.unused.append(attrs.evolve(each, file="/".join([*section, each.file])))
    return whole


def _leave_loose_code(grouping: Grouping) -> None:
    """A script that lies beside the folders that a pattern reaches is not matched by it."""
    loose = [student for student in grouping.students if all(map(is_code, student.top_entries))]
    grouping.students = [student for student in grouping.students if student not in loose]
    grouping.unused += [Unused(entry, NOT_MATCHED) for each in loose for entry in each.entries]
    grouping.layout = "folders"
