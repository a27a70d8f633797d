"""Parcels: the files that travel to a cluster's worker with a game or a bot.

A parcel holds the files that its process was seen to read. The worker lays them out under a
folder of its own, each at its whole path, so that a name such as `../weights.txt` works there too.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from turnkit import Entrant, LimitReached, Plugins, Runner, TurnkitError, Unsupported
from turnkit.toolkit import UsesFiles
from turnkit_arena.facts import GAME, PLAYER, Fact, facts_in

MAX_FILE_MEGABYTES = 100
_KINDS_WITH_A_PATH = ("content", "listing", "size", "type")


@attrs.frozen
class Parcel:
    """The files that one entrant, or the game, needs."""

    entrant: Entrant
    folder: Path
    """The folder of the entrant's own file, on the caller's machine."""
    files: dict[Path, bytes | None]
    """The content of each file, by its path on the caller's machine. A folder has None."""

    @classmethod
    def of(cls, entrant: Entrant, inputs: Iterable[str], owner: str) -> "Parcel":
        """Return the parcel of a `GAME` or a `PLAYER` that read these inputs while it loaded."""
        if entrant.file is None:
            return cls(entrant, Path(), {})
        own_file = Path(os.path.abspath(entrant.file))
        paths = [own_file]
        for fact in _facts_about_paths(inputs, owner):
            paths += _paths_needed_for(fact, Path(fact.subject))
        return cls(entrant, own_file.parent, {})._adding(paths)

    def completed(self, worker_inputs: Iterable[str], owner: str) -> "Parcel":
        """Return this parcel, plus each file that a worker looked for and this machine has."""
        if self.entrant.file is None:
            return self
        paths = []
        for fact in _facts_about_paths(worker_inputs, owner):
            on_worker = Path(fact.subject)
            root = self._root_on_worker(Path(fact.folder))
            if on_worker.is_relative_to(root):
                here = self.folder.anchor / on_worker.relative_to(root)
                paths += _paths_needed_for(fact, here)
            elif fact.kind == "content" and fact.value == "missing" and os.path.isfile(on_worker):
                raise TurnkitError(
                    f"{self.entrant.name} reads {fact.subject}, which a worker lacks. Put it there "
                    "on every machine, or name it by a path that starts from its own folder."
                )
        return self._adding(paths)

    def unpack(self, root: Path) -> Entrant:
        """Write the files under `root`, and return the entrant as it is found there."""
        for path, content in self.files.items():
            place = _under(root, path)
            place.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                place.mkdir(exist_ok=True)
            else:
                place.write_bytes(content)
        return self.entrant.moved(_under(root, self.folder))

    def _root_on_worker(self, folder_on_worker: Path) -> Path:
        """Return the `root` that `unpack` was given, from where the entrant's folder ended up."""
        root = folder_on_worker
        for _ in self.folder.relative_to(self.folder.anchor).parts:
            root = root.parent
        return root

    def _adding(self, paths: Iterable[Path]) -> "Parcel":
        """Return a parcel that also has those of the paths that exist, and that a worker lacks."""
        files = dict(self.files)
        for path in paths:
            is_made_anyway = self.folder.is_relative_to(path)  # It is on the way to the own file.
            if path in files or is_made_anyway or _is_installed(path):
                continue
            if path.is_dir():
                files[path] = None
            elif path.is_file():
                files[path] = self._read(path)
        return attrs.evolve(self, files=files)

    def _read(self, path: Path) -> bytes:
        if path.stat().st_size > MAX_FILE_MEGABYTES * 1_000_000:
            raise LimitReached(
                f"{self.entrant.name} needs {path}, and a file of more than "
                f"{MAX_FILE_MEGABYTES} MB can't go to a cluster. Leave out --cluster."
            )
        return path.read_bytes()


def pack_parcels(
    game: Entrant, entrants: Iterable[Entrant], runner: Runner, plugins: Plugins
) -> dict[Entrant, Parcel]:
    """Return a parcel for the game and for each entrant, with the files that it reads to load."""
    parcels = {}
    for entrant in entrants:
        if not entrant.file:
            player = plugins.player(entrant.source)
            if isinstance(player, UsesFiles) and player.files():
                raise Unsupported(
                    f"The files that {entrant.name} names can't go to a cluster. "
                    "Leave out --cluster."
                )
        recording = runner.recording()
        with recording.process(entrant.source):
            parcels[entrant] = Parcel.of(entrant, recording.inputs() or (), PLAYER)
    parcels[game] = Parcel.of(game, runner.recording().inputs() or (), GAME)
    return parcels


def _facts_about_paths(inputs: Iterable[str], owner: str) -> Iterator[Fact]:
    for fact in facts_in(inputs):
        if fact.owner == owner and fact.kind in _KINDS_WITH_A_PATH:
            yield fact


def _paths_needed_for(fact: Fact, path: Path) -> list[Path]:
    """Return the path that a fact is about, and for a folder that was listed, its entries too."""
    if fact.kind == "listing" and path.is_dir():
        return [path, *path.iterdir()]
    return [path]


def _under(root: Path, path: Path) -> Path:
    """Return where an absolute path goes: `/home/ann/bot.py` goes to `root/home/ann/bot.py`."""
    return root / path.relative_to(path.anchor)


def _is_installed(path: Path) -> bool:
    """Return whether the path belongs to Python or to a package. Each worker has its own."""
    return "site-packages" in path.parts or path.is_relative_to(Path(sys.base_prefix, "lib"))
