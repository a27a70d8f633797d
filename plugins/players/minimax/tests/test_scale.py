"""The scale that keeps estimates between a sure loss and a sure win."""

import itertools
import math

import pytest

from turnkit_minimax.scale import Scale

ESTIMATES = [-math.inf, -1e30, -500, -1, -0.99, -0.5, 0, 0.5, 0.99, 1, 500, 1e30, math.inf]


def test_estimates_keep_their_order_strictly_inside_the_scale():
    values = [-1, *(Scale(-1, 1).fit(estimate) for estimate in ESTIMATES), 1]
    assert all(lower < higher for lower, higher in itertools.pairwise(values))


def test_an_estimate_well_inside_the_scale_is_unchanged():
    assert Scale(-1, 1).fit(0.97) == 0.97


@pytest.mark.parametrize("scale", [Scale(-1, 1), Scale(0, 7), Scale(-math.inf, 3)], ids=repr)
def test_unfit_undoes_fit(scale):
    for estimate in ESTIMATES[1:-1]:
        assert scale.unfit(scale.fit(estimate)) == pytest.approx(estimate, rel=1e-6, abs=1e-9)


def test_only_wins_and_losses_narrow_the_scale():
    scale = Scale(-10, 10)
    assert scale.after((2, -2), me=0) == Scale(-10, 2)
    assert scale.after((2, -2), me=1) == Scale(-2, 10)
    assert scale.after((3, 3), me=0) == scale
    assert scale.after((3,), me=0) == scale
