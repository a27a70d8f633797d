import collections

import pytest

from compiling.fuzzer import trial


@pytest.mark.parametrize(
    "first", [0, 25, *(pytest.param(n, marks=pytest.mark.slow) for n in range(50, 600, 25))]
)
def test_random_programs_give_cpythons_result_or_stop(first, tmp_path):
    tally = collections.Counter(trial(seed, tmp_path) for seed in range(first, first + 25))
    assert tally["agreed"] >= 15
