"""The moves of a match so far."""

from collections.abc import Sequence
from typing import Any

from turnkit._api.events import Moved


class History:
    """A match's first position, and the event of each move that has been made since."""

    def __init__(self, start: Any) -> None:
        self.start = start
        self.moves: list[Moved] = []

    @property
    def state(self) -> Any:
        """The present position."""
        return self.moves[-1].state if self.moves else self.start

    def __call__(self) -> Sequence[str]:
        """Return the names of the moves."""
        return [moved.name for moved in self.moves]
