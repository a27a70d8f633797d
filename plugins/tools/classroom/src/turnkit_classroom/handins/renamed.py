"""Files that were renamed on their way, as `helper.py` is to `helper (1).py` or `helper-1.py`."""

import re
import sys
from collections.abc import Iterable

import attrs

from turnkit_classroom.handins.archives import Member

MAX_SOURCE = 10_000_000
"""How many bytes of a file are read, to search it or to compare it."""
CANVAS_SUFFIX = r"-(?:[0-9]{1,2}|[0-9a-f-]{36})"
"""A pattern for what Canvas adds to the name of a file that it has seen before: `-1`, or a UUID."""
_CANVAS_SUFFIX_AT_END = re.compile(rf"(?<=.){CANVAS_SUFFIX}$")
_COPY_SUFFIX = re.compile(r"(?i)(?<=.)(?: ?\([0-9]+\)|(?: -)? copy(?: [0-9]+)?)$")


def without_copy_suffix(stem: str) -> str:
    """Return `nim` for `nim (1)` and `nim copy`, which a browser and a file manager make of it."""
    return _COPY_SUFFIX.sub("", stem)


def unversioned_stem(name: str) -> str:
    """Return what a file's versions have in common: `nim` for `nim-1.py` and `nim (1).ipynb`."""
    stem = without_copy_suffix(name.partition(".")[0])
    return re.sub(r"-[0-9]{1,2}$", "", stem)


def original_name(name: str) -> str:
    """Return a file's name without all that browsers and systems add: `a.py` for `a (1)-2.py`."""
    stem, dot, ending = name.partition(".")
    while True:
        shorter = _CANVAS_SUFFIX_AT_END.sub("", without_copy_suffix(stem))
        if shorter == stem:
            return stem + dot + ending
        stem = shorter


def visible_name(name: str) -> str:
    """Return a name for a file that has lost its system's prefix: neither hidden nor empty."""
    return name.lstrip(".") or "file"


@attrs.frozen
class Versions:
    """The files in one folder that had the same name at first, each with another content."""

    parts: tuple[str, ...]
    """The path by which the student's code asks for the file."""
    files: list[Member]
    has_that_name: bool
    """Does one of the files still have the name that the code asks for?"""


def versions(
    members: list[Member], modules: Iterable[str], strings: Iterable[str]
) -> list[Versions]:
    """Return the versions of each renamed file that the code imports, or names in a string."""
    needed = {f"{module}.py" for module in modules if module not in sys.stdlib_module_names}
    needed |= {text.rpartition("/")[2] for text in strings if not text.endswith(".py")}

    files_by_path: dict[tuple[str, ...], list[Member]] = {}
    for member in members:
        name = member.file_name
        if name not in needed:
            name = original_name(name)
        if member.open and name in needed:
            files_by_path.setdefault((*member.parts[:-1], name), []).append(member)

    found = []
    for parts, files in files_by_path.items():
        if all(file.parts == parts for file in files):
            continue  # Nothing was renamed.
        by_content = {file.read(MAX_SOURCE).replace(b"\r", b""): file for file in files}
        has_that_name = any(file.parts == parts for file in files)
        found.append(Versions(parts, list(by_content.values()), has_that_name))
    return found
