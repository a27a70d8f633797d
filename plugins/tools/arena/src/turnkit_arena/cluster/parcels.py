"""The files that travel to a cluster's worker with a game or a bot.

They are those that its process was seen to read. The worker lays them out under a folder of its
own, each at its whole path, so that a name such as `../weights.txt` works there too.
"""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from turnkit import Entrant, LimitReached, TurnkitError

MAX_FILE_BYTES = 100_000_000
_PATH_KINDS = ("content", "listing", "size", "type")


@attrs.frozen
class Parcel:
    entrant: Entrant
    folder: Path
    """Where its file is on the caller's machine."""
    files: dict[Path, bytes | None]
    """The content of each file, by its path on the caller's machine. A folder has None."""

    @classmethod
    def of(cls, entrant: Entrant, inputs: Iterable[str], owner: str) -> "Parcel":
        """The parcel for the `"game"` or a `"player"`, which was loaded here with these inputs."""
        if entrant.file is None:
            return cls(entrant, Path(), {})
        file = Path(os.path.abspath(entrant.file))
        paths = [(kind, Path(path)) for _, kind, path, _ in _path_facts(inputs, owner)]
        return cls(entrant, file.parent, {})._adding([("content", file), *paths])

    def completed(self, inputs: Iterable[str], owner: str) -> "Parcel":
        """This parcel, with whatever a worker looked for in vain that this machine has."""
        if self.entrant.file is None:
            return self
        wanted = []
        for folder, kind, path, value in _path_facts(inputs, owner):
            root = Path(folder).parents[len(self.folder.parts) - 2]  # This undoes `unpack`.
            if Path(path).is_relative_to(root):
                wanted.append((kind, self.folder.anchor / Path(path).relative_to(root)))
            elif kind == "content" and value == "missing" and os.path.isfile(path):
                raise TurnkitError(
                    f"{self.entrant.name} reads {path}, which a worker lacks. Put it there on "
                    "every machine, or name it by a path that starts from its own folder."
                )
        return self._adding(wanted)

    def unpack(self, root: Path) -> Entrant:
        """Write the files under `root`, and return the entrant that now lives there."""
        for path, data in self.files.items():
            place = root / path.relative_to(path.anchor)
            place.parent.mkdir(parents=True, exist_ok=True)
            if data is None:
                place.mkdir(exist_ok=True)
            else:
                place.write_bytes(data)
        return self.entrant.moved(root / self.folder.relative_to(self.folder.anchor))

    def _adding(self, wanted: Iterable[tuple[str, Path]]) -> "Parcel":
        files = dict(self.files)
        for kind, path in wanted:
            is_listed = kind == "listing" and path.is_dir()
            for each in [path, *path.iterdir()] if is_listed else [path]:
                # The folders on the way to its own file are made anyway.
                if each in files or self.folder.is_relative_to(each) or _is_installed(each):
                    continue
                if each.is_dir():
                    files[each] = None
                elif each.is_file():
                    files[each] = self._read(each)
        return attrs.evolve(self, files=files)

    def _read(self, path: Path) -> bytes:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise LimitReached(
                f"{self.entrant.name} needs {path}, and a file of more than "
                f"{MAX_FILE_BYTES // 1_000_000} MB can't go to a cluster. Leave out --cluster."
            )
        return path.read_bytes()


def _path_facts(inputs: Iterable[str], owner: str) -> Iterator[tuple[str, str, str, str]]:
    """Each fact about a path: the owner's folder, and the fact's kind, path and value."""
    for part in map(json.loads, inputs):
        for kind, subject, value in part["facts"]:
            if part["of"] == owner and kind in _PATH_KINDS:
                yield part["folder"], kind, subject, value


def _is_installed(path: Path) -> bool:
    """Every worker has its own Python and packages."""
    return "site-packages" in path.parts or path.is_relative_to(Path(sys.base_prefix, "lib"))
