"""A newcomer's usual mistakes either work, or get a pointer to the right way."""

import json

import pytest

from support import COUNTDOWN, write

pytestmark = pytest.mark.usefixtures("samples")


GAME = """
import turnkit
def helper(n): return n
class Take(turnkit.Game):
    def start(self): return (3, 0)
    def turn(self, state): return state[1]
    def moves(self, state): return [1]
    def apply(self, state, move): return (state[0] - 1, 1 - state[1])
    def outcome(self, state): return None if state[0] else (1, -1)
"""


def test_a_missing_suffix_is_named(engine):
    write("bots.py", "def best(sticks): return 1")
    assert "lacks its .py. Write bots.py:best." in engine("play nim --p1 bots:best --p2 random").err


@pytest.mark.many_processes
def test_a_file_with_one_candidate_needs_no_name(engine):
    write("game.py", GAME)
    write("bots.py", "from random import choice\ndef best(view): return 1\ndef main(): pass")
    assert engine("play game.py --p1 bots.py --p2 random --json").json["moves"] == ["1"] * 3


def test_several_candidates_are_named(engine, plugins):
    write("game.py", GAME + "class Other(Take): pass")
    assert "to take: game.py:Take, game.py:Other." in engine("solve game.py").err
    write("bots.py", "def worst(view): return 1\n@absent\ndef best(view): return 2")
    assert "bots.py:worst, bots.py:best" in engine("play nim --p1 bots.py --p2 random").err


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("def format_move(self, move): return 'x'", "def format_move(self, state, move)"),
        ("def format_move(move): return 'x'", "def format_move(self, state, move)"),
        ("def outcome(self): pass", "def outcome(self, state)"),
        ("def apply(state, move): pass", "def apply(self, state, move)"),
    ],
)
@pytest.mark.parametrize(
    "command",
    [
        "solve",
        "play --p1 random --p2 random",
        pytest.param("check", marks=pytest.mark.many_processes),
    ],
)
def test_a_wrong_signature_is_told_the_right_one(engine, command, wrong, right):
    write("game.py", f"{GAME}    {wrong}")
    run = engine(f"{command} game.py")
    assert run.status and right in run.out + run.err


@pytest.mark.many_processes
def test_a_sample_match_shows_moves_by_name(engine):
    named = "    def observe(self, state, seat): return state\n    def format_move(self, s, m): return 'one'"
    write("game.py", GAME.replace(".Game", ".HiddenGame") + named)
    out = engine("check game.py").out
    assert "plays one" in out and "plays 1" not in out


DIE = """
from turnkit import *
class Die(Game):
    def start(self): return (0, CHANCE)
    def turn(self, state): return state[1]
    def chances(self, state): return [(1, 0.5), (2, 0.5 if state[0] < DEEP else 0.25)]
    def moves(self, state): return [1]
    def apply(self, state, move): return (state[0] + move, 0 if state[1] else CHANCE)
    def outcome(self, state): return (1, -1) if state[0] > DEEP + 5 else None
"""


def test_a_plugin_that_lost_its_hook(engine, install):
    install("pebbles", COUNTDOWN)
    assert "function turnkit_games" in engine("solve pebbles").err


@pytest.mark.parametrize("depth", [3, pytest.param(60_000, marks=pytest.mark.slow)])
def test_probabilities_that_dont_sum_to_one_are_not_solved(engine, depth):
    write("die.py", f"DEEP = {depth}{DIE}")
    run = engine("solve die.py:Die --value-only")
    assert run.status == 2 and "sum to 0.75" in run.err


def test_observe_in_a_game_that_hides_nothing(engine):
    write("g.py", COUNTDOWN + "    def observe(self, state, seat): return state[0]\n")
    assert "only in a subclass of HiddenGame" in engine("check g.py:Countdown").out


def test_a_notebooks_lines_are_counted_in_their_cell(engine):
    cells = ["x = 1\ny = 2", "%%time\nz = (", "x = 0\ndef f(n):\n    return n // x"]
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    write("hw.ipynb", json.dumps(notebook))
    run = engine("play nim --p1 hw.ipynb:f --p2 random")
    assert run.err.count("line") == 1 and "code cell 2, line 2 was skipped" in run.err
    assert "(hw.ipynb, code cell 3, line 3)" in run.out
