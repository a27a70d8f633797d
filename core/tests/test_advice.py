"""A newcomer's usual slips each get a pointer to the right way."""

import json
import sys
from pathlib import Path

import pytest

from support import COUNTDOWN, write
from turnkit.toolkit import in_words

DIE = """
from turnkit import *
class Rules:
    def start(self): return (0, CHANCE)
    def turn(self, state): return state[1]
    def chances(self, state): return [(1, 0.5), (2, 0.5 if state[0] < DEEP else 0.25)]
    def moves(self, state): return [1]
    def apply(self, state, move): return (state[0] + move, 0 if state[1] else CHANCE)
    def outcome(self, state): return (1, -1) if state[0] > DEEP + 5 else None
    def observe(self, state, seat): return seat
class Open(Rules, Game): pass
class Hidden(Rules, HiddenGame): pass
"""


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("play tictactoe human random", "--p1 PLAYER --p2 PLAYER"),
        ("play connect4 --p1 minimax --depth 3 --p2 random", "Write minimax:depth=VALUE"),
        ("play match.json", "engine resume"),
        ("play kuhn --p1 kuhn.json --p2 random", "strategy:file=kuhn.json"),
        ("play nim --p1 bots/mine --p2 random", "path/to/file.py:name"),
        ("grade bot.py:f", "name a game before it"),
        ("solve plain.py:Countdown", "write @attrs.frozen above the class"),
        ("solve kuhn --strategy match.json", "is no strategy"),
    ],
)
def test_a_wrong_guess(engine, line, advice):
    write("bot.py", "def f(n): return 1")
    write("match.json", '{"format": 1}')
    write("plain.py", COUNTDOWN.replace("@attrs.frozen", ""))
    run = engine(line)
    assert run.status == 2 and advice in run.err
    assert Path("match.json").read_text() == '{"format": 1}'


def test_a_program_given_as_a_player(engine, monkeypatch):
    monkeypatch.chdir(Path(sys.executable).parent)
    program = f"./{Path(sys.executable).name}"
    assert f"ugi:command={program}" in engine("play nim --p2 random --p1", program).err


def test_a_plugin_that_lost_its_hook(engine, install):
    install("pebbles", COUNTDOWN)
    assert "function turnkit_games" in engine("solve pebbles").err


def test_a_misspelled_command_at_the_prompt(engine):
    out = engine("play nim --p1 human --p2 random", typed="udno\nsave\n7\n").out
    assert out.count("Did you mean") == out.count("Did you mean undo?") == 1
    assert "--save FILE" in out


def test_a_flag_that_was_given_is_not_advised(engine):
    line = "solve connect4 --max-positions 100"
    assert "--value-only" in engine(line).err
    assert "--value-only" not in engine(line, "--value-only").err


def test_positions_with_scores_as_pons_has_them(engine):
    write("set.txt", "112233 18\n2252576253462244111563365343671351441 -1\n4 4\n")
    out = engine("solve connect4 --positions set.txt --max-positions 1000 --json").out
    found = [json.loads(line) for line in out.splitlines()]
    assert [(each["position"][:6], each["value"]) for each in found] == [
        ("112233", 1),
        ("225257", -1),
        ("4 4", None),
    ]


def test_moves_may_run_together_where_names_have_one_length(engine):
    line = "play othello --p1 random --p2 random --max-moves 3 --json --moves"
    assert engine(line, "f5d6c3").json["moves"] == ["f5", "d6", "c3"]
    assert "Move 2: 'a1'" in engine(line, "f5a1c3").err
    assert "Move 1: '13'" in engine("solve connect4 --columns 12 --moves 13").err


@pytest.mark.parametrize(("name", "depth"), [("Open", 3), ("Hidden", 3), ("Open", 60_000)])
def test_probabilities_that_dont_sum_to_one_are_not_solved(engine, name, depth):
    write("die.py", f"DEEP = {depth}{DIE}")
    run = engine(f"solve die.py:{name} --value-only")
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


def test_a_view_in_words_keeps_its_structure():
    two, three = (2, "H"), (3, "S")
    assert in_words(((two,), (three,))) != in_words(((two, three),))
    assert in_words(("J", ("check", "bet"))) == "J; check bet"


def test_the_help_groups_commands_by_who_needs_them(engine, install):
    install(
        "extra",
        "from turnkit import hookimpl\n@hookimpl\ndef turnkit_commands(): return {'zap': lambda: 0}",
    )
    groups = {}
    for part in engine("--help").out.partition("Commands:")[2].strip().split("\n\n"):
        title, *rows = part.splitlines()
        groups[title] = [row.split()[0] for row in rows]
    assert groups["For teachers:"] == ["grade", "matches", "tournament"]
    assert groups["For players:"][0] == "play"
    assert list(groups.items())[-1] == ("From other plugins:", ["zap"])
