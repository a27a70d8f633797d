"""The players minimax and mcts, on compiled search."""

import gc
import mmap
import os
import signal
import subprocess
import sys
import time

import pytest

import turnkit
from support import (
    ENGINE,
    spawn,
    write,
)
from turnkit_fast.functions.calling import CompiledFunction


@pytest.mark.parametrize("player", ["mcts", pytest.param("minimax", marks=pytest.mark.slow)])
def test_compiled_players_are_repeatable_and_beat_random_play(engine, player):
    line = f"play connect4 --p1 random --p2 {player} --seed 2 --moves 4,4,3,3,1"
    first = engine(line).out
    assert first == engine(line).out
    assert f"p2 ({player}) wins." in first
    assert player == "minimax" or "simulations 100000" in first


def first_notes(plugins, game, player, seed=1):
    events = []
    turnkit.play(
        game, [player, "random"], max_moves=1, seed=seed, plugins=plugins, watch=events.append
    )
    return events[1].notes


def test_threads_repeat_under_a_seed(plugins):
    def notes(threads, seed):
        return first_notes(plugins, "connect4", f"mcts:simulations=30001,threads={threads}", seed)

    assert notes(3, seed=1) == notes(3, seed=1) != notes(3, seed=2)
    assert notes(3, seed=1) != notes(1, seed=1)
    assert notes(3, seed=1)["simulations"] == 30001


@pytest.fixture
def compiled_calls(monkeypatch):
    """The name of the function, for each time that a player's search ran as machine code."""
    calls, run = [], CompiledFunction.run

    def noting(runner, *arguments):
        calls.append(runner.function.__name__)
        return run(runner, *arguments)

    monkeypatch.setattr(CompiledFunction, "run", noting)
    return calls


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "player", "is_compiled"),
    [
        ("othello", "minimax:depth=7", True),  # Its first position has few moves.
        ("othello", "minimax:depth=2", False),
        ("tictactoe", "minimax", False),
        ("connect4", "mcts:simulations=50", False),
    ],
)
def test_only_work_that_repays_it_is_compiled(plugins, compiled_calls, game, player, is_compiled):
    first_notes(plugins, game, player)
    assert bool(compiled_calls) == is_compiled


@pytest.mark.slow
def test_information_set_mcts_plays_the_same_match_compiled(plugins, plain, compiled_calls):
    def moves(plugins):
        players = ["mcts:simulations=4000"] * 2
        return turnkit.play("liars_dice", players, seed=3, plugins=plugins).moves

    assert moves(plugins) == moves(plain)
    assert compiled_calls


@pytest.mark.slow
def test_the_command_compiles_a_hidden_game(engine):
    assert engine("compile leduc --json").json["compiled"]


@pytest.mark.slow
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
