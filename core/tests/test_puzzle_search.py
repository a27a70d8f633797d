"""Puzzles with costs and heuristics: uniform-cost search, A* and IDA*."""

import math

import attrs
import pytest

import turnkit
from hard_cases import Maze, Roads, mazes
from support import write
from turnkit import (
    Answer,
    Plan,
    Plugins,
    Puzzle,
    RuleError,
    hookimpl,
)

pytestmark = pytest.mark.usefixtures("samples")


class Walk(Puzzle):
    def start(self):
        return 0

    def moves(self, state):
        return [1, 2, -1] if state else [1, 2]

    def apply(self, state, move):
        return min(state + move, 6)

    def is_solved(self, state):
        return state == 6

    def solution(self):
        return Plan([1] * 6, 6)


@pytest.mark.parametrize("known", [range(6), range(1)])
def test_a_puzzles_formula_is_asked(known):
    class Distances:
        @hookimpl
        def turnkit_formula(self):
            return lambda state: Answer(1, (7 - state) // 2) if state in known else None

    plugins = Plugins({"distances": Distances()}, installed=False)
    found = turnkit.solve_puzzle(Walk(), plugins=plugins)
    assert (found.method, found.optimal, [name for name, _ in found.steps]) == (
        "formula",
        True,
        ["2"] * 3,
    )


NONE = Plugins(installed=False)


@pytest.mark.parametrize("method", [None, "ucs", "astar", "idastar"])
def test_a_cheapest_solution_is_found(method):
    maze, truth = mazes(20)
    for first, cost in enumerate(truth):
        found = turnkit.solve_puzzle(attrs.evolve(maze, first=first), plugins=NONE, method=method)
        assert (found.cost if found.solvable else math.inf) == pytest.approx(cost)
        assert found.optimal == found.solvable
        assert len(list(found.steps)) == (found.length or 0)


def test_a_negative_cost_is_the_puzzles_fault():
    with pytest.raises(RuleError, match="not negative"):
        turnkit.solve_puzzle(Maze((((7, -1.0),), *[()] * 7), (0.0,) * 8), plugins=NONE)


LINE = """
from turnkit import InformedPuzzle
class Line(InformedPuzzle):
    def start(self): return 0
    def moves(self, s): return [1, -1] if s else [1]
    def apply(self, s, m): return s + m
    def is_solved(self, s): return s == 6
    def cost(self, s, m): return 2
    def heuristic(self, s): return 2 * (6 - s)
"""


@pytest.mark.parametrize(
    ("change", "rules", "is_remarked"),
    [
        ("pass", [], False),
        ("def heuristic(self, s): return 2 * (6 - s) + (s == 3)", ["heuristic"], False),
        ("def heuristic(self, s): return s == 6", ["heuristic"], False),
        ("def heuristic(self, s): return None", ["heuristic"], False),
        ("def cost(self, s, m): return -1 if (s, m) == (4, -1) else 2", ["cost"], False),
        ("def heuristic(self, s): return 2 * (6 - s) * (s % 2)", [], True),
    ],
)
def test_the_check(engine, change, rules, is_remarked):
    write("p.py", f"{LINE}    {change}\n")
    report = engine("check p.py:Line --json").json
    assert [problem["rule"] for problem in report["problems"]] == rules
    assert ("not consistent" in " ".join(report["notes"])) == is_remarked


def test_a_heuristic_that_overestimates_gives_no_false_optimum(plugins):
    class Misled(Roads):
        def heuristic(self, town):
            return 1000 if town == "Rimnicu" else 0

    found = turnkit.solve_puzzle(Misled(), plugins=plugins)
    assert (found.cost, found.optimal) == (418, True)
    forced = turnkit.solve_puzzle(Misled(), plugins=plugins, method="astar")
    assert (forced.cost, forced.optimal) == (450, False)
