"""The moves of a match so far."""

from collections.abc import Sequence
from typing import Any

from turnkit._api.events import Moved


class History:
    def __init__(self, start: Any) -> None:
        self.start = start
        self.moves: list[Moved] = []

    @property
    def state(self) -> Any:
        return self.moves[-1].state if self.moves else self.start

    def __call__(self) -> Sequence[str]:
        """The moves' names."""
        return [moved.name for moved in self.moves]
