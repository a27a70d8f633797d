"""Each kind of syntax that the compiler takes gives CPython's result."""

import ast
import inspect
import math
from fractions import Fraction

import pytest

from compiling import language
from compiling.harness import compare
from compiling.optimizer import is_one_in, optimizer

CASES = {name[5:]: thing for name, thing in vars(language).items() if name.startswith("case_")}


EACH_PYTHON = {
    "arithmetic",
    "bools",
    "constant_lambdas_on_one_line",
    "constant_sets",
    "dicts",
    "enums",
    "exceptions",
    "flood_fill",
    "generators_are_lazy",
    "loops",
    "match",
    "matching_a_mapping_that_is_no_dict",
    "objects",
    "rarer_statements",
    "sets_of_anything",
    "shifts",
    "sorting",
    "wide_division",
}
"""The compiler reads syntax trees, which differ by Python. These use each kind that any case does."""


def parameter_for(name):
    if name in EACH_PYTHON:
        return pytest.param(name, marks=pytest.mark.each_python)
    return pytest.param(name, marks=[] if is_one_in(8, name) else [pytest.mark.slow])


@pytest.mark.parametrize("name", [parameter_for(name) for name in CASES])
def test_compiled_code_gives_what_cpython_gives(name):
    with optimizer(is_one_in(8, name)):
        assert compare(CASES[name], language.CASES) == []


def kinds_of_syntax(names):
    trees = [ast.parse(inspect.getsource(CASES[name])) for name in names]
    return {type(node).__name__ for tree in trees for node in ast.walk(tree)}


def test_the_sample_for_each_python_has_every_kind_of_syntax():
    assert kinds_of_syntax(CASES) - kinds_of_syntax(EACH_PYTHON) == set()


def test_a_fraction_is_not_rounded_by_way_of_a_float():
    def rounded(n):
        return math.floor(Fraction(n - 1, n)), math.ceil(Fraction(n + 1, n))

    stops = compare(rounded, [(3,), (2**60,)])
    assert len(stops) == 2 and all("no int or float" in stop for stop in stops)
