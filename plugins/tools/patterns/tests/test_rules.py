"""Finding a period or a rule in a list of results."""

import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import mostly_slow
from turnkit_patterns import rules
from turnkit_patterns.periods import Period, find_period


@given(st.lists(st.booleans(), max_size=6), st.lists(st.booleans(), min_size=1, max_size=6))
def test_a_period_is_the_shortest_from_its_earliest_start(head, cycle):
    items = head + cycle * (40 // len(cycle))

    def repeats(start, length):
        return all(items[i] == items[i + length] for i in range(start, len(items) - length))

    length = next(n for n in range(1, 7) if repeats(len(head), n))
    assert find_period(items, 0) == Period(next(s for s in range(7) if repeats(s, length)), length)


@pytest.mark.parametrize("seeds", mostly_slow([3, 15], quick=[3]))
def test_random_results_get_no_rule(seeds):
    for seed, size in itertools.product(range(seeds), (12, 40)):
        rng = random.Random(seed)
        assert (
            rules.by_properties("n", range(size), [rng.random() < 0.3 for _ in range(size)]) is None
        )
