"""Bradley-Terry ratings on the Elo scale, with a term for moving first.

The first player's expected score is `expit(its strength - the other's + advantage)`; a draw is half
a point. A weak normal prior keeps a perfect or a winless record finite. Intervals come from the
curvature at the fit (Laplace's approximation), for ratings measured from the field's mean.
"""

import math
from collections.abc import Iterable, Mapping

import attrs
import numpy as np
from scipy import optimize, special

ELO_PER_STRENGTH = 400 / math.log(10)
"""Strengths are natural logarithms of odds. On the Elo scale, 400 points are odds of 10 to 1."""
MEAN_RATING = 1500.0
PRIOR_DEVIATION = 600.0
"""The prior's standard deviation, in Elo points."""
PRIOR_PRECISION = (ELO_PER_STRENGTH / PRIOR_DEVIATION) ** 2
"""One over the prior's variance, in strengths."""
UPPER_QUANTILE = 0.975
"""A 95% interval leaves out 2.5% at each end."""


@attrs.frozen
class Ratings:
    """The fitted ratings, in the order of the players' numbers."""

    ratings: list[float]
    margins: list[float]
    """Half the width of each 95% interval."""
    first_move: float
    """What moving first is worth, in Elo points."""


def fit(
    players: int,
    results: Iterable[tuple[int, int, float]],
    weights: Mapping[tuple[int, int], float] | None = None,
) -> Ratings:
    """Return the likeliest ratings, given the results. The players are numbered from 0.

    Each result is the first player, the second player, and the first one's score from 0 to 1.
    `weights` says how much each match between two players counts, if that is less than 1.
    """
    games = np.zeros((players, players))
    points = np.zeros((players, players))
    for first, second, score in results:
        games[first, second] += 1
        points[first, second] += score
    for pair, weight in (weights or {}).items():
        games[pair] *= weight
        points[pair] *= weight

    posterior = _Posterior(games, points)
    best = optimize.minimize(
        posterior.loss,
        np.zeros(players + 1),
        jac=posterior.gradient,
        hess=posterior.hessian,
        method="trust-exact",
        tol=1e-8,
    ).x
    strengths, advantage = best[:-1], best[-1]

    # Multiplying by this matrix subtracts the field's mean from each strength.
    centring = np.eye(players) - 1 / players
    ratings = MEAN_RATING + ELO_PER_STRENGTH * centring @ strengths
    covariance = centring @ np.linalg.inv(posterior.hessian(best))[:-1, :-1] @ centring
    deviations = ELO_PER_STRENGTH * np.sqrt(np.diag(covariance))
    margins = special.ndtri(UPPER_QUANTILE) * deviations  # The normal distribution's quantile.
    return Ratings(ratings.tolist(), margins.tolist(), float(ELO_PER_STRENGTH * advantage))


@attrs.frozen(eq=False)
class _Posterior:
    """The negative logarithm of the posterior probability, and its first two derivatives.

    Each method takes a vector `x`: the players' strengths, and then the first move's advantage.
    In each matrix, the row is the player who moved first, and the column is the opponent.
    """

    games: np.ndarray
    points: np.ndarray

    def leads(self, x: np.ndarray) -> np.ndarray:
        """Return the matrix of how far each first player is ahead of each opponent."""
        strengths, advantage = x[:-1], x[-1]
        return np.asarray(np.subtract.outer(strengths, strengths) + advantage)

    def loss(self, x: np.ndarray) -> float:
        leads = self.leads(x)
        of_results = (self.games * np.logaddexp(0, leads) - self.points * leads).sum()
        of_prior = PRIOR_PRECISION * x @ x / 2
        return float(of_results + of_prior)

    def gradient(self, x: np.ndarray) -> np.ndarray:
        excess = self.games * special.expit(self.leads(x)) - self.points  # Expected less scored.
        by_strength = excess.sum(axis=1) - excess.sum(axis=0)
        by_advantage = excess.sum()
        return np.asarray(np.append(by_strength, by_advantage) + PRIOR_PRECISION * x)

    def hessian(self, x: np.ndarray) -> np.ndarray:
        expected = special.expit(self.leads(x))
        variance = self.games * expected * (1 - expected)
        as_first = variance.sum(axis=1)
        as_second = variance.sum(axis=0)

        matrix = PRIOR_PRECISION * np.eye(len(x))
        matrix[:-1, :-1] += np.diag(as_second + as_first) - variance - variance.T
        matrix[-1, :-1] = as_first - as_second
        matrix[:-1, -1] = as_first - as_second
        matrix[-1, -1] += variance.sum()
        return matrix
