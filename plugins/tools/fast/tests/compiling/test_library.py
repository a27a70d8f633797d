"""Compares every function and operator of the compiler's library with CPython."""

import random
import re
import runpy
from pathlib import Path

import pytest

from compiling import library_cases
from compiling.harness import Comparer
from compiling.library_cases import HEADER, ITERABLES, ODD, PRELUDE
from compiling.optimizer import is_one_in, optimizer
from turnkit_fast.compiler.library import registry

LETTERS = "abX 1-_"
SOME_FLOATS = [0.0, -0.0, 0.5, -1.5, 2.0, 2.5, 0.1, -7.25, 3.0]


def example(rng):
    ints = [rng.randint(-4, 12) for _ in range(2)]
    tuples = [tuple(rng.choices(range(21), k=rng.randrange(10))) for _ in range(2)]
    strings = ["".join(rng.choices(LETTERS, k=rng.randrange(6))) for _ in range(2)]
    return (*ints, *tuples, *strings, *rng.choices(SOME_FLOATS, k=2))


def with_equal_pairs(arguments):
    """Independent draws seldom give two equal tuples or strings, so these are made on purpose."""
    a, _, xs, _, s, _, x, _ = arguments
    return a, a, xs, xs, s, s, x, x


RANDOM_EXAMPLES = [example(random.Random(seed)) for seed in range(110)]
EXAMPLES = [
    (0, 0, (), (), "", "", 0.0, 0.0),
    *RANDOM_EXAMPLES,
    *map(with_equal_pairs, RANDOM_EXAMPLES[:10]),
]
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
    return [] if is_one_in(64, case) else [pytest.mark.slow]


def parameters(text):
    cases = [each for case in text.split("\n") if case for each in with_each_iterable(case)]
    return [pytest.param(case, marks=marks_for(case)) for case in cases]


def compared_on_many_arguments(case, folder):
    path = folder / "case.py"
    path.write_text(source_of(case))
    with optimizer(is_one_in(25, case)):
        comparer = Comparer(runpy.run_path(str(path))["case"], EXAMPLES)
        for arguments in EXAMPLES:
            comparer.check(arguments)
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
    assert comparer.answers + len(comparer.stops) > len(EXAMPLES) // 3


def test_each_function_and_method_of_the_library_has_a_case():
    registry.load_all()
    names = {function.__name__ for function in registry.FUNCTIONS} | set(registry.CLASS_METHODS)
    for cls in registry.CLASSES:
        names |= {name for name in dir(cls) if registry.method(cls, name) and "__" not in name}
    names.discard("_keep_positive")  # A helper of Counter's.
    names.discard("insort_right")  # Another name of insort.
    others = ["test_numpy.py", "test_regular_expressions.py", "test_compiled_functions.py"]
    texts = [Path(__file__).with_name(name).read_text(encoding="utf-8") for name in others]
    used = set(re.findall(r"\w+", " ".join([library_cases.CASES, str(PRELUDE), *texts])))
    assert {name for name in names - used if not re.fullmatch(r"u?int\d+|float64", name)} == set()
