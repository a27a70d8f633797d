"""What the solver returns: an equilibrium, or how far a player is from one."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import attrs

from turnkit import Seen
from turnkit.toolkit import html_table, in_words
from turnkit_equilibrium.strategy import Strategy

Probabilities = Mapping[str, float]
"""Each move's probability, by name."""
Policy = Callable[[Seen], Probabilities]
"""A way to play: the probabilities of the moves in each information set."""

ROUNDING = 1e-8
"""The exploitability that the linear program may leave, as a share of the value."""


@attrs.frozen(kw_only=True, repr=False)
class Equilibrium:
    """A strategy for both seats, against which neither can gain more than `exploitability`."""

    value: float
    """p1's expected payoff under `strategy`. See `exact`."""
    exploitability: float
    """What a best response gains against it, averaged over the seats: half of NashConv."""
    information_sets: tuple[int, ...]
    """How many each seat has."""
    method: str
    histories: int
    """How many sequences of moves the game has, unfinished ones too."""
    iterations: int
    strategy: Strategy
    stopped: str = ""
    """`"limit"` or `"interrupted"`, if it ended before it was as good as was asked."""

    @property
    def exact(self) -> bool:
        """Whether `value` is the game's value, up to rounding. If not, it is an estimate."""
        if self.iterations or self.stopped:
            return self.exploitability == 0
        return self.exploitability <= ROUNDING * max(1.0, abs(self.value))

    @property
    def margin(self) -> float:
        """The game's true value is at most this far from `value`."""
        return 2 * self.exploitability

    def value_in_words(self) -> str:
        """Return the value for p1. An estimate says that it is one, and how far off it may be."""
        if self.exact:
            return f"{round(self.value, 9):z.6g}"
        digits = 1 - math.floor(math.log10(self.margin))  # Enough to show two of the margin.
        scale = 10.0**digits
        low = math.floor((self.value - self.margin) * scale) / scale
        high = math.ceil((self.value + self.margin) * scale) / scale
        value = round(self.value, digits)
        return f"about {value:z.12g} (an estimate: it is between {low:.12g} and {high:.12g})"

    def __repr__(self) -> str:
        value = f"value={self.value!r}" if self.exact else f"value about {self.value:.6g}"
        return f"Equilibrium({value}, exploitability={self.exploitability:.3g}, {self.method})"

    def _repr_html_(self) -> str:
        value = self.value_in_words()
        caption = f"The value for p1 is {value}; exploitability {self.exploitability:.2g}."
        rows = (
            [
                f"p{seen.seat + 1}",
                in_words(seen.view),
                ", ".join(f"{name} {share:.0%}" for name, share in probabilities.items()),
            ]
            for seen, probabilities in self.strategy.table()
        )
        return html_table(caption, ["Seat", "Sees", "Plays"], rows)


class Leak(NamedTuple):
    """A decision at which a player loses to its best-responding opponent."""

    seen: Seen
    odds: Probabilities
    """How the player plays there."""
    better: str
    """The name of the move that it should play."""
    loss: float
    """The expected payoff that playing `better` there would save in each match."""


class Exploitation(NamedTuple):
    """How much a best response gains against a player, and where."""

    exploitability: float
    leaks: tuple[Leak, ...]
    """The worst first."""
