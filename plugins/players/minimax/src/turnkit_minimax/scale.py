"""Keeps estimates in their place: a sure win beats any of them, and any beats a sure loss."""

import math
from collections.abc import Sequence

import attrs


@attrs.frozen
class Scale:
    """The best loss and the worst win that are known, or else the bounds of the payoffs."""

    floor: float
    ceiling: float

    def after(self, payoffs: Sequence[float], me: int) -> "Scale":
        """The scale once this result has been seen too."""
        mine = payoffs[me]
        if len(payoffs) == 1 or not self.floor < mine < self.ceiling:
            return self
        rival = max(payoff for seat, payoff in enumerate(payoffs) if seat != me)
        return Scale(mine if mine < rival else self.floor, mine if mine > rival else self.ceiling)

    def fit(self, estimate: float) -> float:
        """Estimates near an end or beyond it go into the last hundredth, and keep their order."""
        width = self.ceiling - self.floor
        return -_below(-_below(estimate, self.ceiling, width), -self.floor, width)

    def unfit(self, value: float) -> float:
        """The estimate that `fit` turns into this value, which lies between floor and ceiling."""
        width = self.ceiling - self.floor
        estimate = _from_below(-_from_below(-value, -self.floor, width), self.ceiling, width)
        return value if estimate == value else float(f"{estimate:.9g}")


def _margin(limit: float, width: float) -> float:
    return (width if width < math.inf else abs(limit) or 1.0) / 100


def _from_below(value: float, limit: float, width: float) -> float:
    """The inverse of `_below`."""
    margin = _margin(limit, width)
    if limit == math.inf or not margin or value <= limit - margin:
        return value
    return limit + margin * (math.exp(min(margin / (limit - value) - 1, 700)) - 2)


def _below(value: float, limit: float, width: float) -> float:
    margin = _margin(limit, width)
    if limit == math.inf or not margin or value <= limit - margin:
        return min(value, limit, 1e300)
    return limit - margin / (1 + math.log(1 + min((value - limit) / margin + 1, 1e300)))
