"""The usual slips either work, or are told the right way."""

import pytest

from support import write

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


def test_help_as_a_command(engine):
    assert engine("help") == engine("--help")
    assert engine("help solve") == engine("solve --help")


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
    assert "Choose from: game.py:Take, game.py:Other." in engine("solve game.py").err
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
        "play --p1 random --p2 mcts",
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
