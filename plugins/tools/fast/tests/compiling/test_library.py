"""Compares every function and operator of the compiler's library with CPython."""

import random
import re
import runpy
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiling import library_cases
from compiling.harness import Comparer
from compiling.library_cases import HEADER, ITERABLES, ODD, PRELUDE
from turnkit_fast.compiler.library import registry

LETTERS = "abX 1-_"
SOME_FLOATS = [0.0, -0.0, 0.5, -1.5, 2.0, 2.5, 0.1, -7.25, 3.0]
INTS = st.integers(-4, 12)
TUPLES = st.lists(st.integers(0, 20), max_size=9).map(tuple)
STRINGS = st.text(LETTERS, max_size=5)
FLOATS = st.sampled_from(SOME_FLOATS)
ARGUMENTS = st.tuples(INTS, INTS, TUPLES, TUPLES, STRINGS, STRINGS, FLOATS, FLOATS)


def example(rng):
    ints = [rng.randint(-4, 12) for _ in range(2)]
    tuples = [tuple(rng.choices(range(21), k=rng.randrange(10))) for _ in range(2)]
    strings = ["".join(rng.choices(LETTERS, k=rng.randrange(6))) for _ in range(2)]
    return (*ints, *tuples, *strings, *rng.choices(SOME_FLOATS, k=2))


EXAMPLES = [(0, 0, (), (), "", "", 0.0, 0.0), *(example(random.Random(n)) for n in range(200))]
"""They give the shape of the arguments and of the results, and are checked too."""
CAUGHT = ["KeyError", "IndexError", "ValueError", "ZeroDivisionError", "StopIteration", "Exception"]


def source_of(case):
    """A function that returns the case's result, or the name of the exception that it catches."""
    *steps, result = case.split("; ")
    if "rest" in case:
        result = f"({result}), tuple(rest)"
    used = [f"{name} = {v}" for name, v in PRELUDE.items() if re.search(rf"\b{name}\b", case)]
    lines = ["def case(a, b, xs, ys, s, t, x, y):", "    try:"]
    lines += [f"        {line}" for line in [*used, *steps, f"return {result}"]]
    for name in CAUGHT:
        lines += [f"    except {name}:", f"        return {name!r}"]
    return HEADER + "\n".join(lines) + "\n"


def with_each_iterable(case):
    if "<items>" not in case:
        return [case]
    target = re.match(r"(?:tuple\()?([LSDCQ])\b", case)
    forms = [form for form in ITERABLES.values() if target or "{target}" not in form]
    return [case.replace("<items>", form.format(target=target and target[1])) for form in forms]


def marks_for(case):
    """Most cases are slow tests. A few are quick ones, above all those that vary by version."""
    if any(word in case for word in ("hash(", "1e16", "{9, 1,", "batched(rest", "issubset(rest")):
        return [pytest.mark.each_python]
    return [pytest.mark.slow] if zlib.crc32(case.encode()) % 64 else []


def parameters(text):
    cases = [each for case in text.split("\n") if case for each in with_each_iterable(case)]
    return [pytest.param(case, marks=marks_for(case)) for case in cases]


def compared_on_many_arguments(case, folder):
    path = folder / "case.py"
    path.write_text(source_of(case))
    comparer = Comparer(runpy.run_path(str(path))["case"], EXAMPLES)

    @settings(max_examples=60)
    @given(ARGUMENTS)
    def check(arguments):
        comparer.check(arguments)

    for arguments in EXAMPLES:
        comparer.check(arguments)
    check()
    return comparer


@pytest.mark.parametrize("case", parameters(library_cases.CASES))
def test_the_library_gives_what_cpython_gives(case, tmp_path):
    comparer = compared_on_many_arguments(case, tmp_path)
    # It may stop where Python raises a RuntimeError or a TypeError, and at what it admits to lack.
    admitted = (
        "RuntimeError",
        "TypeError",
        "while going through",
        "of such a string",
        "one object",
    )
    assert [stop for stop in comparer.stops if not any(word in stop for word in admitted)] == []
    assert comparer.answers


@pytest.mark.parametrize("case", parameters(library_cases.WRONG_CLASSES))
def test_an_argument_of_another_class_gives_cpythons_result_or_stops(case, tmp_path):
    comparer = compared_on_many_arguments(case.replace("<odd>", ODD), tmp_path)
    assert comparer.answers + len(comparer.stops) > 100


def test_each_function_and_method_of_the_library_has_a_case():
    registry.load_all()
    names = {function.__name__ for function in registry.FUNCTIONS} | set(registry.CLASS_METHODS)
    for cls in registry.CLASSES:
        names |= {name for name in dir(cls) if registry.method(cls, name) and "__" not in name}
    names -= {
        "_keep_positive",
        "insort_right",
    }  # A helper of Counter's, and another name of insort.
    assert names - set(re.findall(r"\w+", library_cases.CASES + str(PRELUDE))) == set()
