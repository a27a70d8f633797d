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
    assert "3 passed" in done.stdout


def test_nothing_is_overwritten(engine):
    write("turnkit-mine/README.md", "mine")
    assert "already exists" in engine("new game mine").err
    assert Path("turnkit-mine/README.md").read_text() == "mine"


@pytest.mark.parametrize("line", ["game ../x", "game 9lives", "game nim", "game core", "gmae x"])
def test_bad_names_write_nothing(engine, tmp_path, line):
    assert engine(f"new {line}").status == 2
    assert not list(tmp_path.iterdir())
