import math
from fractions import Fraction

import pytest

from compiling import language
from compiling.harness import compare

CASES = {name[5:]: thing for name, thing in vars(language).items() if name.startswith("case_")}


@pytest.mark.parametrize("name", CASES)
def test_compiled_code_gives_what_cpython_gives(name):
    assert compare(CASES[name], language.CASES) == []


def test_a_fraction_is_not_rounded_by_way_of_a_float():
    def rounded(n):
        return math.floor(Fraction(n - 1, n)), math.ceil(Fraction(n + 1, n))

    stops = compare(rounded, [(3,), (2**60,)])
    assert len(stops) == 2 and all("no int or float" in stop for stop in stops)
