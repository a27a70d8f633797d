"""What it means to solve a hidden game, and what a plugin offers when it can."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, Protocol

from turnkit._api.budget import Budget
from turnkit._api.displayed import Displayed
from turnkit._api.hidden import Seen

Odds = Mapping[str, float]
"""Each move's probability, by name."""


class Strategy(Protocol):
    """How both seats play."""

    def __call__(self, seen: Seen) -> Odds:
        """It is a bot too."""

    def table(self) -> Iterator[tuple[Seen, Odds]]:
        """Every information set, p1's first."""

    def to_json(self) -> dict[str, Any]:
        """As a saved file holds it."""


class Equilibrium(NamedTuple):
    value: float
    """p1's expected payoff."""
    exploitability: float
    """What a best response gains against it, averaged over the seats: half of NashConv."""
    information_sets: tuple[int, ...]
    """For each seat."""
    method: str
    histories: int
    iterations: int
    strategy: Strategy
    stopped: str = ""
    """`"limit"` or `"interrupted"`, if it ended before it was as good as was asked."""

    def _repr_html_(self) -> str:
        shown: Any = self  # A named tuple can't inherit it.
        return Displayed._repr_html_(shown)


class Leak(NamedTuple):
    """A decision at which a player loses to its best-responding opponent."""

    seen: Seen
    odds: Odds
    better: str
    loss: float
    """The payoff a match that playing `better` there would save."""


class Exploitation(NamedTuple):
    exploitability: float
    leaks: tuple[Leak, ...]
    """The worst first."""


class EquilibriumSolver(Protocol):
    """For one game. Each method raises `LimitReached` if it is too large to walk through."""

    def information_sets(self, budget: Budget) -> tuple[int, ...]:
        """How many each seat has."""

    def solve(self, budget: Budget, exploitability: float | None = None) -> Equilibrium:
        """Exact if that fits and no `exploitability` is given. A limit or Ctrl-C while it iterates
        returns the strategy so far."""

    def exploit(self, policy: Callable[[Seen], Odds], budget: Budget) -> Exploitation:
        """`policy` plays both seats. It is asked once wherever its own play can lead."""

    def cross_exploit(
        self, chosen_on: Callable[[Seen], Odds], scored_on: Callable[[Seen], Odds], budget: Budget
    ) -> float:
        """What the best response to one policy gains against another, averaged over the seats.

        For two samples of one player's moves, this doesn't profit from the luck of either.
        """
