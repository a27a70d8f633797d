"""Core's searches, when the fast plugin compiles them."""

import pytest

import turnkit
import turnkit_fast
from hard_cases import Heads, mazes
from support import (
    COUNTDOWN,
    Countdown,
    mostly_slow,
    write,
)
from turnkit import Budget, Plugins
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


@pytest.mark.slow
def test_compiled_search_leaves_such_a_game_to_plain_search(plugins):
    services = GameServices(Heads(), plugins)
    solver = services.solver()
    solver.searches.prepare(services.offer())
    assert solver.searches._compiled
    with pytest.warns(UserWarning, match="plain Python"):
        assert solver.solve(-1).value == pytest.approx(1)
