"""When a guard fails far from the start, the rules are compiled again with more room."""

import pytest

from compiling.optimizer import optimizer
from support import (
    write,
)


@pytest.mark.parametrize(
    ("payoff", "value"),
    [
        ("1 if 11 >> (s[2] + 64) == 0 else -1", 1),
        ("2 ** (s[2] - 1)", 0.5),
        ("~(s[2] == 0) / 4", -0.5),
        ("1 if 2**53 + 1 + s[2] > 2.0**53 else -1", 1),
        pytest.param("((3 + s[2]) ** 200 % 7) / 8", 0.25, marks=pytest.mark.slow),
        pytest.param("(-(2**63) - s[2]) // (s[2] - 1) / 2**64", 0.5, marks=pytest.mark.slow),
    ],
)
def test_arithmetic_far_from_the_start_is_pythons(engine, monkeypatch, payoff, value):
    monkeypatch.setattr("turnkit._solve.searches.SMALL_JOB", 100)
    write(
        "g.py",
        f"""
        from turnkit import Game
        class Far(Game):
            def start(self): return (0, 0, 0)
            def turn(self, s): return s[1]
            def moves(self, s): return [1]
            def apply(self, s, move): return (s[0] + 1, 1 - s[1], s[2])
            def outcome(self, s):
                if s[0] == 2000:
                    payoff = {payoff}
                    return (payoff, -payoff)
        """,
    )
    run = engine("solve g.py:Far --value-only --json")
    assert run.json["value"] == value
    assert run.json["method"] == "compiled alpha-beta" or "line 10: a calculation with" in run.err


@pytest.mark.slow
def test_positions_that_outgrow_their_shape_are_compiled_again(engine, monkeypatch):
    monkeypatch.setattr("turnkit._solve.searches.SMALL_JOB", 100)
    write(
        "g.py",
        """
        from turnkit import Puzzle
        class Grow(Puzzle):
            def start(self): return (0, ())
            def moves(self, s): return [1]
            def apply(self, s, move):
                return (s[0] + 1, s[1] + (-1 << s[0] // 20, "x") if s[0] % 1000 == 999 else s[1])
            def is_solved(self, s): return len(s[1]) == 6
        """,
    )
    with optimizer(is_on=False):
        found = engine("solve g.py:Grow --count --json").json
    assert found["length"] == 3000
    assert found["method"].startswith("compiled")
