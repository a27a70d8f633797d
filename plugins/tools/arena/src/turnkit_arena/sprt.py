"""The statistics of two players: their Elo difference, and the sequential probability ratio test.

The matches come in pairs, with one opening and opposite seats. A pair scores 0, 1/4, 1/2, 3/4 or 1,
and `counts` says how often each of those came up (the pentanomial model).

For any mean score, there is a likeliest distribution over the five scores that has this mean. The
test compares two such likelihoods, which is Van den Bergh's generalised SPRT. The interval holds
the means whose likelihood is near enough to the best (a profile likelihood interval).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scipy import optimize, special

SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
ERROR_RATE = 0.05
"""How often the test may give the wrong verdict, and the interval may miss."""
BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)
"""Wald's bound: the test ends when the log-likelihood ratio is this far from 0."""
UNSEEN_COUNT = 1e-3
"""What a score that never came up is counted as, so that it stays possible."""
MAX_ELO = 3000.0
NEARLY_ONE = 1 - 1e-14


class Estimate(NamedTuple):
    """An Elo difference, and the ends of its 95% interval. An open end is at `MAX_ELO`."""

    elo: float
    low: float
    high: float


def score_of(elo: float) -> float:
    """Return the expected score of a player who is `elo` points stronger than its opponent."""
    return 1 / (1 + 10 ** (-elo / 400))


def elo_of(score: float) -> float:
    """Return the Elo difference at which this score is expected."""
    return 400 * math.log10(score / (1 - score))


def log_likelihood_loss(counts: Sequence[float], elo: float) -> float:
    """Return how much lower the log-likelihood is at this Elo difference than at the best one.

    The likeliest distribution with the wanted mean divides each score's observed frequency by
    `1 + multiplier * (score - mean)`. That Lagrange multiplier is found as the root of `slope`.
    """
    mean = score_of(elo)
    gaps = [score - mean for score in SCORES]
    terms = [(count or UNSEEN_COUNT, gap) for count, gap in zip(counts, gaps, strict=True)]

    def slope(multiplier: float) -> float:
        return sum(count * gap / (1 + multiplier * gap) for count, gap in terms)

    # Between these two multipliers, every divisor is positive.
    lowest = -NEARLY_ONE / gaps[-1]
    highest = -NEARLY_ONE / gaps[0]
    multiplier = optimize.brentq(slope, lowest, highest, maxiter=500)
    return sum(count * math.log1p(multiplier * gap) for count, gap in terms)


def llr(counts: Sequence[float], elo0: float, elo1: float) -> float:
    """Return the log-likelihood ratio. Above `BOUND` it shows `elo1`, and below `-BOUND` `elo0`."""
    return log_likelihood_loss(counts, elo0) - log_likelihood_loss(counts, elo1)


def estimate(counts: Sequence[float]) -> Estimate:
    """Return the likeliest Elo difference, with its interval."""
    pairs = sum(counts)
    mean = sum(count * score for count, score in zip(counts, SCORES, strict=True)) / pairs
    # A perfect record would give an infinite difference, so one match of it counts as a draw.
    one_draw = 0.25 / pairs
    if mean == 0:
        mean = one_draw
    elif mean == 1:
        mean = 1 - one_draw
    elo = max(-MAX_ELO, min(elo_of(mean), MAX_ELO))
    return Estimate(elo, _interval_end(counts, elo, -MAX_ELO), _interval_end(counts, elo, MAX_ELO))


def _interval_end(counts: Sequence[float], best_elo: float, limit: float) -> float:
    """Return where the interval ends, on the way from `best_elo` to `limit`."""
    # By Wilks' theorem, twice the loss has a chi-squared distribution with one degree of freedom.
    allowed_loss = float(special.chdtri(1, ERROR_RATE)) / 2

    def excess(elo: float) -> float:
        return log_likelihood_loss(counts, elo) - allowed_loss

    if excess(limit) <= 0:
        return limit
    return float(optimize.brentq(excess, best_elo, limit))
