"""Real installs into fresh environments, from copies of the checkout that are then deleted.

pip takes a minute to install everything, and CI does that once, with the README's command. So here
pip installs only a few distributions, and uv installs the large sets.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

pytestmark = pytest.mark.installs
PLAY = ["play", "nim", "--p1", "optimal", "--p2", "random", "--json"]


def run(*command, **keywords):
    environment = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "PYTHONPATH")}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, **keywords)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def copy(tmp_path):
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (tmp_path / "copy" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tmp_path / "copy" / name)
    return tmp_path / "copy"


@pytest.fixture
def scripts(tmp_path):
    """The folder of commands of a new environment, which has no pip."""
    run("uv", "venv", "--python", sys.executable, "env")
    return tmp_path / "env/bin"


@pytest.fixture
def pip(tmp_path):
    """The pip of a new environment, in the version that comes with Python."""
    run(sys.executable, "-m", "venv", "env")
    return tmp_path / "env/bin/pip"


def uv_install(scripts, *arguments, **keywords):
    """Installs as pip would, without looking at the workspace."""
    python = scripts / "python"
    run("uv", "pip", "install", "--no-sources", "--python", python, *arguments, **keywords)


def test_from_wheels(copy, scripts):
    run("uv", "build", "--all-packages", "--out-dir", Path("dist").resolve(), cwd=copy)
    shutil.rmtree(copy)
    uv_install(scripts, *Path("dist").glob("*.whl"))
    assert json.loads(run(scripts / "engine", *PLAY))["winner"] == "p1"
    run(
        scripts / "engine",
        "tournament",
        "spiel.tic_tac_toe",
        "random",
        "random",
        "--report",
        "r.html",
    )
    assert "Standings" in Path("r.html").read_text()


def test_from_a_git_url(copy, pip):
    scripts = pip.parent
    for plugin in list(copy.glob("plugins/*/*")):  # pip clones the repository once for each.
        if plugin.name not in ("nim", "optimal", "random", "openspiel"):
            shutil.rmtree(plugin)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
        run("git", *step, cwd=copy)
    run(pip, "install", "--no-compile", f"git+{copy.as_uri()}")
    shutil.rmtree(copy)
    assert json.loads(run(scripts / "engine", *PLAY))["winner"] == "p1"
    assert "openspiel" not in run(scripts / "engine", "plugins")


def test_the_command_for_alpine(copy, scripts):
    page = (copy / "docs/systems.md").read_text(encoding="utf-8")
    (patterns,) = re.findall(r"^pip install (\./core .*)", page, re.M)
    uv_install(scripts, *(folder for each in patterns.split() for folder in copy.glob(each)))
    assert "llvmlite" not in run("uv", "pip", "list", "--python", scripts / "python")
    solved = json.loads(run(scripts / "engine", "solve", "pig", "--goal", "30", "--json"))
    assert "compiled" not in solved["method"]


@pytest.mark.parametrize(
    ("platform", "has_compiler"), [("x86_64-apple-darwin", False), ("aarch64-apple-darwin", True)]
)
def test_a_mac_gets_llvmlite_only_if_it_has_a_wheel(copy, platform, has_compiler):
    target = ["--python-platform", platform, "--only-binary", "llvmlite"]
    chosen = run("uv", "pip", "compile", "plugins/tools/fast/pyproject.toml", *target, cwd=copy)
    assert ("llvmlite==" in chosen) == has_compiler


def test_core_alone_then_one_plugin_then_new_ones(copy, pip, tmp_path):
    scripts = pip.parent
    engine = scripts / "engine"
    run(pip, "install", "--no-compile", copy / "core")
    assert "pip install" in run(engine, "list")
    run(pip, "install", copy / "plugins/games/nim")
    assert json.loads(run(engine, "solve", "nim", "--json"))["result"] == "win"

    uv_install(scripts, "pytest")
    mypy = ["mypy", "--cache-dir", tmp_path / "mypy"]
    for kind in ("game", "hidden", "player", "puzzle"):
        run(engine, "new", kind, f"my-{kind}")
        project = f"turnkit-my-{kind}"
        if kind == "game":  # as the docs do
            run(pip, "install", "-e", f"./{project}")
        else:
            uv_install(scripts, "-e", f"./{project}")
        assert f'"name": "my-{kind}"' in run(engine, "list", "--json")
        run(scripts / "pytest", cwd=project)
        for tool in (["ruff", "check"], ["ruff", "format", "--check"], mypy):
            run(sys.executable, "-m", *tool, cwd=project)

    # The generated tox file finds Turnkit beside the project, as its README says.
    Path("turnkit").symlink_to(copy)
    run("uv", "tool", "run", "tox", "-e", "tests", cwd="turnkit-my-game")

    uv_install(scripts, copy / "plugins/players/optimal", copy / "docs/examples/turnkit-dots")
    for game in ("my-game", "dots"):
        played = run(engine, "play", game, "--p1", "optimal", "--p2", "my-player", "--json")
        assert json.loads(played)["winner"] == "p1"


def test_the_documented_module_can_be_packaged(tmp_path):
    page = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
    (tmp_path / "pyproject.toml").write_text(page.partition("```toml\n")[2].partition("```")[0])
    (tmp_path / "first.py").write_text("")
    run("uv", "build", "--wheel", "--out-dir", tmp_path / "dist", tmp_path)
    assert [wheel.name.split("-")[0] for wheel in (tmp_path / "dist").glob("*.whl")] == [
        "turnkit_first"
    ]
