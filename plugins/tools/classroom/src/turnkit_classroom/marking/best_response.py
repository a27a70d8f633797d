"""What marking needs from a hidden game's solver: the best response to a student's bot."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

import turnkit
from turnkit import Budget, HiddenGame, Plugins, Seen, Unsupported

Policy = Callable[[Seen], Mapping[str, float]]
"""A way to play: each move's probability, by name, in each information set."""


class Leak(Protocol):
    """A decision at which playing the move `better`, in place of `odds`, would save `loss`."""

    seen: Seen
    odds: Mapping[str, float]
    better: str
    loss: float


class Exploitation(Protocol):
    """How much a best response gains against a policy, and where. The worst leak comes first."""

    exploitability: float
    leaks: Sequence[Leak]


@runtime_checkable
class Exploiter(Protocol):
    """A solver that can also find the best response to a policy."""

    def information_sets(self, budget: Budget) -> Sequence[int]:
        """Return how many information sets each seat has."""

    def exploit(self, policy: Policy, budget: Budget) -> Exploitation:
        """Return how much a best response gains against a policy that plays both seats."""

    def cross_exploit(self, chosen_on: Policy, scored_on: Policy, budget: Budget) -> float:
        """Return what the best response to one policy gains against another."""


def exploiter_for(game: HiddenGame[Any, Any], plugins: Plugins) -> Exploiter:
    """Return the first plugin's solver for this game that can find best responses."""
    first = turnkit.solver(game, plugins)  # If there is none at all, this says why.
    for solver in [first, *plugins.call("turnkit_solver", game=game)]:
        if isinstance(solver, Exploiter):
            return solver
    raise Unsupported(
        "No installed solver finds best responses in this game. Install turnkit-equilibrium."
    )
