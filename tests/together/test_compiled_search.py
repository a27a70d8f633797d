"""Core's searches, when the fast plugin compiles them."""

import random

import attrs
import numpy as np
import pytest
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

import turnkit
import turnkit_fast
from support import (
    COUNTDOWN,
    Countdown,
    mostly_slow,
    write,
)
from turnkit import CHANCE, Budget, InformedPuzzle, Plugins
from turnkit._solve.services import GameServices
from turnkit.toolkit import possible_moves


def test_compiled_rules_that_differ(engine, install):
    install(
        "saboteur",
        "from turnkit import hookimpl\nfrom turnkit_fast import comparison, rules\n"
        "@hookimpl(wrapper=True)\ndef turnkit_compile():\n"
        "    comparison._Case.fault = lambda *_: 'a move differs'\n"
        "    rules.fingerprint = lambda *_: None\n"
        "    return (yield)",
    )
    write("g.py", COUNTDOWN)
    (problem,) = engine("check g.py:Countdown --json").json["problems"]
    assert problem["rule"] == "compiled"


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


@pytest.mark.parametrize("name", mostly_slow(["uniform_cost", "astar", "idastar"], ["astar"]))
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


def naive(game, state, depth):
    if depth == 0 or game.outcome(state) is not None:
        return int(depth == 0)
    return sum(naive(game, game.apply(state, m), depth - 1) for m in possible_moves(game, state))


def test_the_published_counts(engine):
    othello = [4, 12, 56, 244, 1396, 8200, 55092, 390216]
    run = engine("perft othello --depth 8 --json")
    assert (run.json["counts"], run.err) == (othello, "")
    assert 1 + sum(engine("perft tictactoe --depth 10 --json").json["counts"]) == 549_946


@pytest.mark.parametrize(
    ("name", "depth"), [("pig:goal=20", 11), ("nim:sticks=18", 12), ("kuhn", 5)]
)
def test_both_paths_agree_with_recursion(plugins, plain, name, depth):
    game = plugins.game(name)
    expected = [naive(game, game.start(), each + 1) for each in range(depth)]
    assert [turnkit.perft(name, depth, plugins=each) for each in (plugins, plain)] == [expected] * 2


@pytest.mark.slow
def test_asking_for_compiled_search_in_vain_costs_nothing(plugins):
    class Noisy(Countdown):
        def turn(self, state):
            return print(end="") or state[1]

    asking, alone = Budget(), Budget()
    with pytest.warns(UserWarning, match="runs in plain Python"):
        turnkit.solver(Noisy(40_000), plugins).solve((40_000, 0), asking, plies=False)
    GameServices(Noisy(40_000), NONE).solver(compiled=False).solve((40_000, 0), alone, plies=False)
    assert asking.spent == alone.spent > 30_000


@attrs.frozen
class Heads(turnkit.Game):
    """Settle for a half, or toss until 70 heads come in a row, which is sure to happen."""

    seats = 1

    def start(self):
        return -1

    def turn(self, state):
        return 0 if state < 0 else CHANCE

    def moves(self, state):
        return [99, 0]

    def chances(self, state):
        return [(state + 1, 0.5), (-1, 0.5)]

    def apply(self, state, move):
        return move

    def outcome(self, state):
        return (1.0,) if state == 70 else (0.5,) if state == 99 else None


@pytest.mark.slow
def test_compiled_search_leaves_such_a_game_to_plain_search(plugins):
    services = GameServices(Heads(), plugins)
    solver = services.solver()
    solver.searches.prepare(services.offer())
    assert solver.searches._compiled
    with pytest.warns(UserWarning, match="plain Python"):
        assert solver.solve(-1).value == pytest.approx(1)
