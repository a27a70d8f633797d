"""Facts about the world outside a process, which a stored result may depend on.

A worker notes each fact when its bot first relies on it (see `_runner/observing/`). In a later
run, the referee finds out whether the fact still holds (see `inputs.py` there).
"""

import hashlib
import os
import re
import stat
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import NamedTuple

MISSING = "missing"
UNKNOWN = "unknown"
"""The value of a fact that can't be checked. Such a fact never holds."""

PATH_KINDS = ("content", "listing", "size", "type")
"""The kinds of fact whose subject is a path."""

_OF_THE_SESSION = re.compile(
    r"_|(OLD)?PWD|SHLVL|LINES|COLUMNS|DISPLAY|WINDOWID|STY|GPG_TTY|DBUS_SESSION_BUS_ADDRESS"
    r"|(SSH|TMUX|XDG_SESSION|GNOME_TERMINAL|KONSOLE|VSCODE|WSL|WT|TURNKIT)(_.*)?"
)
"""Environment variables that only tell one terminal from the next."""


class Fact(NamedTuple):
    """For example, that the `content` of `/bots/weights.txt` has a certain digest."""

    kind: str
    subject: str
    value: str


def digest(texts: Iterable[str]) -> str:
    """A short text that changes whenever one of these does."""
    return hashlib.sha256(ascii(list(texts)).encode()).hexdigest()[:32]


def environment() -> str:
    """A digest of the environment variables that another program is given."""
    names = sorted(name for name in os.environ if not _OF_THE_SESSION.fullmatch(name))
    return digest(f"{name}={os.environ[name]}" for name in names)


def _status(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except (OSError, ValueError):
        return None


def type_of(path: str) -> str:
    """Whether the path is a file, a folder, something else or missing."""
    status = _status(path)
    if status is None:
        return MISSING
    if stat.S_ISDIR(status.st_mode):
        return "folder"
    return "file" if stat.S_ISREG(status.st_mode) else "special"


def size_of(path: str) -> str:
    """The size of a file. For anything else, its type."""
    status = _status(path)
    if status and stat.S_ISREG(status.st_mode):
        return f"{status.st_size} bytes"
    return type_of(path)


def stamp_of(path: str) -> str:
    """A text that changes whenever the file is written. It is far quicker than `content_of`."""
    status = _status(path)
    if status and stat.S_ISREG(status.st_mode):
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return type_of(path)


def content_of(path: str) -> str:
    """A digest of a file's bytes. A pipe or a device can't be read twice, so it is unknown."""
    found = type_of(path)
    if found != "file":
        return UNKNOWN if found == "special" else found
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except PermissionError:
        return "forbidden"
    except OSError:
        return UNKNOWN


def listing_of(path: str) -> str:
    """A digest of the names in a folder, without those that Python and SQLite add for a while."""
    try:
        names = os.listdir(path)
        return digest(sorted(n for n in names if not n.endswith(("__pycache__", "-journal"))))
    except (OSError, ValueError):
        return type_of(path)


def code_of(package: str) -> str:
    """A digest of all the Python files of an installed package, or of one module."""
    spec = find_module(package)
    if spec is None:
        return MISSING
    folders = spec.submodule_search_locations or []
    files = [str(file) for folder in folders for file in sorted(Path(folder).rglob("*.py"))]
    return digest(map(content_of, files or [spec.origin or ""]))


def find_module(name: str) -> ModuleSpec | None:
    """Where `import name` would find the module. Nothing is imported, not even its package."""
    package, _, last = name.rpartition(".")
    if not package:
        return ask_finders(sys.meta_path, name, None)
    parent = find_module(package)
    if parent is None or parent.submodule_search_locations is None:
        return None
    return PathFinder.find_spec(last, list(parent.submodule_search_locations))


def ask_finders(
    finders: Iterable[object], name: str, path: Sequence[str] | None
) -> ModuleSpec | None:
    """The first answer that one of the import system's finders gives."""
    for finder in finders:
        find_spec = getattr(finder, "find_spec", None)
        spec: ModuleSpec | None = find_spec(name, path, None) if find_spec else None
        if spec:
            return spec
    return None


def file_of(spec: ModuleSpec | None) -> str:
    """The file that holds a module's code. If it has none, a word that says why not."""
    if spec is None:
        return MISSING
    return spec.origin if spec.origin and spec.has_location else "no file"
