"""Expands patterns such as `handins/*/*.py:best` into players with distinct, readable names."""

import ast
import collections
import contextlib
import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import attrs

from turnkit._base.errors import LimitReached, TurnkitError
from turnkit._loading.loader import PlayerLike, name_of
from turnkit._loading.scripts import MAX_MEGABYTES, parse, read_source
from turnkit._loading.sending import fingerprint
from turnkit._loading.specs import parse_spec

MAX_ENTRANTS = 2_000
_WILD = re.compile(r"[*?[]")
_CLUTTER = {"__MACOSX", "__pycache__"}


@attrs.frozen
class Entrant:
    """A named player, or game, that has not been loaded."""

    name: str
    spec: str
    thing: Any = attrs.field(default=None, eq=False, repr=False)
    """The object itself, if it was not given by name. `spec` then only describes it."""

    @property
    def source(self) -> Any:
        """What to hand to `Plugins` or a `Runner`."""
        return self.spec if self.thing is None else self.thing

    @property
    def file(self) -> Path | None:
        file = parse_spec(self.spec).file if self.thing is None else None
        return Path(file).expanduser() if file else None

    def files(self) -> dict[str, bytes]:
        """The bytes of its own file, by that file's name. A `Runner` observes what else it reads.

        An object has one made-up file, which changes when its code or its data do.
        """
        if self.thing is not None:
            return {"object": fingerprint(self.thing)}
        with contextlib.suppress(OSError):
            if self.file and self.file.stat().st_size <= MAX_MEGABYTES * 1_000_000:
                return {self.file.name: self.file.read_bytes()}
        return {}

    def moved(self, folder: str | os.PathLike[str]) -> "Entrant":
        """The same entrant, once its `files` have been copied into `folder`."""
        if self.file is None:
            return self
        rest = self.spec.strip().removeprefix(parse_spec(self.spec).file or "")
        return Entrant(self.name, f"{Path(folder, self.file.name)}{rest}")


def entrants(specs: Iterable[PlayerLike]) -> list[Entrant]:
    """One entrant for each name or object, and each hand-in that a pattern matches. None is run."""
    found = [entrant for spec in specs for entrant in _expand(spec)]
    if len(found) > MAX_ENTRANTS:
        raise LimitReached(f"That makes {len(found):,} players; the limit is {MAX_ENTRANTS:,}.")
    uses = collections.Counter(entrant.name for entrant in found)
    seen: collections.Counter[str] = collections.Counter()
    for index, entrant in enumerate(found):
        name = entrant.name if uses[entrant.name] == 1 else entrant.spec
        seen[name] += 1
        name = name if seen[name] == 1 else f"{name} #{seen[name]}"
        # A file's name need not be valid text.
        found[index] = attrs.evolve(entrant, name=name.encode(errors="backslashreplace").decode())
    return found


def _expand(given: PlayerLike) -> list[Entrant]:
    if not isinstance(given, str):
        return [Entrant(name_of(given), name_of(given), given)]
    spec = given.strip()
    parsed = parse_spec(spec)
    pattern = os.path.expanduser(parsed.file or "")
    if not pattern or os.path.isfile(pattern):
        return [Entrant(spec, spec)]
    if not _WILD.search(pattern):
        raise TurnkitError(f"There is no file {pattern}. Check the path.")
    if not parsed.name:
        raise TurnkitError(f"Say which function to take from each file, as {spec}:NAME.")
    parts = Path(pattern).parts
    fixed = next(
        i
        for i, part in enumerate(parts)
        if _WILD.search(part) and not Path(*parts[: i + 1]).is_dir()  # "AI [2026]" may be a name
    )
    root, rest = Path(*parts[:fixed]), parts[fixed:]
    if not _matches(root, rest):
        raise TurnkitError(f"No file matches {pattern}. Check the path.")
    tail = spec.removeprefix(parsed.file or "")
    if len(rest) == 1 or rest[0] == "**":
        loose = _answers(_matches(root, rest[-1:]), parsed.name, one_hand_in=False)
        found = [Entrant(file.stem, f"{file}{tail}") for file in loose]
    else:
        found = []
    # Each folder that the wildcards reach is one hand-in, however its files are nested.
    levels = (rest[: rest.index("**")] or ("*",)) if "**" in rest else rest[:-1]
    for folder in filter(Path.is_dir, _matches(root, levels) if levels else []):
        inside = [] if "**" in rest else _matches(folder, rest[-1:])
        inside = inside or _matches(folder, ("**", rest[-1]))
        files = _answers(inside, parsed.name, one_hand_in=True) or [folder / rest[-1]]
        for file in files:
            name = (folder if len(files) == 1 else file.with_suffix("")).relative_to(root)
            found.append(Entrant(name.as_posix(), f"{file}{tail}"))
    return found


def _matches(root: Path, parts: tuple[str, ...]) -> list[Path]:
    pattern = re.sub(r"\.py$", ".[pP][yY]", os.path.join(*parts))
    names = sorted(glob.glob(pattern, root_dir=root, recursive=True))
    return [root / name for name in names if not _CLUTTER.intersection(Path(name).parts)]


def _answers(files: list[Path], name: str, *, one_hand_in: bool) -> list[Path]:
    """The files that deserve a row: those that define `name`, and not their helpers."""

    def mentions(file: Path, pattern: str) -> bool:
        with contextlib.suppress(TurnkitError):
            text = read_source(file)
            return bool(re.search(pattern.format(re.escape(name)), text, re.MULTILINE))
        return False

    defining = [f for f in files if mentions(f, r"\b(def|class)\s+{0}\b|^{0}\s*=")]
    if len(defining) == len(files) or (one_hand_in and defining):
        return defining
    helpers = {helper for file in files for helper in _imported_by(file)}
    return [file for file in files if file in defining or file not in helpers] or files


def _imported_by(file: Path) -> list[Path]:
    """The files beside this one that its import statements name."""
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
