"""What a game may tell a learner. A game opts in by inheriting one of these."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any


class Featured(ABC):
    """A base for a game that chooses what a learner looks at, in place of its whole state."""

    __slots__ = ()

    @abstractmethod
    def features(self, state: Any, seat: int) -> Any:
        """Return a position as a seat should see it, such as a tuple of numbers.

        In a hidden game, `state` is only that seat's view.
        """


class Planar(ABC):
    """A base for a board game whose observations, in reinforcement learning, have its shape."""

    __slots__ = ()

    @abstractmethod
    def planes(self, state: Any, seat: int) -> Sequence[Sequence[Sequence[int]]]:
        """Return the rows of the board, as a seat sees it. A cell has a 0 or a 1 for each plane.

        In a hidden game, `state` is only that seat's view.
        """


class Enumerable(ABC):
    """A base for a game that lists its moves, so that each has a fixed number."""

    __slots__ = ()

    @abstractmethod
    def all_moves(self) -> Sequence[Any]:
        """Return each move that a seat can ever make, once, and always in the same order."""


class Symmetric(ABC):
    """A base for a game in which some positions are as good as others, such as mirror images."""

    __slots__ = ()

    @abstractmethod
    def symmetries(self, state: Any) -> Sequence[Any]:
        """Return other states that have the same seat to move, and the same value for each seat."""
