import os
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings

import turnkit
import turnkit_fast
from support import (
    COUNTDOWN,
    Countdown,
    check_against_references,
    graph_games,
    minimax,
    reachable,
    spawn,
    write,
)
from turnkit import CHANCE, Budget, LimitReached, Unsupported
from turnkit_minimax.search import AlphaBeta


@pytest.fixture
def brief_comparison(monkeypatch):
    monkeypatch.setattr("turnkit_fast.rules.SAMPLE_CHILDREN", 10)
    monkeypatch.setattr("turnkit_fast.rules.SAMPLE_PLIES", 10)


def compiled_solver(game, plugins):
    """A solver that skips the plain trial, and may not fall back."""
    solver, search = turnkit.solver(game, plugins, search=True), turnkit_fast.turnkit_compile(game)
    solver.searches.run = lambda job, budget: job(search, budget)
    return solver


@settings(max_examples=250)
@given(graph_games() | graph_games(cycles=False) | graph_games(chance=True))
def test_the_compiled_solver_agrees_with_the_references(plugins, brief_comparison, game):
    try:
        check_against_references(game, compiled_solver(game, plugins))
    except Unsupported as refusal:
        assert "circle" in str(refusal)


@settings(max_examples=100)
@given(graph_games(chance=True).filter(lambda game: game.turns[0] != CHANCE))
def test_compiled_minimax_equals_plain_minimax(brief_comparison, game):
    me = game.turn(0)
    compiled, plain = turnkit_fast.turnkit_compile(game).minimax(me), AlphaBeta(game, me)
    for depth in [*range(1, 8), 3]:
        ours, theirs = compiled(0, depth, Budget()), plain.best(0, depth, Budget())
        assert ours.value == pytest.approx(theirs.value, abs=1e-6)
        if ours.exact:
            assert ours.value == pytest.approx(plain.best(0, 12, Budget()).value, abs=1e-6)


@settings(max_examples=100)
@given(graph_games(cycles=False))
def test_compiled_mcts_proves_the_true_value(brief_comparison, game):
    answer = turnkit_fast.turnkit_compile(game).mcts(10.0)(0, 1, Budget(20_000))
    reference, sign = minimax(game), 1 - 2 * game.turn(0)
    assert answer.exact
    assert sign * answer.value == reference(0)[0] == reference(game.apply(0, answer.move))[0]


def test_a_tiny_table_confuses_no_positions(plugins):
    import numpy as np

    game = plugins.game("connect4", rows=4, columns=4)
    solver, search = turnkit.solver(game, plugins), turnkit_fast.turnkit_compile(game)
    search._pruner.table, search._pruner._grow_table = (
        np.zeros((8, 3), np.int64),
        lambda budget: None,
    )
    solver.searches.run = lambda job, budget: job(search, budget)
    reference = minimax(game)
    for state in reachable(game)[5000::300]:
        (value, plies), answer = reference(state), solver.solve(state)
        assert answer.value == (-value if game.turn(state) else value)
        assert answer.plies == plies or not value


@pytest.mark.parametrize(
    "line",
    [
        "nim --sticks 100001 --search",
        "pig --goal 25",
        "connect4 --moves 274552224131661",
        "hanoi --discs 9 --search --moves A-B",
    ],
)
def test_both_paths_give_one_answer(engine, monkeypatch, line):
    monkeypatch.setattr("turnkit._solve.searches.SMALL_JOB", 100)
    compiled = engine(f"solve {line} --json").json
    monkeypatch.setenv("TURNKIT_DISABLE", "fast")
    plain = engine(f"solve {line} --json").json
    assert compiled.pop("method") == "compiled " + plain.pop("method")
    assert compiled == plain


@pytest.mark.parametrize(
    "name",
    [
        "connect4",
        "hanoi",
        "pig",
        *(
            pytest.param(n, marks=pytest.mark.slow)
            for n in ["nim", "halving", "tictactoe", "pig:seats=3"]
        ),
    ],
)
def test_the_bundled_games_compile(engine, name):
    assert "agrees" in engine(f"compile {name}").out
    assert "compiled rules agree" in engine(f"check {name}").out


@pytest.mark.parametrize("player", ["mcts", "minimax"])
def test_compiled_players_are_repeatable_and_beat_random_play(engine, player):
    line = f"play connect4 --p1 random --p2 {player} --seed 2 --moves 4,4,3,3,1"
    first = engine(line).out
    assert first == engine(line).out
    assert f"p2 ({player}) wins." in first
    assert player == "minimax" or "simulations 100000" in first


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


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("pass", "fits_in_64_bits"),
        ("def fits_in_64_bits(self): return False", "don't fit"),
        (
            "def fits_in_64_bits(self): return True\n    def turn(self, state): return int(repr([state])[-3])",
            "can't compile",
        ),
        (
            "def fits_in_64_bits(self): return True\n    def turn(self, state): return state[1] if (state[0] << 62) >> 63 > 0 or state[0] < 2 else 0",
            "differ",
        ),
    ],
)
def test_what_cannot_be_compiled_runs_plain_and_says_why(engine, monkeypatch, change, reason):
    monkeypatch.setattr("turnkit._solve.searches.SMALL_JOB", 10)
    write("g.py", f"{COUNTDOWN}\n@attrs.frozen\nclass Odd(Countdown):\n    {change}\n")
    found = engine("solve g.py:Odd --size 99 --json").json
    assert (found["result"], found["method"]) == ("loss", "alpha-beta")
    run = engine("compile g.py:Odd")
    assert run.status == 1
    assert reason in run.out


def test_without_numba(plugins, monkeypatch):
    monkeypatch.setitem(sys.modules, "turnkit_fast.search", None)
    game = plugins.game("nim", sticks=40_000)
    assert turnkit.solve(game, plugins=plugins, search=True, value_only=True).method == "alpha-beta"


def test_the_fingerprint_follows_helpers_and_constants_but_not_options():
    from turnkit_fast.translation import Translation

    def fingerprint(most, body, size=10):
        write("helper.py", f"MOST = {most}\ndef top(n): return {body}")
        write(
            "g.py",
            "import helper\n" + COUNTDOWN.replace("min(2, state[0])", "helper.top(state[0])"),
        )
        return Translation(
            turnkit.Plugins(installed=False).game("g.py:Countdown", size=size)
        ).fingerprint

    first = fingerprint(2, "min(MOST, n)")
    assert first == fingerprint(2, "min(MOST, n)", size=11)
    assert len({first, fingerprint(3, "min(MOST, n)"), fingerprint(2, "min(MOST + 1, n)")}) == 3
    assert Translation(Countdown()).fingerprint != first


@pytest.mark.slow
def test_edits_and_bad_caches_never_change_an_answer(tmp_path):
    source = COUNTDOWN.replace("min(2, state[0])", "helper.top(state[0])")
    write("g.py", f"import helper\n{source}    def fits_in_64_bits(self): return True\n")

    def result(most, cache="cache"):
        # The edit shows only near the end, which the comparison on random play never reaches.
        write("helper.py", f"def top(n): return min(n, {most} if n < 4 else 2)")
        environment = os.environ | {"TURNKIT_CACHE": str(tmp_path / cache)}
        found = spawn("solve g.py:Countdown --size 90000 --value-only --json", env=environment).json
        assert found["method"] == "compiled alpha-beta"
        return found["result"]

    assert (result(2), result(3)) == ("loss", "win")
    for number, path in enumerate(Path("cache").iterdir()):
        data = path.read_bytes()
        path.write_bytes(data[:100] if number % 2 else data[:-5000] + bytes(4000) + data[-1000:])
    assert result(2) == "loss"
    assert result(3, cache="g.py/not a folder") == "win"


@pytest.mark.slow
def test_twelve_discs(engine):  # OEIS A007664
    assert engine("solve hanoi --discs 12 --search --count --json").json["length"] == 81
