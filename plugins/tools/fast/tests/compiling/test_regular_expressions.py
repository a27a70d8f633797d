"""Compares the compiled matcher with Python's `re`, on seeded random patterns."""

import random
import re

import pytest

from compiling.harness import compare
from compiling.optimizer import optimizer
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend import regular_expressions
from turnkit_fast.compiler.library import matching

ATOMS = ["x", "o", "x", "o", ".", "[xo]", "[^x]", r"\w", r"\.", r"\n", "é"]
ANCHORS = ["^", "$", r"\b", r"\A", r"\Z", r"\1", "(?<=x)", "(?<!o.)"]
REPEATS = ["", "", "", "", "*", "+", "?", "{2}", "{1,2}", "{,2}", "{2,}", "*?", "+?", "??"]
OPENINGS = ["(", "(", "(?:", "(?=", "(?!"]


def random_pattern(rng, depth=2):
    def piece():
        if rng.random() < 0.12:
            return rng.choice(ANCHORS)
        if depth and rng.random() < 0.35:
            return f"{rng.choice(OPENINGS)}{random_pattern(rng, depth - 1)}){rng.choice(REPEATS)}"
        return rng.choice(ATOMS) + rng.choice(REPEATS)

    branches = [[piece() for _ in range(rng.randint(1, 3))] for _ in range(rng.choice([1, 1, 2]))]
    return "|".join(map("".join, branches))


def known_patterns(count):
    rng, found = random.Random(0), []
    while len(found) < count:
        flags = rng.choice([0, 0, re.MULTILINE, re.DOTALL, re.IGNORECASE])
        try:
            pattern = re.compile(random_pattern(rng), flags)
        except re.error:
            continue
        if regular_expressions.translate(pattern):
            found.append(pattern)
    return found


def texts(rng, count):
    return ["".join(rng.choices("xxxooo.X\né", k=rng.randrange(9))) for _ in range(count)]


def test_the_matcher_finds_pythons_groups():
    """The matcher is Python source, so thousands of patterns can be tried without compiling."""
    rng = random.Random(1)
    for pattern in known_patterns(1500):
        program = regular_expressions.translate(pattern)
        for text in texts(rng, 6):
            atoms = [matching._atoms_matching(pattern, 0, letter) for letter in text]
            marks = [-1] * program.marks
            is_found = matching._run(program.code, atoms, list(text), marks, 0, len(text), 0)
            found = pattern.search(text)
            expected = found and [end for n in range(pattern.groups + 1) for end in found.span(n)]
            assert (marks[: 2 * pattern.groups + 2] if is_found else None) == expected, (
                pattern,
                text,
            )


RUN = re.compile(
    r"""(?P<mark>[xo])  # a mark,
        (?P=mark) (\.)? # and the same again""",
    re.VERBOSE,
)
EMPTY = re.compile(r"x*|\.")


def uses(text, place):
    found = RUN.search(text)
    parts = found and (found.group("mark"), found[2], found.span(), found.start(1), found.groups())
    mark = "x" if place else "o"
    return (
        parts,
        bool(re.match(f"{mark}{{2}}", text)),
        bool(re.fullmatch(r"[^\n]*x", text, re.IGNORECASE)),
        bool(re.search("x$", text)) or bool(EMPTY.fullmatch(text)) or bool(RUN.match(text, place)),
        tuple([each.span() for each in EMPTY.finditer(text)]),
        tuple(re.findall("(?=(xo))", text)) + tuple(RUN.findall(text)),
        re.sub("o+", lambda each: str(each.end()), text) + EMPTY.sub("-", text, 2),
    )


@pytest.mark.slow
def test_the_functions_and_methods_of_re():
    rng = random.Random(2)
    with optimizer(False):
        assert compare(uses, [(text, rng.randrange(3)) for text in texts(rng, 200)]) == []


def test_a_pattern_that_the_matcher_lacks_is_refused():
    with pytest.raises(Refusal, match="this regular expression"):
        compare(lambda text: bool(re.search("(x*)*o", text)), [("xo",)])
