import itertools
import math
import random

import attrs
import numpy as np
import pytest
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

import turnkit
import turnkit_fast
from support import write
from turnkit import Budget, InformedPuzzle, Plugins, RuleError
from turnkit_classroom.grading import grade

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
    maze, truth = mazes(60)
    for first, cost in enumerate(truth):
        found = turnkit.solve_puzzle(attrs.evolve(maze, first=first), plugins=NONE, method=method)
        assert (found.cost if found.solvable else math.inf) == pytest.approx(cost)
        assert found.optimal == found.solvable
        assert len(list(found.steps)) == (found.length or 0)


@pytest.mark.parametrize("name", ["uniform_cost", "astar", "idastar"])
def test_compiled_search_takes_the_same_way(name):
    maze, truth = mazes(60)
    plain, compiled = turnkit.solver(maze, NONE).searches._plain, turnkit_fast.turnkit_compile(maze)
    for state in range(len(truth)):
        if not maze.is_solved(state):
            budgets = Budget(), Budget()
            assert plain.algorithm(name)(state, budgets[0]) == compiled.algorithm(name)(
                state, budgets[1]
            )
            assert budgets[0].spent == budgets[1].spent


@pytest.mark.many_processes
def test_optimal_and_the_grader_mind_costs(plain):
    maze = Maze((((7, 1.0), (1, 0.1), (2, 0.3)), ((7, 0.2),), ((7, 0.0),), *[()] * 5), (0.0,) * 8)
    assert len(turnkit.play(maze, ["optimal"], plugins=plain).moves) == 2
    results = grade(
        maze,
        ["optimal", lambda s: 0, lambda s: 0 if s else 1, lambda s: 0 if s else 2],
        plugins=plain,
    ).results
    assert [result.status for result in results] == ["ok", "mistakes", "ok", "ok"]
    assert not turnkit.solve_puzzle(maze, plugins=plain, method="bfs").optimal


def test_idastar_takes_over_when_memory_runs_short(plain):
    found = turnkit.solve_puzzle("sliding", plugins=plain, budget=Budget(megabytes=1))
    assert (found.length, found.optimal, found.method) == (
        31,
        True,
        "IDA*, after A* ran short of memory",
    )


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
def test_the_check(engine, plain, change, rules, is_remarked):
    write("p.py", f"{LINE}    {change}\n")
    report = engine("check p.py:Line --json").json
    assert [problem["rule"] for problem in report["problems"]] == rules
    assert ("not consistent" in " ".join(report["notes"])) == is_remarked


KORF_2 = "--tiles 13,5,4,10,9,12,8,14,2,3,7,1,0,15,11,6 --goal " + ",".join(map(str, range(16)))


def test_an_overestimate_is_caught_in_a_large_puzzle(engine, plain):
    source = "from turnkit_sliding import Sliding\nclass Bold(Sliding):\n"
    write("p.py", f"{source}    def heuristic(self, s): return 1.5 * super().heuristic(s)")
    assert engine(f"check p.py:Bold {KORF_2} --json").json["problems"][0]["rule"] == "heuristic"


def test_a_hint_minds_costs(engine):
    write("p.py", LINE)
    assert (
        "6 moves away, at a cost of 12" in engine("play p.py:Line --p1 human", typed="hint\n").out
    )


def test_the_hardest_eight_puzzle_by_each_method(engine):
    """Reinefeld 1993: it takes 31 moves, and 181,440 positions can be reached."""
    found = {
        m: engine(f"solve sliding --json --method {m}").json for m in ("bfs", "ucs", "A*", "ida*")
    }
    assert {(each["length"], each["cost"], len(each["moves"])) for each in found.values()} == {
        (31, 31, 31)
    }
    assert (
        found["A*"]["positions"] < found["ida*"]["positions"] < found["ucs"]["positions"] <= 181_440
    )
    assert "Did you mean astar" in engine("solve sliding --method astr").err
    assert "only for a puzzle" in engine("solve nim --method astar").err


@pytest.mark.slow
def test_korfs_second_instance(engine):
    """Korf 1985: 55 moves, and 15.3 million positions."""
    found = engine(f"solve sliding {KORF_2} --json").json
    assert (found["length"], found["method"], round(found["positions"], -5)) == (
        55,
        "compiled IDA*",
        15_300_000,
    )


def test_parity_says_just_which_boards_can_be_solved(plain, engine):
    for goal in [(1, 2, 3, 0), (0, 2, 1, 3)]:
        for tiles in itertools.permutations(range(4)):
            puzzle = plain.game("sliding", tiles=tiles, goal=goal)
            assert puzzle.is_solvable(tiles) == turnkit.solve_puzzle(puzzle, plugins=NONE).solvable
    for side in (3, 4, 30):  # Two tiles have changed places, as in Sam Loyd's puzzle.
        tiles = ",".join(map(str, [2, 1, *range(3, side * side), 0]))
        found = engine(f"solve sliding --tiles {tiles} --json").json
        assert (found["solvable"], found["positions"]) == (False, 0)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--tiles 1,2,0", "4, 9, 16"),
        ("--tiles 1,1,2,0", "0 to 3 once"),
        ("--goal 1,2,3,0", "0 to 8 once"),
    ],
)
def test_bad_boards(engine, flags, advice):
    assert advice in engine(f"solve sliding {flags}").err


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


@pytest.mark.parametrize("depth", [2, 3, 4])
def test_a_tree_marks_the_cheapest_route(plain, depth):
    node, route = turnkit.tree(Roads(), depth=depth, plugins=plain), []
    assert node.to_goal == 418
    while node.children:
        [node] = [child for child in node.children if child.best]
        route.append((node.move, node.cost))
    assert route == [("Sibiu", 140), ("Rimnicu", 80), ("Pitesti", 97), ("Bucharest", 101)][:depth]


def test_a_heuristic_that_overestimates_gives_no_false_optimum(plain):
    class Misled(Roads):
        def heuristic(self, town):
            return 1000 if town == "Rimnicu" else 0

    found = turnkit.solve_puzzle(Misled(), plugins=plain)
    assert (found.cost, found.optimal) == (418, True)
    forced = turnkit.solve_puzzle(Misled(), plugins=plain, method="astar")
    assert (forced.cost, forced.optimal) == (450, False)
