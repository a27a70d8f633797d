import collections

import pytest

from compiling.fuzzer import trial


def test_a_few_random_programs(tmp_path):
    assert "agreed" in [trial(seed, tmp_path) for seed in range(600, 604)]


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 400, 25))
def test_random_programs_give_cpythons_result_or_stop(first, tmp_path):
    tally = collections.Counter(trial(seed, tmp_path) for seed in range(first, first + 25))
    assert tally["agreed"] >= 15
