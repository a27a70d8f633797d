"""Compiling ends or gives up, can be interrupted, and never takes the process down."""

import itertools
import math
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import turnkit_fast
from compiling.test_traps import scored_by
from support import COUNTDOWN, write
from turnkit import Budget, LimitReached, Unsupported
from turnkit_fast import fitting
from turnkit_fast.compiler.backend import llvm_process
from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.semantics import attributes

TOO_LARGE = f"{Path(__file__).with_name('games') / 'too_large.py'}:Rules"


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """Make the compiler really run, with no code from a file or from an earlier test."""
    monkeypatch.setenv("TURNKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("turnkit_fast.cache._kept", {})


def solve_compiled(game, budget):
    tabulate = turnkit_fast.turnkit_compile(game).algorithm("tabulate")
    return tabulate(game.start(), budget)


@pytest.mark.slow
def test_rules_that_are_too_large_to_compile_are_solved_in_plain_python(engine, monkeypatch):
    assert "too large to compile" in engine(f"compile {TOO_LARGE} --faces 2").out
    value = engine(f"solve {TOO_LARGE} --faces 2 --value-only --json").json["value"]
    monkeypatch.setenv("TURNKIT_DISABLE", "fast")
    assert value == engine(f"solve {TOO_LARGE} --faces 2 --value-only --json").json["value"]


def test_the_cache_does_not_change_whether_the_work_is_too_much(plugins, monkeypatch, empty_cache):
    game = plugins.game("halving")
    turnkit_fast.turnkit_compile(game).prepare()
    monkeypatch.setattr(fitting, "Effort", lambda: Effort(5000))
    for _ in range(2):
        with pytest.raises(Unsupported, match="too large to compile"):
            turnkit_fast.turnkit_compile(game).prepare()


def test_a_budget_ends_the_translation(plugins, empty_cache):
    game = plugins.game(TOO_LARGE, faces=2)
    checks = itertools.count()

    def progress(positions):
        if next(checks) == 400:
            raise LimitReached("The time is up.")

    with pytest.raises(LimitReached):
        solve_compiled(game, Budget(progress=progress))


def test_a_budget_ends_llvm_and_leaves_no_process(plugins, monkeypatch, empty_cache):
    game = plugins.game("halving")
    earlier_processes = set(psutil.Process().children())
    started = []
    monkeypatch.setattr(llvm_process, "SMALL_MODULE", 0)

    def progress(positions):
        started.extend(set(psutil.Process().children()) - earlier_processes)
        if started:
            raise LimitReached("The time is up.")

    with pytest.raises(LimitReached):
        solve_compiled(game, Budget(progress=progress))
    assert not any(process.is_running() for process in started)


def test_if_llvm_dies_the_game_runs_plain(plugins, monkeypatch, empty_cache):
    write("dying.py", "import os; os._exit(9)")
    monkeypatch.setattr(llvm_process, "SMALL_MODULE", 0)
    monkeypatch.setattr(llvm_process.object_code, "__file__", "dying.py")
    with pytest.raises(Unsupported, match="status 9"):
        turnkit_fast.turnkit_compile(plugins.game("halving")).prepare()


@pytest.mark.slow
@pytest.mark.parametrize(
    "score",
    [
        lambda x: x if x < 9 else sum(range(10**13)),
        lambda x: x if x < 9 else math.factorial(10**8),
        lambda x: x if x < 9 else (10**5000) ** 900_000,
    ],
)
def test_a_vast_constant_that_is_never_needed_is_never_computed(score):
    game = scored_by(score)
    value, _, _ = solve_compiled(game, Budget())
    assert value == 2


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs memory that costs nothing until used")
def test_code_loads_in_a_process_that_spans_gigabytes():
    script = """if True:
        import mmap, turnkit
        held = []
        for game in ("connect4", "kalah", "othello", "breakthrough"):
            held.append(mmap.mmap(-1, 2_500_000_000, access=mmap.ACCESS_COPY))
            turnkit.play(game, ["mcts:simulations=5000", "random"], seed=1, max_moves=1)
        """
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_position_that_cannot_be_compiled_is_refused_with_a_line(engine):
    write(
        "g.py",
        COUNTDOWN + "class Odd(Countdown):\n    def start(self): return (0, 0, memoryview(b''))\n",
    )
    reason = engine("compile g.py:Odd --json").json["reason"]
    assert reason.startswith(
        f"g.py, line {len(COUNTDOWN.splitlines()) + 2}: values of the class memoryview"
    )


def test_an_internal_error_of_the_compiler_names_the_authors_line(engine, monkeypatch, empty_cache):
    def get(b, value, name, original=attributes.get):
        return value.no_such_thing if name == "bit_length" else original(b, value, name)

    monkeypatch.setattr(attributes, "get", get)
    write("g.py", COUNTDOWN.replace("return state[1]", "return state[1].bit_length()"))
    reason = engine("compile g.py:Countdown --json").json["reason"]
    assert reason.startswith("g.py, line ") and "no_such_thing" not in reason
