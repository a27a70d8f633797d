"""The statistics of `engine versus`: the SPRT, and the interval of an Elo difference."""

import math
import random

import pytest

from turnkit_arena import sprt
from turnkit_arena.tally import Tally


@pytest.mark.parametrize(
    ("counts", "elos", "published"),
    [
        ([223, 9863, 21279, 10037, 246], (0.5, 2.5), -3.07),
        ([871, 26175, 55983, 26678, 821], (0, 2), -4.98),
    ],
)
def test_the_ratios_in_fastchess_tests(counts, elos, published):
    assert sprt.llr(counts, *elos) == pytest.approx(published, abs=0.01)


def test_with_many_pairs_the_interval_is_the_normal_one():
    counts = [100, 400, 900, 500, 150]
    scores = [score for n, score in zip(counts, sprt.SCORES, strict=True) for _ in range(n)]
    mean = sum(scores) / len(scores)
    margin = 1.96 * math.sqrt(sum((s - mean) ** 2 for s in scores)) / len(scores)
    expected = [-400 * math.log10(1 / s - 1) for s in (mean, mean - margin, mean + margin)]
    assert sprt.estimate(counts) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("place", range(5))
@pytest.mark.parametrize("count", [1, 7, 500_000])
def test_pairs_that_all_end_alike_have_an_interval(place, count):
    counts = [count * (each == place) for each in range(5)]
    elo, low, high = sprt.estimate(counts)
    assert low < elo < high and (count > 1 or low < 0 < high)
    assert math.isfinite(sprt.llr(counts, -1000, 1000))


@pytest.mark.parametrize("runs", [20, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("elo", "wrong"), [(0, "stronger"), (50, "not stronger")])
def test_the_error_rates_hold(runs, elo, wrong):
    """Three matches in ten are drawn, and each opening favours one side."""
    rng, errors, win = random.Random(elo), 0, sprt.score_of(elo) - 0.15
    for _ in range(runs):
        tally = Tally((0, 50))
        while not tally.verdict:
            bias = rng.uniform(-0.25, 0.25)
            odds = [(win + b, 0.3, 0.7 - win - b) for b in (bias, -bias)]
            tally.add(sum(rng.choices((1, 0.5, 0), each)[0] for each in odds), [rng.random()])
        errors += tally.verdict == wrong
    assert errors / runs <= 0.05 + 2.5 * math.sqrt(0.05 * 0.95 / runs)
