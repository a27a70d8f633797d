"""What runs on a cluster's worker: a batch of fixtures, with the files that it needs."""

import tempfile
import threading
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import attrs

from turnkit import AnyGame, Entrant, Plugins, TurnkitError
from turnkit_arena.checksums import json_checksum
from turnkit_arena.cluster.parcels import Parcel
from turnkit_arena.conditions import Conditions
from turnkit_arena.fixtures import Fixture, Played
from turnkit_arena.referee import Referee


@attrs.frozen
class Batch:
    """Some fixtures that one thread of a worker plays in turn."""

    conditions: Conditions
    fixtures: list[Fixture]
    parcels: dict[Entrant, Parcel]
    """The files of the game, and of each entrant in these fixtures."""
    plugins: Plugins
    versions: dict[str, str]
    """The version of each distribution on the caller's machine."""

    def play(self) -> list[Played]:
        """Unpack the parcels, and play the fixtures. This runs on the worker."""
        self._check_versions()
        plugins, game = self._load_game()
        with (
            tempfile.TemporaryDirectory() as root,
            self.conditions.limits.runner(game, plugins, observe=True) as runner,
        ):
            unpacked = {
                entrant: parcel.unpack(Path(root, str(number)))
                for number, (entrant, parcel) in enumerate(self.parcels.items())
            }
            referee = Referee(game, self.conditions, plugins, runner)
            results = []
            for fixture in self.fixtures:
                first, second = unpacked[fixture.first], unpacked[fixture.second]
                results.append(referee.play(attrs.evolve(fixture, first=first, second=second)))
            return results

    def _check_versions(self) -> None:
        for name, version in installed_versions(self.plugins).items():
            if name in self.versions and self.versions[name] != version:
                raise TurnkitError(
                    f"A worker has {name} {version}, and this machine {self.versions[name]}. "
                    "Install the same everywhere."
                )

    def _load_game(self) -> tuple[Plugins, AnyGame]:
        """Return the game, and the plugins that have loaded it."""
        entrant = self.conditions.game
        if entrant.thing is not None:
            return self.plugins, entrant.thing
        parcel = self.parcels[entrant]
        if not parcel.files:
            return self.plugins, self.plugins.restore(entrant.spec, self.conditions.options)
        loaded = _load_game_file_once(self.conditions, parcel, self.plugins)
        return loaded.plugins, loaded.game


def installed_versions(plugins: Plugins) -> dict[str, str]:
    """Return the version of core and of each plugin on this machine, by distribution."""
    versions = {plugin.distribution: plugin.version for plugin in plugins.loaded}
    return versions | {"turnkit-core": metadata.version("turnkit-core")}


class _LoadedGame(NamedTuple):
    """A game that a worker has loaded from a parcel."""

    plugins: Plugins
    game: AnyGame
    folder: tempfile.TemporaryDirectory[str]
    """The game's files stay on the disk for as long as this object is kept."""


_loaded_games: dict[str, _LoadedGame] = {}
_loading_lock = threading.Lock()


def _load_game_file_once(conditions: Conditions, parcel: Parcel, plugins: Plugins) -> _LoadedGame:
    """Return the worker's one copy of a game from a file, so its threads agree on the classes."""
    plugin_names = [plugin.name for plugin in plugins.loaded]
    key = json_checksum(conditions.game.spec, conditions.options, repr(parcel.files), plugin_names)
    with _loading_lock:
        if key not in _loaded_games:
            folder = tempfile.TemporaryDirectory()
            spec = parcel.unpack(Path(folder.name)).spec
            game = plugins.restore(spec, conditions.options)
            _loaded_games[key] = _LoadedGame(plugins, game, folder)
        return _loaded_games[key]
