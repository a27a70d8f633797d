"""What a plugin offers through the hook `turnkit_solver`: a formula, a search, or a strategy."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from turnkit._api.budget import Budget
from turnkit._api.hidden import Seen
from turnkit._api.search import Answer


class PositionSolver(ABC):
    """Finds the exact values of single positions, in a game of perfect information or a puzzle.

    Core asks each plugin's solver first, and searches by itself only where none has an answer.
    """

    __slots__ = ()

    method = "search by a plugin"
    """The words after "Method:" in the output of `engine solve`. Set it in your class."""

    @abstractmethod
    def answer(self, state: Any, budget: Budget) -> Answer | None:
        """Return what an unfinished position is worth to the seat to move, or None to pass.

        A search calls `budget.spend(1)` for each position. That shows progress, and raises
        `LimitReached` when the user's limit is reached.

        Where positions can repeat, give `plies` or `move`, so that a winner arrives. An answer
        that is not `exact` counts as None. In a puzzle, the value is 1 if it can be solved and
        else -1, and `plies` is the length of a shortest solution.
        """


class HiddenSolution(Protocol):
    """What solving a hidden game gives. Any object with these attributes will do."""

    @property
    def value(self) -> float:
        """p1's expected payoff when every seat follows `strategy`."""

    @property
    def exact(self) -> bool:
        """Whether `value` is the game's value. If not, it is an estimate."""

    @property
    def method(self) -> str:
        """The name of the algorithm."""

    @property
    def strategy(self) -> Callable[[Seen], Mapping[str, float]]:
        """A function from what a seat has seen to the probability of each move, by name."""

    @property
    def stopped(self) -> str:
        """`"limit"` or `"interrupted"` if the solver was stopped early, and else an empty text."""


class HiddenSolver(ABC):
    """Solves one hidden game as a whole, since its positions have no values of their own.

    To show more in `engine solve` than the value, or to take its flags for hidden games, add a
    method `run_command(request)`. It gets a `SolveRequest`, and returns the solution.
    """

    __slots__ = ()

    @abstractmethod
    def solve(self, budget: Budget) -> HiddenSolution:
        """Return a strategy and its value. Raise `LimitReached` if the game is too large."""
