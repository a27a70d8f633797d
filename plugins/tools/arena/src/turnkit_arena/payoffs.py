"""Mean payoffs. In a card game they say more than wins do: a good player folds most bad hands.

The two matches of a pair share their deal, so much of the luck cancels, and a pair is one
observation. The pairs against each opponent have a mean and a variance of their own, as in
stratified sampling.
"""

import collections
import itertools
import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from scipy import special

from turnkit import Record
from turnkit_arena.ratings import UPPER_QUANTILE
from turnkit_arena.scores import sides


class MeanPayoff(NamedTuple):
    """A mean, and the ends of its 95% interval. An interval needs two pairs for each opponent."""

    mean: float
    low: float | None
    high: float | None


def mean_payoffs(records: Sequence[Record]) -> dict[str, MeanPayoff]:
    """Return each player's mean payoff. The `records` must be in the schedule's order."""
    # payoffs[player][opponent] lists what the player got in each match against that opponent.
    payoffs: dict[str, dict[str, list[float]]] = collections.defaultdict(dict)
    for record in records:
        for side in sides(record):
            payoffs[side.player].setdefault(side.opponent, []).append(side.payoff)
    return {
        player: _mean_with_interval(list(by_opponent.values()))
        for player, by_opponent in payoffs.items()
    }


def _mean_with_interval(by_opponent: list[list[float]]) -> MeanPayoff:
    """Return the mean of one player's payoffs, with an interval by Student's t distribution."""
    mean = statistics.fmean(itertools.chain.from_iterable(by_opponent))
    samples = [_means_of_pairs(payoffs) for payoffs in by_opponent]
    if any(len(sample) < 2 for sample in samples):
        return MeanPayoff(mean, None, None)

    variances_of_means = [statistics.variance(sample) / len(sample) for sample in samples]
    standard_error = math.sqrt(sum(variances_of_means) / len(samples) ** 2)
    degrees_of_freedom = sum(len(sample) - 1 for sample in samples)
    margin = float(special.stdtrit(degrees_of_freedom, UPPER_QUANTILE)) * standard_error
    return MeanPayoff(mean, mean - margin, mean + margin)


def _means_of_pairs(payoffs: list[float]) -> list[float]:
    """Return the mean of each two payoffs in turn. An odd one at the end is left out."""
    pairs = zip(payoffs[0::2], payoffs[1::2], strict=False)
    return [(one + other) / 2 for one, other in pairs]
