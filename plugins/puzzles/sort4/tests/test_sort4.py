import itertools
from pathlib import Path

import pytest

import turnkit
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
    source = Path(turnkit_sort4.rules.__file__).read_text()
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


def test_the_exercise_has_every_order_with_and_without_ties():
    cases = turnkit_sort4.turnkit_exercise(turnkit_sort4.Sort4())["cases"]
    orders = {tuple(sorted(set(case)).index(number) for number in case) for case in cases}
    assert len(cases) == len(orders) == 75  # the ordered Bell number, OEIS A000670


@pytest.mark.parametrize(
    ("returned", "legal", "remark"),
    [
        ((1, 1, 2, 3), True, ""),
        ((1, 2, 1, 3), True, "not in order"),
        ((1, 2, 2, 3), False, "not the same four numbers"),
        ([1, 1, 2, 3], False, "what it returned is not a tuple"),
        (None, False, "it returned nothing"),
    ],
)
def test_the_exercises_verdicts(returned, legal, remark):
    game, case = turnkit_sort4.Sort4(), (3, 1, 2, 1)
    exercise = turnkit_sort4.turnkit_exercise(game)
    result = exercise["call"](lambda *numbers: returned, game, *case)
    verdict = exercise["judge"](case, list(result) if isinstance(result, tuple) else result)
    assert verdict == {
        "legal": legal,
        "correct": not remark,
        "expected": [1, 1, 2, 3],
        "remark": remark,
    }


def test_the_plugin_loads_without_classroom():
    plugins = turnkit.Plugins({"sort4": turnkit_sort4}, installed=False, warn=pytest.fail)
    assert turnkit.solve_puzzle("sort4", plugins=plugins).length == 5
