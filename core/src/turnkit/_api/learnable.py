"""What a game may tell a learner. A game opts in by inheriting one of these."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any


class Featured(ABC):
    """A base for a game that chooses what a learner looks at, in place of its whole state."""

    __slots__ = ()

    @abstractmethod
    def features(self, state: Any, seat: int) -> Any:
        """Return an unfinished position as a seat should see it, such as a tuple of numbers."""


class Symmetric(ABC):
    """A base for a game in which some positions are as good as others, such as mirror images."""

    __slots__ = ()

    @abstractmethod
    def symmetries(self, state: Any) -> Sequence[Any]:
        """Return other states that have the same seat to move, and the same value for each seat."""
