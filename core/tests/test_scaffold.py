"""`engine new` writes a project that works as it stands."""

import subprocess
import sys
from pathlib import Path

import pytest

from support import write

pytestmark = pytest.mark.usefixtures("samples")


@pytest.mark.parametrize("kind", ["game", "hidden", "player", "puzzle"])
@pytest.mark.slow
def test_a_new_project_passes_its_own_tests(engine, kind):
    assert engine(f"new {kind} my-thing").status == 0
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd="turnkit-my-thing", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_nothing_is_overwritten(engine):
    write("turnkit-mine/README.md", "mine")
    assert "already exists" in engine("new game mine").err
    assert Path("turnkit-mine/README.md").read_text() == "mine"


@pytest.mark.parametrize("line", ["game ../x", "game 9lives", "game nim", "game core", "gmae x"])
def test_bad_names_write_nothing(engine, tmp_path, line):
    assert engine(f"new {line}").status == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("game", ["nim", "pig --goal 10", "kuhn"])
def test_a_new_bot_plays_any_game(engine, game):
    assert engine("new bot mybot").status == 0
    record = engine(f"play {game} --p1 mybot.py --p2 random --seed 1 --json").json
    assert (record["ending"], record["forfeit"]) == ("finished", None)


def test_a_new_bot_takes_a_win_and_may_be_given_helpers(engine):
    engine("new bot mybot.py")
    with open("mybot.py", "a") as file:
        file.write("def helper(game, state): pass")
    line = "play tictactoe --moves 1,4,2,5 --p1 mybot.py --p2 random --json"
    assert engine(line).json["moves"][4:] == ["3"]


@pytest.mark.parametrize("name", ["../x", "random", "turnkit", "a:b", "mine"])
def test_a_bad_name_for_a_bot_writes_nothing(engine, tmp_path, name):
    write("mine.py", "mine")
    assert engine(f"new bot {name}").status == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"mine.py": "mine"}
