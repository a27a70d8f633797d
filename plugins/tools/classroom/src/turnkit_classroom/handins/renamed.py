"""Files that a download renamed, as `helper (1).py`, while the student's code wants `helper.py`."""

import re
import sys
from collections.abc import Iterable

import attrs

from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.choosing import MAX_SOURCE, without_copy_suffix

_SENT_AGAIN = re.compile(r"(?<=.)-(?:[0-9]{1,2}|[0-9a-f-]{36})$")
"""What Canvas adds to the name of a file that it has seen before."""


def first_name(name: str) -> str:
    """A file's name without what browsers and systems add: `a.py` for `a (1)-2.py`."""
    stem, dot, ending = name.partition(".")
    while (shorter := _SENT_AGAIN.sub("", without_copy_suffix(stem))) != stem:
        stem = shorter
    return stem + dot + ending


@attrs.frozen
class Versions:
    """The files in one folder that had the same name at first, each with another content."""

    parts: tuple[str, ...]
    """The path by which the student's code asks for the file."""
    files: list[Member]
    has_that_name: bool
    """Does one of them still have the name that the code asks for?"""


def versions(
    members: list[Member], modules: Iterable[str], strings: Iterable[str]
) -> list[Versions]:
    """The versions of each renamed file that the code imports, or that a string in it names."""
    needed = {f"{module}.py" for module in modules if module not in sys.stdlib_module_names}
    needed |= {text.rpartition("/")[2] for text in strings if not text.endswith(".py")}
    groups: dict[tuple[str, ...], list[Member]] = {}
    for member in members:
        name = member.parts[-1]
        wanted_as = name if name in needed else first_name(name)
        if member.open and wanted_as in needed:
            groups.setdefault((*member.parts[:-1], wanted_as), []).append(member)
    found = []
    for parts, files in groups.items():
        if any(file.parts != parts for file in files):
            by_content = {file.read(MAX_SOURCE).replace(b"\r", b""): file for file in files}
            has_that_name = any(file.parts == parts for file in files)
            found.append(Versions(parts, list(by_content.values()), has_that_name))
    return found
