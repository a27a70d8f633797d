"""What it means to solve a hidden game, and what a plugin offers when it can."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, Protocol

from turnkit._api.budget import Budget
from turnkit._api.hidden import Seen
from turnkit._base.displayed import Displayed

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
    """p1's expected payoff under `strategy`. See `exact`."""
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

    @property
    def exact(self) -> bool:
        """Whether `value` is the game's value, up to rounding. If not, it is an estimate."""
        rounding = 0.0 if self.iterations or self.stopped else 1e-8 * max(1.0, abs(self.value))
        return self.exploitability <= rounding

    @property
    def margin(self) -> float:
        """The game's true value is at most this far from `value`."""
        return 2 * self.exploitability

    def __repr__(self) -> str:
        value = f"value={self.value!r}" if self.exact else f"value about {self.value:.6g}"
        return f"Equilibrium({value}, exploitability={self.exploitability:.3g}, {self.method})"

    def _repr_html_(self) -> str:
        shown: Any = self  # A named tuple can't inherit it.
        return Displayed._repr_html_(shown)


def value_in_words(found: Equilibrium) -> str:
    """The value for p1. An estimate says that it is one, and how far off it may be."""
    if found.exact:
        return f"{round(found.value, 9) + 0.0:.6g}"
    digits = 1 - math.floor(math.log10(found.margin))
    scale = 10.0**digits
    low = math.floor((found.value - found.margin) * scale) / scale
    high = math.ceil((found.value + found.margin) * scale) / scale
    value = round(found.value, digits) + 0.0
    return f"about {value:.12g} (an estimate: it is between {low:.12g} and {high:.12g})"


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
