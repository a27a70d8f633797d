"""Exercises: functions that are no players, which other plugins set through `turnkit_exercise`."""

import pytest

from support import COURSES, marks, write

PLUGIN = """
from turnkit import hookimpl
{}

@hookimpl(optionalhook=True)
def turnkit_exercise(game):
    def judge(case, result):
        return Verdict(legal=True, correct=result == 2 * case[0], expected=2 * case[0])
    return Exercise({}=[(1,), (2,)], judge=judge)
"""


@pytest.mark.parametrize(
    "records", ["from turnkit_classroom import Exercise, Verdict", "Exercise = Verdict = dict"]
)
def test_a_third_party_sets_an_exercise_with_the_classes_or_with_dicts(engine, install, records):
    install("doubling", PLUGIN.format(records, "cases"))
    write("a.py", "def f(n): return n * n")
    _, result = marks(engine, "nim a.py:f")
    (mistake,) = result["mistakes"]
    assert (result["task"], result["mark"]) == ("exercise", 50)
    assert (mistake["position"], mistake["played"], mistake["best"]) == ([1], 1, 2)


def test_a_misspelled_field_of_an_exercise_is_named(engine, install):
    install("doubling", PLUGIN.format("Exercise = Verdict = dict", "tests"))
    run = engine("grade nim random")
    assert (run.status, "'tests'" in run.err, "fields: cases, judge" in run.err) == (2, True, True)


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ("r = list(a)\n    return tuple(r.pop(r.index(min(r))) for _ in a)", 0, None),
        ("r = list(a)\n    return [r.pop(r.index(min(r))) for _ in a]", 1, "not a tuple"),
        ("return tuple(sorted(a))", 1, "sorted()"),
        ("r = list(a); s = r.sort; s(); return r", 1, "sort()"),
        ("return numpy.sort(a)\nimport numpy", 1, "sort()"),
        ("return a", 1, "not in order"),
        ("return 0, 0, 0, 0", 1, "not the same four"),
    ],
)
@pytest.mark.slow
def test_the_sort4_exercise(engine, body, status, reason):
    write("s.py", f"def f(*a):\n    {body}")
    found, result = marks(engine, "sort4 s.py:f")
    assert (found, result["positions"]) == (status, 75)  # the ordered Bell number
    assert reason is None or reason in result["mistakes"][0]["reason"]


@pytest.mark.parametrize(
    "move",
    [
        "f'{P[a]}-{P[c]}'",
        pytest.param("(P[a], P[c])", marks=pytest.mark.slow),
        pytest.param("(a, c)", marks=pytest.mark.slow),
        pytest.param("(a + 1, c + 1)", marks=pytest.mark.slow),
        pytest.param("(n, P[a], P[c])", marks=pytest.mark.slow),
    ],
)
def test_the_hanoi_exercise(engine, move):
    write(
        "h.py",
        f"""
        P = 'ABCD'
        def f(n, a=0, b=1, c=3):
            if n:
                yield from f(n - 1, a, c, b)
                yield {move}
                yield from f(n - 1, b, a, c)
        """,
    )
    _, result = marks(engine, "hanoi h.py:f --discs 4")
    assert (result["legal"], result["correct"]) == (4, 2)
    assert result["mistakes"][0]["reason"] == "legal, in 7 moves, on three pegs (see --pegs)"


def test_each_call_of_an_exercise_starts_afresh(engine):
    write(
        "h.py",
        "done = []\ndef f(n):\n    done.extend(['A-D'] if n == 1 else ['A-B', 'A-D', 'B-D'])\n    return done",
    )
    assert marks(engine, "hanoi h.py:f --discs 2")[0] == 0


@pytest.mark.slow
def test_an_illegal_hanoi_solution(engine):
    write("h.py", "def f(n): return ['A-D'] * n")
    assert (
        "move 2, 'A-D', is illegal"
        in marks(engine, "hanoi h.py:f --discs 2")[1]["mistakes"][0]["reason"]
    )


@pytest.mark.parametrize(
    "source",
    [
        "def f(n, a, c, b): return f(n - 1, a, b, c) + [(a, c)] + f(n - 1, b, c, a) if n else []",
        "def f(n, a, b, c):\n    if n:\n        f(n - 1, a, c, b); print('Move a disk', n, 'from peg', a, 'to peg', c); f(n - 1, b, a, c)",
        "def f(c, a, b, n):\n    if n:\n        f(b, a, c, n - 1); print(f'Put disc {n} on {c}, from {a}'); f(c, b, a, n - 1)",
        "def f(n, a, c):\n    if n:\n        yield from f(n - 1, a, 6 - a - c); yield a, c; yield from f(n - 1, 6 - a - c, c)",
        "def f(n, a, b, c):\n    if n:\n        f(n - 1, a, c, b); c.append(a.pop()); f(n - 1, b, a, c)",
        "def f(n, a, b, c, log):\n    if n:\n        f(n - 1, a, c, b, log); log.append((n, a, c)); f(n - 1, b, a, c, log)",
        "def f(n, a='left', b='middle', c='right'):\n    if n:\n        f(n - 1, a, c, b); print(a, '->', c); f(n - 1, b, a, c)",
        "def g(n, a, b, c):\n    if n:\n        g(n - 1, a, c, b); print(a, c); g(n - 1, b, a, c)\ndef f(n):\n    print(n, 'discs, from 1 to 3:'); g(n, 1, 2, 3); print('Total:', 2**n - 1)",
    ],
)
@pytest.mark.slow
def test_hanoi_in_the_forms_that_people_write(engine, source):
    write("h.py", source)
    assert marks(engine, "hanoi h.py:f --pegs 3 --discs 4")[1]["mark"] == 100


@pytest.mark.slow
def test_hanoi_with_pegs_must_end_where_one_disc_does(engine):
    write("h.py", "def f(n, a, b, c): return [(a, c)] if n == 1 else [(a, c), (a, b), (c, b)]")
    assert marks(engine, "hanoi h.py:f --pegs 3 --discs 2")[1]["mark"] == 50


@pytest.mark.slow
def test_a_count_of_moves_gets_one_message(engine):
    _, result = marks(engine, "hanoi --discs 3", f"{COURSES}/towers.py:counts")
    assert (result["mistake_count"], "yield or print" in result["error"]) == (1, True)


COLOURS = """
def f(n, a, b, c):
    if n > 1: f(n - 1, a, c, b)
    print("The", ["none", "pink", "teal"][n], "one goes from", a, "to", b)
    if n > 1: f(n - 1, c, b, a)
"""


@pytest.mark.slow
def test_a_bug_in_a_large_case_is_not_taken_for_another_form(engine):
    write("h.py", COLOURS)
    _, result = marks(engine, "hanoi h.py:f --pegs 3 --discs 3")
    (mistake,) = result["mistakes"]
    assert (result["mark"], mistake["played"]) == (66.6, None)
    assert mistake["reason"].startswith("IndexError")


@pytest.mark.slow
def test_hanoi_with_the_discs_as_a_list(engine):
    write(
        "h.py",
        "def f(d, a, b, c): return f(d[1:], a, c, b) + [(a, b)] + f(d[1:], c, b, a) if d else []",
    )
    assert marks(engine, "hanoi h.py:f --pegs 3 --discs 3")[1]["mark"] == 100


@pytest.mark.slow
def test_hanoi_that_never_works_is_told_how_it_was_called(engine):
    write("h.py", "def f(n, a, b, c):\n    if n > 0: prnt(a, c)")
    error = marks(engine, "hanoi h.py:f --pegs 3 --discs 3")[1]["error"]
    assert "Called as f(n, 'A', 'B', 'C')" in error and "NameError" in error
