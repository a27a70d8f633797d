"""The Bradley-Terry fit, against the Elo formula and against known strengths."""

import itertools
import math
import random

import pytest

from turnkit_arena.ratings import fit


def test_two_players_match_the_elo_formula():
    results = [(0, 1, 1), (1, 0, 0)] * 3000 + [(0, 1, 0), (1, 0, 1)] * 1000
    found = fit(2, results)
    assert found.ratings[0] - found.ratings[1] == pytest.approx(400 * math.log10(3), abs=0.1)
    assert found.first_move == pytest.approx(0, abs=1e-6)


def test_perfect_and_winless_records_are_finite_and_in_order():
    found = fit(3, [(0, 1, 1), (1, 0, 0), (1, 2, 1), (2, 1, 0)] * 5)
    assert math.inf > found.ratings[0] > found.ratings[1] > found.ratings[2] > -math.inf
    assert all(0 < margin < math.inf for margin in found.margins)


def test_the_intervals_cover_known_strengths():
    rng, covered, advantages = random.Random(1), [], []
    for _ in range(150):
        truth = [rng.gauss(0, 150) for _ in range(6)]
        results = [
            (a, b, rng.random() < 1 / (1 + 10 ** ((truth[b] - truth[a] - 60) / 400)))
            for a, b in list(itertools.permutations(range(6), 2)) * 8
        ]
        found = fit(6, results)
        advantages.append(found.first_move)
        for strength, rating, margin in zip(truth, found.ratings, found.margins, strict=True):
            covered.append(abs(1500 + strength - sum(truth) / 6 - rating) <= margin)
    assert 0.925 < sum(covered) / len(covered) < 0.975
    assert sum(advantages) / len(advantages) == pytest.approx(60, abs=8)
