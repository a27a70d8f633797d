"""What can't be compiled runs in plain Python, and the user is told why."""

import sys

import pytest

from support import (
    COUNTDOWN,
    write,
)


def odd_game(change, top=""):
    write("g.py", f"{top}{COUNTDOWN}\n@attrs.frozen\nclass Odd(Countdown):\n    {change}\n")
    return "g.py:Odd"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("def turn(self, s): return os.getpid() * 0 + s[1]", "getpid() can't be"),
        ("def turn(self, s): return SEEN.append(1) or s[1]", "line 20: it changes something"),
        ("def turn(self, s): return s[1] * (random.random() < 2)", "line 20: random() has a side"),
        ("def turn(self, s):\n        with open('g.py'): return s[1]", "line 21: 'with' can't be"),
        pytest.param(
            "def turn(self, s): return ((s[0] + 2) ** 5000 > 0) * s[1]",
            "int grows too large",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_what_cannot_be_compiled_runs_plain_and_says_why_once(engine, monkeypatch, change, reason):
    monkeypatch.setattr("turnkit._solve.searches.SMALL_JOB", 10)
    game = odd_game(change, "import os, random; SEEN = []")
    run = engine(f"solve {game} --size 99 --json")
    assert (run.json["result"], run.json["method"]) == ("loss", "alpha-beta")
    assert run.err.count("runs in plain Python") == 1
    assert reason in run.err
    run = engine(f"compile {game} --json")
    assert (run.status, run.json["compiled"]) == (1, False)
    assert reason in run.json["reason"]


def test_a_small_job_says_nothing_of_compiling(engine):
    assert (
        engine(f"solve {odd_game('def turn(self, s): return print(end=str()) or s[1]')}").err == ""
    )


@pytest.mark.slow
def test_a_result_that_hangs_on_a_sets_order_compiles(engine):
    game = odd_game(
        "def apply(self, s, m): return (s[0] - min(m, next(iter({1, s[0] + 1}))), 1 - s[1])"
    )
    assert "agrees" in engine(f"compile {game}").out


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("(1, 2)[s[0]]", "IndexError"),
        ("1 // (s[0] - 7)", "ZeroDivisionError"),
        ("self.turn(s)", "RecursionError"),
        ("[0] * 10**14", "memory"),
    ],
)
def test_an_error_deep_in_the_game_is_pythons_own(engine, fault, error):
    game = odd_game(f"def turn(self, s): return {fault} if s[0] == 7 else s[1]")
    run = engine(f"solve {game} --size 90000 --value-only")
    assert run.status
    assert error in run.err


@pytest.mark.slow
def test_a_field_that_equality_ignores_makes_no_endless_search(engine):
    write(
        "g.py",
        """
        from dataclasses import dataclass, field
        from turnkit import Puzzle
        @dataclass(frozen=True)
        class Place:
            at: int
            steps: int = field(compare=False)
        class Walk(Puzzle):
            def start(self): return Place(0, 0)
            def moves(self, s): return [1, -1]
            def apply(self, s, move): return Place(max(0, s.at + move), s.steps + 1)
            def is_solved(self, s): return s.at == 60_000
        """,
    )
    run = engine("solve g.py:Walk --count --json")
    assert run.json["length"] == 60_000
    assert "equal may differ inside" in run.err


def test_without_llvmlite_the_user_is_told(engine, monkeypatch):
    monkeypatch.setitem(sys.modules, "turnkit_fast.search", None)
    run = engine("solve nim --sticks 90000 --search --value-only --json")
    assert run.json["method"] == "alpha-beta"
    assert run.err.count("llvmlite") == 1
