"""Expands patterns such as `handins/*/*.py:best` into players with distinct, readable names."""

import ast
import collections
import contextlib
import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import attrs

from turnkit._base.errors import LimitReached, TurnkitError
from turnkit._loading.loader import PlayerLike, name_of
from turnkit._loading.scripts import MAX_MEGABYTES, parse, read_source
from turnkit._loading.sending import fingerprint
from turnkit._loading.specs import parse_spec

MAX_ENTRANTS = 2_000
_WILDCARD = re.compile(r"[*?[]")
_CLUTTER = {"__MACOSX", "__pycache__"}

Pattern = tuple[str, ...]
"""The parts of a path with wildcards, such as `("*", "*.py")`."""


@attrs.frozen
class Entrant:
    """A named player, or game, that has not been loaded."""

    name: str
    spec: str
    thing: Any = attrs.field(default=None, eq=False, repr=False)
    """The object itself, if it was not given by name. `spec` then only describes it."""

    @property
    def source(self) -> Any:
        """The name or the object to hand to `Plugins`, or to a `Runner`."""
        return self.spec if self.thing is None else self.thing

    @property
    def file(self) -> Path | None:
        """The file that it comes from, if it was named by one."""
        file = parse_spec(self.spec).file if self.thing is None else None
        return Path(file).expanduser() if file else None

    def files(self) -> dict[str, bytes]:
        """Return the bytes of its own file, by that file's name.

        An object has one made-up file, which changes when its code or its data do. To learn what
        else a player reads, let a `Runner` observe it.
        """
        if self.thing is not None:
            return {"object": fingerprint(self.thing)}
        with contextlib.suppress(OSError):
            if self.file and self.file.stat().st_size <= MAX_MEGABYTES * 1_000_000:
                return {self.file.name: self.file.read_bytes()}
        return {}

    def moved(self, folder: str | os.PathLike[str]) -> "Entrant":
        """Return the same entrant, for when its `files` have been copied into `folder`."""
        if self.file is None:
            return self
        after_file = self.spec.strip().removeprefix(parse_spec(self.spec).file or "")
        return Entrant(self.name, f"{Path(folder, self.file.name)}{after_file}")


def entrants(specs: Iterable[PlayerLike]) -> list[Entrant]:
    """Return an entrant for each name, object, and hand-in that a pattern matches. None is run."""
    found = [entrant for spec in specs for entrant in _expand(spec)]
    if len(found) > MAX_ENTRANTS:
        raise LimitReached(
            f"That makes {len(found):,} players; the limit is {MAX_ENTRANTS:,}. Name fewer files."
        )
    return list(_with_distinct_names(found))


def _with_distinct_names(found: list[Entrant]) -> Iterator[Entrant]:
    """Yield the entrants. Namesakes are called by their specs, and twins get numbers too."""
    uses = collections.Counter(entrant.name for entrant in found)
    so_far: collections.Counter[str] = collections.Counter()
    for entrant in found:
        name = entrant.name if uses[entrant.name] == 1 else entrant.spec
        so_far[name] += 1
        if so_far[name] > 1:
            name = f"{name} #{so_far[name]}"
        # A file's name need not be valid text.
        yield attrs.evolve(entrant, name=name.encode(errors="backslashreplace").decode())


def _expand(given: PlayerLike) -> list[Entrant]:
    """Return the entrants that one name, pattern or object stands for."""
    if not isinstance(given, str):
        return [Entrant(name_of(given), name_of(given), given)]
    spec = given.strip()
    parsed = parse_spec(spec)
    path = os.path.expanduser(parsed.file or "")
    if not path or os.path.isfile(path):
        return [Entrant(spec, spec)]
    if not _WILDCARD.search(path):
        raise TurnkitError(f"There is no file {path}. Check the path.")
    if not parsed.name:
        raise TurnkitError(f"Say which function to take from each file, as {spec}:NAME.")
    root, pattern = _split_at_wildcard(Path(path))
    if not _matches(root, pattern):
        raise TurnkitError(f"No file matches {path}. Check the path.")
    after_file = spec.removeprefix(parsed.file or "")
    named_files = [
        *_loose_files(root, pattern, parsed.name),
        *_files_in_folders(root, pattern, parsed.name),
    ]
    return [Entrant(name, f"{file}{after_file}") for name, file in named_files]


def _split_at_wildcard(path: Path) -> tuple[Path, Pattern]:
    """Return the folder that comes before the first wildcard, and the rest of the path."""
    root = Path()
    for index, part in enumerate(path.parts[:-1]):
        if _WILDCARD.search(part) and not (root / part).is_dir():  # "AI [2026]" may be a name.
            return root, path.parts[index:]
        root /= part
    return root, (path.name,)


def _loose_files(root: Path, pattern: Pattern, function: str) -> Iterator[tuple[str, Path]]:
    """Yield the name and the file of each hand-in that is a single file in `root`."""
    if len(pattern) == 1 or pattern[0] == "**":
        files = _matches(root, pattern[-1:])
        defining = _defining(files, function)
        for file in _without_helpers(files, defining):
            yield file.stem, file


def _files_in_folders(root: Path, pattern: Pattern, function: str) -> Iterator[tuple[str, Path]]:
    """Yield the names and the files of the hand-ins that are folders, however they are nested."""
    file_pattern = pattern[-1]
    for folder in _hand_in_folders(root, pattern):
        files = [] if "**" in pattern else _matches(folder, (file_pattern,))
        if not files:
            files = _matches(folder, ("**", file_pattern))
        answers = _defining(files, function) or _without_helpers(files, defining=[])
        if not answers:  # The student still gets a row, which says that the file is missing.
            answers = [folder / file_pattern]
        for file in answers:
            name = folder if len(answers) == 1 else file.with_suffix("")
            yield name.relative_to(root).as_posix(), file


def _hand_in_folders(root: Path, pattern: Pattern) -> list[Path]:
    """Return the folders that the wildcards reach, before any `**`. Each is one hand-in."""
    levels = pattern[:-1]
    if "**" in pattern:
        levels = pattern[: pattern.index("**")] or ("*",)
    if not levels:
        return []
    return [path for path in _matches(root, levels) if path.is_dir()]


def _matches(root: Path, pattern: Pattern) -> list[Path]:
    """Return the paths under `root` that match. The suffix .py may be in capitals."""
    text = re.sub(r"\.py$", ".[pP][yY]", os.path.join(*pattern))
    names = sorted(glob.glob(text, root_dir=root, recursive=True))
    return [root / name for name in names if _CLUTTER.isdisjoint(Path(name).parts)]


def _defining(files: list[Path], name: str) -> list[Path]:
    """Return the files whose text defines this name."""
    escaped = re.escape(name)
    definition = re.compile(rf"\b(def|class)\s+{escaped}\b|^{escaped}\s*=", re.MULTILINE)
    found = []
    for file in files:
        with contextlib.suppress(TurnkitError):
            if definition.search(read_source(file)):
                found.append(file)
    return found


def _without_helpers(files: list[Path], defining: list[Path]) -> list[Path]:
    """Return the files that deserve a row: all but those that are only imported by others."""
    if len(defining) == len(files):
        return files
    helpers = {helper for file in files for helper in _imported_by(file)}
    return [file for file in files if file in defining or file not in helpers] or files


def _imported_by(file: Path) -> list[Path]:
    """Return the files beside this one that its import statements name."""
    try:
        tree = parse(read_source(file), file)
    except TurnkitError:
        return []
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
    return [file.parent / f"{name}.py" for name in names if name != file.stem]
