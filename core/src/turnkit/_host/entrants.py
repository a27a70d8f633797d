"""Expands patterns such as `handins/*/*.py:best` into players with distinct, readable names."""

import ast
import collections
import contextlib
import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path

import attrs

from turnkit._api.errors import LimitReached, TurnkitError
from turnkit._host.files import MAX_MEGABYTES, neighbour, parse
from turnkit._host.reading import read_text
from turnkit._host.specs import parse_spec

MAX_ENTRANTS = 2_000
_WILD = re.compile(r"[*?[]")
_CLUTTER = {"__MACOSX", "__pycache__"}


@attrs.frozen
class Entrant:
    """A named player, or game, that has not been loaded."""

    name: str
    spec: str

    @property
    def file(self) -> Path | None:
        file = parse_spec(self.spec).file
        return Path(file).expanduser() if file else None

    def files(self) -> dict[str, bytes]:
        """Its file, with the modules and data files beside it that it names, by relative path."""
        if self.file is None:
            return {}
        found, todo = {}, [self.file]
        for path in todo:
            name = path.relative_to(self.file.parent).as_posix()
            with contextlib.suppress(OSError):
                if name not in found and path.stat().st_size <= 10 * MAX_MEGABYTES * 1_000_000:
                    found[name] = path.read_bytes()
                    todo += _named_beside(path, self.file.parent)
        return dict(sorted(found.items()))

    def moved(self, folder: str | os.PathLike[str]) -> "Entrant":
        """The same entrant, once its `files` have been copied into `folder`."""
        if self.file is None:
            return self
        rest = self.spec.strip().removeprefix(parse_spec(self.spec).file or "")
        return Entrant(self.name, f"{Path(folder, self.file.name)}{rest}")


def entrants(specs: Iterable[str]) -> list[Entrant]:
    """One entrant for each name, and for each hand-in that a pattern matches. No file is run."""
    found = [entrant for spec in specs for entrant in _expand(spec.strip())]
    if len(found) > MAX_ENTRANTS:
        raise LimitReached(f"That makes {len(found):,} players; the limit is {MAX_ENTRANTS:,}.")
    uses = collections.Counter(entrant.name for entrant in found)
    seen: collections.Counter[str] = collections.Counter()
    for index, entrant in enumerate(found):
        name = entrant.name if uses[entrant.name] == 1 else entrant.spec
        seen[name] += 1
        name = name if seen[name] == 1 else f"{name} #{seen[name]}"
        # A file's name need not be valid text.
        found[index] = Entrant(name.encode(errors="backslashreplace").decode(), entrant.spec)
    return found


def _expand(spec: str) -> list[Entrant]:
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
    files = _matches(root, rest)
    if not files:
        raise TurnkitError(f"No file matches {pattern}. Check the path.")
    by_folder = len(rest) > 1
    files = _without_helpers(files, parsed.name, by_folder)
    if by_folder and "**" not in rest:  # A hand-in with no such file is a hand-in too.
        empty = {path for path in _matches(root, rest[:-1]) if path.is_dir()}
        files += [folder / rest[-1] for folder in empty - {file.parent for file in files}]
    crowd = collections.Counter(file.parent for file in files)
    found = []
    for file in sorted(files):
        alone = by_folder and crowd[file.parent] == 1 and file.parent != root
        name = (file.parent if alone else file.with_suffix("")).relative_to(root).as_posix()
        found.append(Entrant(name, f"{file}{spec.removeprefix(parsed.file or '')}"))
    return found


def _matches(root: Path, parts: tuple[str, ...]) -> list[Path]:
    names = glob.glob(os.path.join(*parts), root_dir=root, recursive=True)
    return [root / name for name in names if not _CLUTTER.intersection(Path(name).parts)]


def _without_helpers(files: list[Path], name: str, by_folder: bool) -> list[Path]:
    """Leave out files that lack `name` and only serve, or lie in a hand-in with, another."""
    mention = re.compile(
        rf"\b(def|class|import\b.*)\s+{re.escape(name)}\b|^{re.escape(name)}\s*=", re.M
    )
    having = set()
    for file in files:
        with contextlib.suppress(TurnkitError):
            having |= {file} if mention.search(read_text(file, MAX_MEGABYTES)) else set()
    if len(having) == len(files):
        return files
    serving = {
        helper for file in files for helper in _named_beside(file, file.parent) if helper != file
    }
    served = {file.parent for file in having} if by_folder else set()
    return [f for f in files if f in having or not (f in serving or f.parent in served)]


def _named_beside(script: Path, folder: Path) -> list[Path]:
    """The modules in `folder` that a script imports, and the data files that it spells out."""
    try:
        nodes = list(ast.walk(parse(script))) if script.suffix.lower() in (".py", ".pyw") else []
    except TurnkitError:
        return []
    paths: list[Path] = []
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [a.name for a in node.names] if isinstance(node, ast.Import) else [node.module]
            for name in (name.partition(".")[0] for name in names if name):
                module = neighbour(folder, name)
                paths += [module] if module else sorted((folder / name).glob("**/*.py"))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            plain = re.fullmatch(r"(\w[\w -]*/)*\w[\w -]*\.(?!py$|log$)\w+", node.value[:200])
            paths += [folder / node.value] if plain and os.path.isfile(folder / node.value) else []
    return paths
