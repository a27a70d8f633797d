"""Reads the part of a download that a pattern picks, such as `love*.py` or `*/nim.py`."""

import fnmatch
import itertools
import re

import attrs

from turnkit_classroom.handins import plain, systems
from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.choosing import is_code
from turnkit_classroom.handins.layouts import Reader
from turnkit_classroom.handins.students import Grouping, entries_of
from turnkit_classroom.results import IGNORED, NOT_MATCHED, Unused


def has_wildcard(text: str) -> bool:
    """Is this part of a path a pattern, and not a plain name?"""
    return any(sign in text for sign in "*?[")


def read_flat(reader: Reader, members: list[Member], folder: str, pattern: str) -> Grouping:
    """Return the students of a download who have an entry that a pattern of one level matches."""
    # A pattern for code settles that the students are files, unless a system has named them.
    has_system = bool(systems.groupings(entries_of(members), reader.wanted))
    if is_code(pattern) and not has_system and not reader.layout:
        reader = attrs.evolve(reader, layout="files")
    everybody = reader.read(members, folder)
    if everybody.layout not in plain.LAYOUTS:
        # `*.py` becomes `*`, since whoever sent a PDF or a zip in place of Python needs a row too.
        pattern = re.sub(r"(?i)(?<=\*)\.(pyw?|ipynb)$", "", pattern)

    picked = Grouping(everybody.layout)
    for student in everybody.students:
        if not any(_is_picked(entry, pattern) for entry in student.top_entries):
            picked.unused += [Unused(entry, NOT_MATCHED) for entry in student.top_entries]
            continue
        picked.students.append(student)
        if everybody.layout == "files" and is_code(pattern):
            # The student's other files are not marked, but the picked ones may need them.
            others = [each for each in student.members if not _is_picked(each.parts[0], pattern)]
            student.members = [each for each in student.members if each not in others]
            student.helpers += others
            picked.unused += [Unused(each.name, NOT_MATCHED) for each in others]
    for unused in everybody.unused:
        if _is_picked(unused.file, pattern) or unused.reason == IGNORED:
            picked.unused.append(unused)
        else:
            picked.unused.append(Unused(unused.file, NOT_MATCHED))
    return picked


def _is_picked(entry: str, pattern: str) -> bool:
    """Does the pattern match the entry? `*.py` also matches `ADA.PY`."""
    with_small_ending = re.sub(r"\.\w+$", lambda ending: ending[0].lower(), entry)
    return fnmatch.fnmatch(entry, pattern) or fnmatch.fnmatch(with_small_ending, pattern)


def read_nested(reader: Reader, members: list[Member], folder: str, pattern: list[str]) -> Grouping:
    """Return a student for each folder that a pattern of several levels reaches.

    The last level with a wildcard picks the students. The levels above it pick their sections.
    """
    *section_levels, student_level = _levels_down_to_students(pattern)
    depth = len(section_levels)
    sections: dict[tuple[str, ...], list[Member]] = {}
    passed_over = []
    for member in members:
        is_reached = all(map(fnmatch.fnmatch, member.parts, section_levels))
        if is_reached and len(member.parts) > depth:
            sections.setdefault(member.parts[:depth], []).append(member.below(depth))
        elif member.open or not is_reached:
            passed_over.append("/".join(member.parts[:depth]))

    whole = Grouping("folders")
    whole.unused = [Unused(file, NOT_MATCHED) for file in dict.fromkeys(passed_over)]
    wants_code_in_folders = is_code(pattern[-1]) and pattern[0] != "**"
    for path, contents in sections.items():
        section = read_flat(reader, contents, path[-1] if path else folder, student_level)
        if wants_code_in_folders and section.layout in ("files", "mixed"):
            _leave_out_loose_code(section)
        if section.students:
            whole.layout = section.layout
        for student in section.students:
            whole.students.append(attrs.evolve(student, name="/".join([*path, student.name])))
        for unused in section.unused:
            whole.unused.append(attrs.evolve(unused, file="/".join([*path, unused.file])))
    return whole


def _levels_down_to_students(pattern: list[str]) -> list[str]:
    """Return a pattern's levels down to the one that names students: `*` for `*/src/nim.py`."""
    folders = pattern[:-1] if is_code(pattern[-1]) else pattern
    levels = list(itertools.takewhile(lambda level: level != "**", folders)) or ["*"]
    while len(levels) > 1 and not has_wildcard(levels[-1]):
        levels.pop()
    return levels


def _leave_out_loose_code(grouping: Grouping) -> None:
    """Take out the scripts that lie beside the folders, since `*/nim.py` doesn't match those."""
    in_folders = []
    for student in grouping.students:
        if all(is_code(entry) for entry in student.top_entries):
            grouping.unused += [Unused(entry, NOT_MATCHED) for entry in student.entries]
        else:
            in_folders.append(student)
    grouping.students = in_folders
    grouping.layout = "folders"
