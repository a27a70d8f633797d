"""A puzzle is a game with one seat, won by reaching a solved position."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Generic, Protocol, runtime_checkable

import attrs

from turnkit._api.game import Game, Move, State


@attrs.frozen
class Plan(Generic[Move]):
    """A way to solve a puzzle. `moves` may be lazy; it is read once."""

    moves: Iterable[Move]
    length: int
    optimal: bool = False
    """True only if no solution is shorter, or with costs cheaper, and that is proven."""


class Puzzle(Game[State, Move]):
    """The rules of a puzzle. Write `start`, `moves`, `apply` and `is_solved`.

    An unsolved position without moves is a dead end.
    """

    __slots__ = ()

    seats = 1
    payoff_range = (-1.0, 1.0)

    @abstractmethod
    def is_solved(self, state: State) -> bool:
        """Return whether this position is a goal."""

    def solution(self) -> Plan[Move] | None:
        """Return the puzzle's own solution from the start, if it knows one without search."""
        return None

    def turn(self, state: State) -> int:
        return 0

    def outcome(self, state: State) -> Sequence[float] | None:
        if self.is_solved(state):
            return (1.0,)
        return None if len(self.moves(state)) > 0 else (-1.0,)


class InformedPuzzle(Puzzle[State, Move]):
    """A puzzle with costs, a heuristic or both. Its best solution is the cheapest."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def preferred_search(self) -> str | None: ...

    else:
        preferred_search = None
        """A method of `engine solve`, such as `"idastar"`, to use when none is asked for."""

    def cost(self, state: State, move: Move) -> float:
        """Return what this move costs. It must not be negative."""
        return 1

    def heuristic(self, state: State) -> float:
        """Return an estimate of the cost from here to a solution.

        It must be admissible, which means never above the true cost.
        """
        return 0


@runtime_checkable
class Reversible(Protocol[State]):
    """A puzzle that can be searched from both ends."""

    def solved_states(self) -> Sequence[State]:
        """Return every solved position."""

    def previous_states(self, state: State) -> Sequence[State]:
        """Return every position from which one move leads to `state`."""
