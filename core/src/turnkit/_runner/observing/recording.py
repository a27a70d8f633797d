"""Collects, in the referee, the inputs that belong to one result."""

from collections.abc import Iterable, Sequence

import attrs

from turnkit._runner.observing.inputs import Checker
from turnkit._runner.replies import Sighting


@attrs.frozen(eq=False)
class Recorder:
    """Keeps the parts of a result's inputs. If there is no `checker`, nothing is observed."""

    checker: Checker | None
    game_folder: str
    _game_parts: set[str] = attrs.Factory(set)
    """What setting up the game has read. All the recorders of a runner share this set."""
    _player_parts: set[str] | None = None
    """What players have read, or None if no recording is being made."""

    def started(self) -> "Recorder":
        """Return a recorder for a new result."""
        return attrs.evolve(self, player_parts=set())

    def paused(self) -> "Recorder":
        """Return a recorder for work that belongs to no result."""
        return attrs.evolve(self, player_parts=None)

    def add_game(self, sightings: Sequence[Sighting]) -> None:
        """Add what a worker has read while it set up the game."""
        if self.checker:
            self._game_parts.add(self.checker.part("game", self.game_folder, sightings))

    def add_player(self, folder: str, sightings: Sequence[Sighting]) -> list[str]:
        """Add what the player in `folder` has read, and return that as parts."""
        if not (self.checker and sightings):
            return []
        parts = [self.checker.part("player", folder, sightings)]
        self.add_parts(parts)
        return parts

    def add_parts(self, parts: Iterable[str]) -> None:
        """Add parts that `add_player` has returned, perhaps for another result."""
        if self._player_parts is not None:
            self._player_parts.update(parts)

    def inputs(self) -> list[str] | None:
        """Return all the parts of this result, or None if none were recorded."""
        if self.checker is None or self._player_parts is None:
            return None
        return sorted(self._game_parts | self._player_parts)

    def is_unchanged(self, inputs: Iterable[str] | None, player_folder: str) -> bool:
        """Return whether all the parts of a stored result are known to hold still."""
        if self.checker is None or not inputs:
            return False
        return all(self.checker.holds(part, self.game_folder, player_folder) for part in inputs)
