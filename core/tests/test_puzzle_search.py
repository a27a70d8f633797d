"""Puzzles with costs and heuristics: uniform-cost search, A* and IDA*."""

import math
import random

import attrs
import numpy as np
import pytest
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

import turnkit
from support import write
from turnkit import (
    Answer,
    InformedPuzzle,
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
SIZE = 8


@attrs.frozen
class Maze(InformedPuzzle):
    """Graphs of eight places, the last of each being its goal."""

    edges: tuple
    estimates: tuple
    first: int = 0

    def start(self):
        return self.first

    def moves(self, state):
        return range(len(self.edges[state]))

    def apply(self, state, move):
        return self.edges[state][move][0]

    def is_solved(self, state):
        return state % SIZE == SIZE - 1

    def cost(self, state, move):
        return self.edges[state][move][1]

    def heuristic(self, state):
        return self.estimates[state]


def mazes(count):
    """They have free moves, parallel moves, dead ends, and heuristics that are not consistent."""
    rng, edges, estimates, truth = random.Random(0), [], [], []
    for base in range(0, count * SIZE, SIZE):
        matrix = np.full((SIZE, SIZE), np.inf)
        for place in range(SIZE):
            out = [
                (rng.randrange(SIZE), rng.choice([0.0, 0.1, 0.2, 0.3, 1.0, 7.0]))
                for _ in range(rng.randrange(5))
            ]
            edges.append(tuple((base + target, cost) for target, cost in out))
            for target, cost in out:
                matrix[target, place] = min(matrix[target, place], cost)
        costs = dijkstra(csgraph_from_dense(matrix, null_value=np.inf), indices=SIZE - 1).tolist()
        truth += costs
        estimates += [
            cost * rng.choice([0.1, 0.5, 0.99]) if rng.random() < 0.8 else 0.0 for cost in costs
        ]
    return Maze(tuple(edges), tuple(estimates)), truth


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


class Roads(turnkit.InformedPuzzle):
    """Part of Russell and Norvig's map. The route with the fewest roads is 450 km, the best 418."""

    KM = {  # noqa: RUF012
        "Arad": {"Sibiu": 140},
        "Sibiu": {"Fagaras": 99, "Rimnicu": 80, "Arad": 140},
        "Fagaras": {"Bucharest": 211},
        "Rimnicu": {"Pitesti": 97},
        "Pitesti": {"Bucharest": 101},
    }

    def start(self):
        return "Arad"

    def moves(self, town):
        return list(self.KM[town])

    def apply(self, town, move):
        return move

    def is_solved(self, town):
        return town == "Bucharest"

    def cost(self, town, move):
        return self.KM[town][move]


def test_a_heuristic_that_overestimates_gives_no_false_optimum(plugins):
    class Misled(Roads):
        def heuristic(self, town):
            return 1000 if town == "Rimnicu" else 0

    found = turnkit.solve_puzzle(Misled(), plugins=plugins)
    assert (found.cost, found.optimal) == (418, True)
    forced = turnkit.solve_puzzle(Misled(), plugins=plugins, method="astar")
    assert (forced.cost, forced.optimal) == (450, False)
