"""Turns the results of games into a score, an interval and an Elo lead."""

import math
from collections.abc import Sequence

_Z = 1.96
"""An interval that reaches so many standard errors either way holds the truth 19 times in 20."""


def points(mine: float, others: Sequence[float]) -> float:
    """Return the share of the other payoffs that mine is above. An equal one counts a half."""
    return sum(1.0 if mine > other else 0.5 if mine == other else 0.0 for other in others) / len(
        others
    )


def points_of_seat(seat: int, payoffs: Sequence[float]) -> float:
    return points(payoffs[seat], [*payoffs[:seat], *payoffs[seat + 1 :]])


def elo_lead(scores: Sequence[float]) -> float:
    """Return the lead that these scores show. One win and one loss are added, to keep it finite."""
    share = (sum(scores) + 1) / (len(scores) + 2)
    return 400 * math.log10(share / (1 - share))


def interval(scores: Sequence[float]) -> tuple[float, float]:
    """Return Wilson's interval for the mean score."""
    count, share = len(scores), sum(scores) / len(scores)
    middle = share + _Z**2 / (2 * count)
    reach = _Z * math.sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2))
    shrinking = 1 + _Z**2 / count
    return max(0.0, (middle - reach) / shrinking), min(1.0, (middle + reach) / shrinking)
