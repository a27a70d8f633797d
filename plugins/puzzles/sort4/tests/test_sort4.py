import itertools
from pathlib import Path

import pytest

import turnkit_sort4
from turnkit_sort4 import sort4


@pytest.mark.parametrize(
    "numbers", [(1, 2, 3, 4), (-1.5, 2**53 + 1, 2.0**53, float("-inf")), (0, 1.0, 1, float("inf"))]
)
def test_every_permutation(numbers):
    for order in itertools.permutations(numbers):
        assert list(sort4(*order)) == sorted(order)
        assert sorted(map(repr, sort4(*order))) == sorted(map(repr, order))


def test_every_pattern_of_ties_takes_five_comparisons():
    comparisons = []

    class Counted(int):
        def __gt__(self, other):
            comparisons.append(other)
            return int(self) > int(other)

    for numbers in itertools.product(range(4), repeat=4):
        comparisons.clear()
        assert list(sort4(*map(Counted, numbers))) == sorted(numbers)
        assert len(comparisons) == 5


def test_no_library_sort_is_used():
    source = Path(turnkit_sort4.__file__).read_text()
    assert "sorted(" not in source
    assert ".sort(" not in source


def test_the_command_line(engine):
    found = engine("solve sort4 3 -1 2.0 -inf --json").json
    assert (found["length"], found["optimal"]) == (5, True)
    assert repr(found["final"]) == "['-inf', -1, 2.0, 3]"
    assert engine("solve sort4 1 2 nan 4").status == 2
    assert "expected 4 values" in engine("solve sort4 1 2 3").err


def test_search_confirms_that_five_are_needed(engine):  # OEIS A003075
    assert engine("solve sort4 1 2 3 4 --search --json").json["length"] == 5
