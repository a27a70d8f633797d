"""Each compiled search gives the answers of an independent reference, and minds its budget."""

import itertools
import random

import attrs
import pytest

import turnkit
import turnkit_fast
from support import (
    NODES,
    GraphGame,
    check_against_references,
    minimax,
    random_graph_game,
    reachable,
)
from turnkit import CHANCE, Budget, LimitReached, Unsupported
from turnkit.toolkit import bounds
from turnkit_fast.compiler.runtime import array
from turnkit_fast.kernels.graph import GraphSolver
from turnkit_fast.kernels.mtd import MemoryTest
from turnkit_mcts import search as mcts
from turnkit_minimax.scale import Scale
from turnkit_minimax.search import Payoffs, deepen


def forest(count, payoff_range, **kind):
    """Many random graph games, and one game that holds them all, so that it is compiled once."""
    games = [random_graph_game(random.Random(seed), **kind) for seed in range(count)]
    games = [attrs.evolve(game, payoff_range=payoff_range) for game in games]
    turns, counts, payoffs = (
        tuple(itertools.chain(*(getattr(game, name) for game in games)))
        for name in ("turns", "counts", "payoffs")
    )
    targets = tuple(
        tuple(NODES * number + target for target in row)
        for number, game in enumerate(games)
        for row in game.targets
    )
    whole = GraphGame(turns, counts, targets, payoffs, payoff_range)
    return whole, dict(zip(range(0, NODES * count, NODES), games, strict=True))


@attrs.frozen
class Shifted:
    """A solver for one graph of a forest."""

    solver: turnkit.Solver
    first: int

    def solve(self, node):
        return self.solver.solve(self.first + node)

    def best(self, node):
        return self.solver.best(self.first + node)


RANGE = (-2.0, 2.0)
RANGES = pytest.mark.parametrize(
    "payoff_range", [RANGE, pytest.param(None, marks=pytest.mark.slow)], ids=["range", "no range"]
)


def solver_on(search, game, plugins):
    """A solver that uses this compiled search at once, and may not fall back on plain search."""
    solver = turnkit.solver(game, plugins, search=True)
    solver.searches.run = lambda job, budget: job(search, budget)
    return solver


def compiled_solver(game, plugins):
    return solver_on(turnkit_fast.turnkit_compile(game), game, plugins)


@RANGES
@pytest.mark.parametrize(
    "kind", ["cycles", pytest.param("no cycles", marks=pytest.mark.slow), "chance"]
)
def test_the_compiled_solver_agrees_with_the_references(plugins, payoff_range, kind):
    options = {"cycles": {}, "no cycles": {"cycles": False}, "chance": {"chance": True}}[kind]
    whole, games = forest(100, payoff_range, **options)
    search = turnkit_fast.turnkit_compile(whole)
    declined = 0
    for first, game in games.items():
        for driver in (MemoryTest, GraphSolver):  # Each game begins with empty tables.
            search.recompiler.discard(driver)
        try:
            check_against_references(game, Shifted(solver_on(search, whole, plugins), first))
        except Unsupported as refusal:
            assert "cycles" in str(refusal)
            declined += 1
    assert declined <= (10 if kind == "chance" else 0)


@RANGES
@pytest.mark.slow
@pytest.mark.filterwarnings("error")  # A search that runs plain would warn.
def test_compiled_minimax_equals_plain_minimax(payoff_range):
    whole, games = forest(100, payoff_range, chance=True)
    compiled, known = turnkit.compiled(deepen), Payoffs(Scale(*bounds(whole)))
    for root in (root for root in games if whole.turn(root) != CHANCE):
        for depth in (1, 2, 7):
            arguments = (whole, root, whole.turn(root), depth, known)
            ours, theirs = Budget(), Budget()
            assert compiled(*arguments, ours) == deepen(*arguments, theirs)
            assert ours.spent == theirs.spent


@RANGES
@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_compiled_mcts_equals_plain_mcts_and_proves_the_true_value(payoff_range):
    whole, games = forest(100, payoff_range, cycles=False)
    compiled, reference = turnkit.compiled(mcts.search), minimax(whole)
    for root in games:
        arguments, seat = (whole, root, mcts.Settings(10.0, mcts.MAX_ROLLOUT)), whole.turn(root)
        report = compiled(*arguments, random.Random(1), Budget(40_000))
        assert report == mcts.search(*arguments, random.Random(1), Budget(40_000))
        assert report.is_proven
        best = max(tally.proof.payoffs[seat] for tally in report.tallies if tally.proof)
        assert (1 - 2 * seat) * best == reference(root)[0]


@pytest.mark.slow
def test_a_tiny_table_confuses_no_positions(plugins):
    game = plugins.game("connect4", rows=4, columns=4)
    search = turnkit_fast.turnkit_compile(game)
    solver = solver_on(search, game, plugins)
    driver = search.recompiler.driver(MemoryTest)
    driver.tables = driver.tables._replace(table=array(driver.tables.table._type_, 8))
    driver._grow_table = lambda budget, recent: None
    reference = minimax(game)
    for state in reachable(game)[5000::300]:
        (value, plies), answer = reference(state), solver.solve(state)
        assert answer.value == (-value if game.turn(state) else value)
        assert answer.plies == plies or not value


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("nim --sticks 30001 --search", marks=pytest.mark.slow),
        "pig --goal 15",
        pytest.param("connect4 --moves 274552224131661", marks=pytest.mark.slow),
        "hanoi --discs 7 --search --moves A-B",
    ],
)
def test_both_paths_give_one_answer(engine, monkeypatch, line):
    monkeypatch.setattr("turnkit._solve.searches.SMALL_JOB", 100)
    compiled = engine(f"solve {line} --json").json
    monkeypatch.setenv("TURNKIT_DISABLE", "fast")
    plain = engine(f"solve {line} --json").json
    assert compiled.pop("method") == "compiled " + plain.pop("method")
    assert compiled | {"positions": 0} == plain | {"positions": 0}


@pytest.mark.slow
def test_limits_and_progress_reach_compiled_search(plugins):
    game, reports = plugins.game("connect4"), []
    for budget in [Budget(200_000, progress=reports.append), Budget(seconds=0.2)]:
        with pytest.raises(LimitReached):
            compiled_solver(game, plugins).solve(game.start(), budget)
    assert 200_000 <= sum(reports) <= 200_001
    assert max(reports) <= 50_000
    for spec in ["nim:sticks=1e18", "pig:goal=1000", "hanoi:discs=15"]:
        game = plugins.game(spec)
        with pytest.raises(LimitReached, match="memory"):
            compiled_solver(game, plugins).solve(game.start(), Budget(megabytes=30))


@pytest.mark.slow
def test_twelve_discs(engine):  # OEIS A007664
    assert engine("solve hanoi --discs 12 --search --count --json").json["length"] == 81
