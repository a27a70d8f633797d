import gc
import itertools
import mmap
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import attrs
import pytest

import turnkit
import turnkit_fast
from support import (
    COUNTDOWN,
    ENGINE,
    NODES,
    GraphGame,
    check_against_references,
    minimax,
    mostly_slow,
    random_graph_game,
    reachable,
    spawn,
    write,
)
from turnkit import CHANCE, Budget, LimitReached, Unsupported
from turnkit_fast.compiler.runtime import array
from turnkit_fast.kernels.mtd import Pruner
from turnkit_minimax.search import AlphaBeta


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


RANGES = pytest.mark.parametrize("payoff_range", [None, (-2.0, 2.0)])


def compiled_solver(game, plugins):
    """A solver that skips the plain trial, and may not fall back."""
    solver, search = turnkit.solver(game, plugins, search=True), turnkit_fast.turnkit_compile(game)
    solver.searches.run = lambda job, budget: job(search, budget)
    return solver


@RANGES
@pytest.mark.parametrize("kind", [{}, {"cycles": False}, {"chance": True}])
def test_the_compiled_solver_agrees_with_the_references(plugins, payoff_range, kind):
    whole, games = forest(100, payoff_range, **kind)
    declined = 0
    for first, game in games.items():
        try:
            check_against_references(game, Shifted(compiled_solver(whole, plugins), first))
        except Unsupported as refusal:
            assert "cycles" in str(refusal)
            declined += 1
    assert declined <= (10 if "chance" in kind else 0)


@RANGES
def test_compiled_minimax_equals_plain_minimax(payoff_range):
    whole, games = forest(100, payoff_range, chance=True)
    search = turnkit_fast.turnkit_compile(whole)
    for root in (root for root in games if whole.turn(root) != CHANCE):
        compiled, plain = search.minimax(whole.turn(root)), AlphaBeta(whole, whole.turn(root))
        for depth in [*range(1, 8), 3]:
            ours, theirs = compiled(root, depth, Budget()), plain.best(root, depth, Budget())
            assert ours.value == pytest.approx(theirs.value, abs=1e-6)
            if ours.exact:
                assert ours.value == pytest.approx(plain.best(root, 12, Budget()).value, abs=1e-6)


@RANGES
@pytest.mark.parametrize("threads", [1, 2])
def test_compiled_mcts_proves_the_true_value(payoff_range, threads):
    whole, games = forest(100, payoff_range, cycles=False)
    best, reference = turnkit_fast.turnkit_compile(whole).mcts(10.0, threads), minimax(whole)
    for root in games:
        answer, sign = best(root, 1, Budget(40_000)), 1 - 2 * whole.turn(root)
        assert answer.exact
        assert sign * answer.value == reference(root)[0]
        assert reference(root)[0] == reference(whole.apply(root, answer.move))[0]


def test_a_tiny_table_confuses_no_positions(plugins):
    game = plugins.game("connect4", rows=4, columns=4)
    solver, search = turnkit.solver(game, plugins), turnkit_fast.turnkit_compile(game)
    pruner = search._kernel(Pruner)
    pruner.table, pruner._grow_table = array(pruner.table._type_, 8), lambda *_: None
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
        pytest.param("connect4 --moves 274552224131661", marks=pytest.mark.slow),
        "hanoi --discs 9 --search --moves A-B",
    ],
)
def test_both_paths_give_one_answer(engine, monkeypatch, line):
    monkeypatch.setattr("turnkit._solve.searches.SMALL_JOB", 100)
    compiled = engine(f"solve {line} --json").json
    monkeypatch.setenv("TURNKIT_DISABLE", "fast")
    plain = engine(f"solve {line} --json").json
    assert compiled.pop("method") == "compiled " + plain.pop("method")
    assert compiled | {"positions": 0} == plain | {"positions": 0}


BUNDLED = [
    e.name
    for kind in ("game", "puzzle")
    for e in turnkit.Plugins().entries(kind)
    if issubclass(e.thing, turnkit.Game)
]


@pytest.mark.parametrize(
    "name",
    mostly_slow([*(n for n in BUNDLED if "spiel" not in n), "pig:seats=3"], ["nim", "connect4"]),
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


def odd_game(change, top=""):
    write("g.py", f"{top}{COUNTDOWN}\n@attrs.frozen\nclass Odd(Countdown):\n    {change}\n")
    return "g.py:Odd"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("def turn(self, s): return int(re.sub('x', '', str(s[1])))", "line 20: re.sub() can't be"),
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
    game = odd_game(change, "import random, re; SEEN = []")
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


def test_a_result_that_hangs_on_a_sets_order_compiles(engine):
    game = odd_game(
        "def apply(self, s, m): return (s[0] - min(m, next(iter({1, s[0] + 1}))), 1 - s[1])"
    )
    assert "agrees" in engine(f"compile {game}").out


@pytest.mark.parametrize(
    ("payoff", "value"),
    [
        ("1 if 11 >> (s[2] + 64) == 0 else -1", 1),
        ("2 ** (s[2] - 1)", 0.5),
        ("~(s[2] == 0) / 4", -0.5),
        ("1 if 2**53 + 1 + s[2] > 2.0**53 else -1", 1),
        ("((3 + s[2]) ** 200 % 7) / 8", 0.25),
        ("(-(2**63) - s[2]) // (s[2] - 1) / 2**64", 0.5),
    ],
)
def test_arithmetic_far_from_the_start_is_pythons(engine, payoff, value):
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
                if s[0] == 100_000:
                    payoff = {payoff}
                    return (payoff, -payoff)
        """,
    )
    run = engine("solve g.py:Far --value-only --json")
    assert run.json["value"] == value
    assert run.json["method"] == "compiled alpha-beta" or "line 10: a calculation with" in run.err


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
def test_positions_that_outgrow_their_shape_are_compiled_again(engine):
    write(
        "g.py",
        """
        from turnkit import Puzzle
        class Grow(Puzzle):
            def start(self): return (0, ())
            def moves(self, s): return [1]
            def apply(self, s, move):
                return (s[0] + 1, s[1] + (-1 << s[0] // 500, "x") if s[0] % 25_000 == 24_999 else s[1])
            def is_solved(self, s): return len(s[1]) == 6
        """,
    )
    found = engine("solve g.py:Grow --count --json").json
    assert found["length"] == 75_000
    assert found["method"].startswith("compiled")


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
    run = engine("solve nim --sticks 40000 --search --value-only --json")
    assert run.json["method"] == "alpha-beta"
    assert run.err.count("llvmlite") == 1


def test_the_cache_follows_helpers_and_constants_but_not_the_drawing(plugins):
    def identity(most, body, render="''"):
        write("helper.py", f"MOST = {most}\ndef top(n): return {body}")
        source = COUNTDOWN.replace("min(2, state[0])", "helper.top(state[0])")
        write("g.py", f"import helper\n{source}    def render(self, state): return {render}\n")
        game = turnkit.Plugins(installed=False).game("g.py:Countdown")
        return turnkit_fast.turnkit_compile(game).rules.identity

    first = identity(2, "min(MOST, n)")
    assert first == identity(2, "min(MOST, n)", render="'drawn'")
    assert len({first, identity(3, "min(MOST, n)"), identity(2, "min(MOST + 1, n)")}) == 3


def test_threads_repeat_under_a_seed(plugins):
    game = plugins.game("connect4")

    def answers(threads):
        best = turnkit_fast.turnkit_compile(game).mcts(1.0, threads)
        return [best(game.start(), seed, Budget(30_001)) for seed in (1, 1, 2)]

    one, again, other = answers(3)
    assert one == again != other
    assert answers(3)[0] == one != answers(1)[0]


def test_a_seat_with_other_rules_is_searched_by_those(engine):
    write(
        "bot.py",
        """
        import attrs
        from turnkit_connect4 import ConnectFour
        from turnkit_minimax import Minimax

        class Mine(ConnectFour):
            def evaluate(self, state, seat): return 0.125

        @attrs.frozen
        class Bot(Minimax):
            def start(self, seat): return super().start(attrs.evolve(seat, game=Mine()))
        """,
    )
    assert (
        "value 0.125"
        in engine("play connect4 --p1 bot.py:Bot:depth=7 --p2 random --max-moves 1").out
    )


def test_minimax_with_a_budget_never_solves_in_plain_python(engine, monkeypatch):
    monkeypatch.setattr("turnkit._solve.searches.PlainSearch.bound", None)
    for option in ("nodes=1000000", "seconds=0.3"):
        run = engine(f"play connect4 --p1 minimax:{option} --p2 random --max-moves 1")
        assert "depth" in run.out
        assert "depth 0" not in run.out


@pytest.mark.slow
def test_nothing_compiles_inside_a_timed_move(tmp_path):
    line = "tournament connect4 --rows 4 --columns 5 optimal random --games 4 --seed 1 --json"
    found = spawn(line, env=os.environ | {"TURNKIT_CACHE": str(tmp_path / "cache")}).json
    assert (found["standings"][0]["player"], found["standings"][0]["wins"]) == ("optimal", 4)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
@pytest.mark.parametrize(
    "line", ["solve connect4", "play gomoku --p1 mcts:seconds=99,threads=2 --p2 random"]
)
def test_ctrl_c_stops_compiled_code(line):
    with subprocess.Popen([*ENGINE, *line.split()], stdout=-1, stderr=-1, text=True) as process:
        time.sleep(6)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode == 130


@pytest.mark.slow
def test_edits_and_bad_caches_never_change_an_answer(tmp_path):
    source = COUNTDOWN.replace("min(2, state[0])", "helper.top(state[0])")
    write("g.py", f"import helper\n{source}")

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


def test_a_match_gives_its_tables_back_without_a_collection(plugins):
    def mapped():
        return sum(isinstance(thing, mmap.mmap) for thing in gc.get_objects())

    def play():
        turnkit.play(plugins.game("connect4"), ["mcts", "minimax"], max_moves=2, plugins=plugins)

    play()
    gc.collect()
    before = mapped()
    gc.disable()
    try:
        play()
        assert mapped() == before
    finally:
        gc.enable()
