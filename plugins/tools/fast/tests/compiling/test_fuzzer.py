"""Random programs give CPython's results."""

import pytest

from compiling.fuzzer import trial
from compiling.optimizer import optimizer

QUICK_SEEDS = range(1, 4)
SLOW_SEEDS = range(4, 50)


@pytest.mark.parametrize(
    "seed", [*QUICK_SEEDS, *(pytest.param(seed, marks=pytest.mark.slow) for seed in SLOW_SEEDS)]
)
def test_a_random_program_gives_cpythons_results(seed, tmp_path):
    with optimizer(seed % 10 == 0):
        outcome = trial(seed, tmp_path)
    assert outcome.refusal is None
    # Compiled code may leave a call to Python, but a program that left most would prove nothing.
    assert outcome.agreed >= 10, outcome.stops
    assert outcome.agreed >= 2 * len(outcome.stops), outcome.stops
