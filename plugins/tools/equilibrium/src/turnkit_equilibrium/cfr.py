"""Counterfactual regret minimisation: the average of its strategies nears an equilibrium.

This is predictive CFR+ (Farina, Kroer and Sandholm 2021), with the prediction damped to a third.
Undamped, it is quicker on some games but much slower on poker.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from turnkit_equilibrium.sequence_form import Profile, SequenceForm

TITLE = "predictive CFR+"
PREDICTION = 1 / 3


def iterations(form: SequenceForm) -> Iterator[Profile]:
    """Yield the weighted sums of the plans after each iteration. Later plans count for more."""
    behaviours = [seat.uniform for seat in form.seats]
    plans = form.plans(behaviours)
    regrets = [np.zeros(seat.size) for seat in form.seats]
    sums = [np.zeros(seat.size) for seat in form.seats]
    for number in itertools.count(1):
        for index, seat in enumerate(form.seats):  # By turns, which converges faster.
            latest = seat.regrets(form.gains(index, plans[1 - index]), behaviours[index])
            regrets[index] = np.maximum(regrets[index] + latest, 0)
            behaviours[index] = seat.in_proportion(regrets[index] + PREDICTION * latest)
            plans[index] = seat.plan(behaviours[index])
        sums = [total + float(number) ** 2 * plan for total, plan in zip(sums, plans, strict=True)]
        yield sums
