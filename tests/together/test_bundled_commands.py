"""The command line with all bundled plugins: help, advice and start-up."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import COUNTDOWN, write


def test_small_jobs_import_nothing_heavy():
    lines = ["play nim --p1 minimax --p2 mcts", "solve tictactoe", "solve pig --goal 20", "--help"]
    lines += ["play connect4 --p1 minimax:depth=2 --p2 mcts:simulations=20"]
    script = (
        "import sys; from turnkit._cli.app import main\n"
        f"assert not any(main(line.split()) for line in {lines})\n"
        "assert not {'llvmlite', 'numpy', 'scipy', 'jinja2', 'pyspiel'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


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


def test_a_misspelled_command_at_the_prompt(engine):
    out = engine("play nim --p1 human --p2 random", typed="udno\nsave\n7\n").out
    assert out.count("Did you mean") == out.count("Did you mean undo?") == 1
    assert "--save FILE" in out


def test_the_help_groups_commands_by_who_needs_them(engine, install):
    install(
        "extra",
        "from turnkit import hookimpl\n@hookimpl\ndef turnkit_commands(): return {'zap': lambda: 0}",
    )
    groups = {}
    for part in engine("--help").out.partition("Commands:")[2].strip().split("\n\n"):
        title, *rows = part.splitlines()
        groups[title] = [row.strip().partition("  ")[0] for row in rows]
    assert groups["For teachers:"] == [
        "grade",
        "grade *.toml",
        "matches",
        "new assignment",
        "tournament",
    ]
    assert groups["For players:"][0] == "play"
    assert list(groups.items())[-1] == ("From other plugins:", ["zap"])


def test_the_help_of_each_command_has_an_example(engine):
    overview = engine("--help").out.partition("Commands:")[2]
    for command in re.findall(r"^  (\w+(?: \S+)?)  ", overview, re.M):
        assert f"Example: engine {command.split()[0]}" in engine(command, "--help").out, command


LINE = """
from turnkit import InformedPuzzle
class Line(InformedPuzzle):
    def start(self): return 0
    def moves(self, s): return [1, -1] if s else [1]
    def apply(self, s, m): return s + m
    def is_solved(self, s): return s == 6
    def cost(self, s, m): return 2
    def heuristic(self, s): return 2 * (6 - s)
"""


def test_a_hint_minds_costs(engine):
    write("p.py", LINE)
    assert (
        "6 moves away, at a cost of 12" in engine("play p.py:Line --p1 human", typed="hint\n").out
    )


def test_a_plugin_keeps_its_command_of_a_name_that_we_bundle(engine, install):
    install(
        "theirs",
        "from turnkit import hookimpl\n@hookimpl\ndef turnkit_commands(): return dict.fromkeys(['perft', 'versus', 'ugi'], lambda: print('theirs'))",
    )
    for name in ("perft", "versus", "ugi"):
        assert (engine(name).out, engine(name).err) == ("theirs\n", "")


def test_the_garbage_collector_is_on_when_a_command_runs_users_code(tmp_path):
    rules = "import gc\nfrom turnkit_nim import Nim\nassert gc.isenabled()\n"
    (tmp_path / "mine.py").write_text(rules + "class Mine(Nim): pass\n")
    command = [sys.executable, "-m", "turnkit", "solve", "mine.py:Mine"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
