"""Keeps estimates in their place: a sure win beats any of them, and any beats a sure loss.

An evaluation may return any number. One that is well inside the scale stays as it is. All others
are squeezed into a narrow *margin* at the nearer end, where they keep their order:

    estimates:  -inf ........ -0.98 ------------ 0.98 ........ +inf
    values:     (floor) -1 .. -0.98 ------------ 0.98 .. 1 (ceiling)
"""

import math
from collections.abc import Sequence

import attrs

MARGINS_A_SCALE = 100
"""A margin is a hundredth of the scale's width."""
HUGE = 1e300
"""This stands in for an infinite estimate, which can't be averaged."""
MAX_EXPONENT = 700
"""`math.exp` overflows a little above this."""


@attrs.frozen
class Scale:
    """The range that estimates are kept in."""

    floor: float
    """The best payoff of a loss that is known, or else the least payoff."""
    ceiling: float
    """The worst payoff of a win that is known, or else the greatest payoff."""

    def after(self, payoffs: Sequence[float], me: int) -> "Scale":
        """Return the scale once this result has been seen too."""
        mine = float(payoffs[me])
        if len(payoffs) == 1 or not self.floor < mine < self.ceiling:
            return self
        best_rival = max(payoff for seat, payoff in enumerate(payoffs) if seat != me)
        if mine < best_rival:
            return Scale(floor=mine, ceiling=self.ceiling)
        if mine > best_rival:
            return Scale(floor=self.floor, ceiling=mine)
        return self

    def fit(self, estimate: float) -> float:
        """Return an estimate as a value between the floor and the ceiling."""
        width = self.ceiling - self.floor
        below_ceiling = _squeeze(estimate, self.ceiling, width)
        # With all signs flipped, the floor is an upper limit too.
        return -_squeeze(-below_ceiling, -self.floor, width)

    def unfit(self, value: float) -> float:
        """Return the estimate that `fit` turns into this value."""
        width = self.ceiling - self.floor
        below_ceiling = -_unsqueeze(-value, -self.floor, width)
        estimate = _unsqueeze(below_ceiling, self.ceiling, width)
        if estimate == value:
            return value
        return float(f"{estimate:.9g}")  # Squeezing has spoiled the last few digits.


def _margin(limit: float, width: float) -> float:
    """Return the width of the margin below a limit."""
    if width < math.inf:
        return width / MARGINS_A_SCALE
    # The scale is open at one end, so the limit's own size stands in for its width.
    return (abs(limit) or 1.0) / MARGINS_A_SCALE


def _squeeze(value: float, limit: float, width: float) -> float:
    """Return the value, moved into the margin below `limit` if it was there or beyond.

    The logarithm makes even very large values come out different from each other.
    """
    margin = _margin(limit, width)
    if limit == math.inf or margin == 0 or value <= limit - margin:
        return min(value, limit, HUGE)
    excess = min((value - limit) / margin + 1, HUGE)  # in margins, from where the margin begins
    return limit - margin / (1 + math.log(1 + excess))


def _unsqueeze(value: float, limit: float, width: float) -> float:
    """Return the number that `_squeeze` turns into this value."""
    margin = _margin(limit, width)
    if limit == math.inf or margin == 0 or value <= limit - margin:
        return value
    exponent = min(margin / (limit - value) - 1, MAX_EXPONENT)
    return limit + margin * (math.exp(exponent) - 2)
