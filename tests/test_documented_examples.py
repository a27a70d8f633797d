"""Every example in the docs runs: Python blocks, console transcripts and shell commands."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from pages import PAGES, blocks
from support import ROOT, write
from turnkit import Plugins
from turnkit.drawing import Artist

PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]

RESULT = r"wins\.|It is a draw\.|left the match\.|limit of \d+ moves"
SIGNS_OF_SUCCESS = {
    "play": RESULT,
    "resume": RESULT,
    "replay": RESULT,
    "tournament": r"Player +Rating",
    "versus": r"Elo",
    "matches": r"(?m)^ *[0-9a-f]{6,} .*wins",
    "grade": r"(?m)\d+/\d+ .*100%|ok +100 .* 100$|mistakes +\d+/\d+",
    "solve": r"Method: ",
    "check": r"No problems",
    "learn": r"To play: ",
    "tree": r"\.svg",
    "new": r"pip install|Mark the class|To play against it",
}
"""What each command must print, where a page doesn't show its output."""

MISTAKEN_PLAYERS = {
    *("almost.py:best", "almost.py:from_zero", "search.py:best", "bluff.py:honest"),
    *("greedy.py", "mybot.py"),
}
"""The pages grade these to show what a mistake looks like."""


def expected_status(words, typed):
    """The exit status that docs/limits.md gives for a command."""
    if words[0] == "play" and "--max-moves" in words:
        return 3
    if words[0] == "grade" and MISTAKEN_PLAYERS & set(words):
        return 1
    if "minimax.py:choose" in words and "alphabeta" in words:
        return 1
    if typed.endswith("quit\n"):
        return 1
    return 0


def save_python_blocks(page):
    """Saves each Python block under the name in its first line, and returns the paths."""
    files = []
    for code in blocks(page, "python"):
        name = re.match(r"# (\w+\.py)\n", code)
        assert name, f"A Python block must begin with its file's name, so that it is run:\n{code}"
        files.append(write(name[1], code))
    return files


def transcripts(page):
    """Each command in the page's console blocks, and the output that is shown for it."""
    for block in blocks(page, "console"):
        yield from re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)


WITH_EXAMPLES = [page for page in PAGES if blocks(page, "(?:console|python)")]
WITH_EXAMPLES.remove("docs/environments.md")  # The learning plugin's tests run and judge those.


def install_plugins_of(page, install):
    """Installs each of the page's Python blocks that is a plugin."""
    for file in save_python_blocks(page):
        code = file.read_text(encoding="utf-8")
        if re.search(r"^@hookimpl", code, re.M):
            install(file.stem, code)


ALWAYS_RUN = ["README.md", "docs/tutorial.md"]
"""These pages have a test of their own, because CI runs only a third of a long table."""


@pytest.mark.parametrize("page", [page for page in WITH_EXAMPLES if page not in ALWAYS_RUN])
@pytest.mark.slow
def test_python_and_console_blocks(engine, install, page):
    if page == "docs/hooks.md":
        install_plugins_of(page, install)
    if page == "docs/drawings.md":  # It goes on with a game from that page.
        save_python_blocks("docs/games.md")
    run_the_examples(engine, page)


@pytest.mark.slow
@pytest.mark.parametrize("page", ALWAYS_RUN)
def test_every_step_of_the_first_pages(engine, install, page):
    run_the_examples(engine, page)
    run_the_shell_blocks(engine, install, page)


def test_the_hooks_whose_examples_print_nothing(engine, install):
    install_plugins_of("docs/hooks.md", install)
    engine("play nim --sticks 3 --p1 optimal --p2 optimal")
    assert Path("matches.log").read_text() == "nim 1 (1.0, -1.0)\n"

    plugins = Plugins()
    picture = Artist("coins", plugins).position(plugins.game("coins").start())
    assert sorted(picture.clicks) == ["1", "2"]

    save_python_blocks("docs/bots.md")
    write("club.roster", "north bots.py:best\n")
    standings = engine("tournament nim club.roster random --json").json["standings"]
    assert {row["player"] for row in standings} == {"north", "random"}


def run_the_examples(engine, page):
    files = save_python_blocks(page)
    for command, shown in transcripts(page):
        program, *words = shlex.split(command)
        assert program == "engine", command
        typed = "".join(re.findall(r"^p\d> (.*\n)", shown, re.M))
        run = engine("", *words, typed=typed)
        assert run.status == expected_status(words, typed), (command, run.err)
        if shown == "...\n":
            assert re.search(SIGNS_OF_SUCCESS[words[0]], run.out), (command, run.out)
        else:
            pattern = re.escape(shown).replace(re.escape("...\n"), ".*")
            pattern = pattern.replace(re.escape("... "), ".*")
            assert re.fullmatch(pattern, run.out, re.S), (command, run.out)

    # A block that no command uses must at least import, and one with tests must pass them.
    tests = [str(file) for file in files if file.name.startswith("test_")]
    imports = [f"import {file.stem}" for file in files if str(file) not in tests]
    subprocess.run([sys.executable, "-c", "\n".join(imports)], check=True)
    if tests:
        subprocess.run([*PYTEST, *tests], check=True)


# Shell blocks

SHORTER = {
    "versus": ["--games", "2", "--max-moves", "10"],
    "learn": ["--games", "2", "--matches", "0"],
}
"""Flags that are added to a command that would take minutes."""


def is_only_parsed(words):
    """Whether the command needs a server. The tests of the web and arena plugins run those."""
    return words[0] == "serve" or "--cluster" in words


def shell_lines(page):
    """The words of each line in the page's shell blocks, but for scripts that begin with #!."""
    for block in blocks(page, "sh"):
        if not block.startswith("#!"):
            for line in block.splitlines():
                yield shlex.split(line, comments=True)


def with_shell_commands():
    for page in sorted(set(PAGES) - set(ALWAYS_RUN)):
        lines = [words for words in shell_lines(page) if words[:1] == ["engine"]]
        if any("ugi:" in word or "uci:" in word for words in lines for word in words):
            yield pytest.param(page, marks=pytest.mark.engines)
        elif lines:
            yield pytest.param(page, marks=pytest.mark.slow)


def write_a_teachers_files():
    """The download and the gradebook that the pages on marking and tournaments suppose."""
    answer = "def nim_best(sticks): return max(1, sticks % 4)"
    with zipfile.ZipFile("submissions.zip", "w") as download:
        download.writestr("lovelaceada_101_9001_nim.py", answer)
        download.writestr("turingalan_102_9002_nim.py", answer)
    write(
        "grades.csv",
        """\
        Student,ID,SIS User ID,SIS Login ID,Section,Nim (7)
        "    Points Possible",,,,,10
        "Lovelace, Ada",101,a1,ada,AI,
        "Turing, Alan",102,a2,alan,AI,
        """,
    )


def install_project(install, folder):
    """Does what `pip install FOLDER` does for a plugin of one module. test_installs runs pip."""
    project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for name, module in project.get("entry-points", {}).get("turnkit", {}).items():
        install(name, (folder / "src" / module / "__init__.py").read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", list(with_shell_commands()))
def test_shell_blocks(engine, install, page):
    run_the_shell_blocks(engine, install, page)


def run_the_shell_blocks(engine, install, page):
    shutil.copytree(ROOT / "docs/examples", "docs/examples")
    write_a_teachers_files()
    for each in ("README.md", "docs/bots.md", page):
        save_python_blocks(each)

    for program, *words in filter(None, shell_lines(page)):
        if program == "cc":
            subprocess.run([program, *words], check=True)
        elif program == "pip" and words[-1] == ".":
            install_project(install, (ROOT / page).parent)
        elif program == "pip" and words[-1].startswith("./"):
            install_project(install, Path(words[-1]))
        elif program == "engine" and is_only_parsed(words):
            assert engine("", *words, "--help").status == 0, words
        elif program == "engine":
            typed = "quit\n" if "human" in words else ""
            run = engine("", *words, *SHORTER.get(words[0], []), typed=typed)
            assert run.status == expected_status(words, typed), (words, run.err)
            assert re.search(SIGNS_OF_SUCCESS[words[0]], run.out + run.err), (words, run.out)
            assert "forfeits:" not in run.out, (words, run.out)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(("answer", "score"), [("max(1, sticks % 4)", 10), ("0", 0)])
def test_the_script_for_gradescope(answer, score):
    (script,) = [code for code in blocks("docs/gradebooks.md", "sh") if "# run_autograder" in code]
    script = script.replace("/opt/turnkit/bin/engine", f"{shlex.quote(sys.executable)} -m turnkit")
    write("autograder/submission/nim.py", f"def nim_best(sticks): return {answer}")
    Path("autograder/results").mkdir()
    subprocess.run(["bash", "-c", script.replace("/autograder", "autograder")], check=True)
    assert json.loads(Path("autograder/results/results.json").read_text())["score"] == score


@pytest.mark.slow
def test_the_worked_example_passes_its_own_tests():
    project = ROOT / "docs/examples/turnkit-dots"
    environment = os.environ | {"PYTHONPATH": str(project / "src")}
    subprocess.run(PYTEST, cwd=project, env=environment, check=True)
