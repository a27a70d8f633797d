"""A stored result is used again exactly while nothing that it depended on has changed."""

import contextlib
import os
import re
import shutil
import sqlite3
from pathlib import Path

import pytest

import turnkit
from support import COUNTDOWN, spawn, write

pytestmark = pytest.mark.many_processes

HEAD = "import glob, importlib, importlib.util, os, pathlib, sys\nHERE = pathlib.Path(__file__).parent\n"
OPTIONAL = "try:\n    import {}\n    GOOD = 1\nexcept ImportError:\n    GOOD = 0"
# For each bot: how it learns its strength, and the file that then changes or appears.
READERS = {
    "built": ("GOOD = int(open(f'w{1 + 1}.txt').read())", "built/w2.txt"),
    "parent": ("GOOD = int(open('../weights.txt').read())", "weights.txt"),
    "absolute": ("GOOD = int((HERE.parent / 'far.txt').read_text())", "far.txt"),
    "raw": ("GOOD = int(os.read(os.open('w', os.O_RDONLY), 9))", "raw/w"),
    "path": ("sys.path.insert(0, '../lib')\nfrom common import GOOD", "lib/common.py"),
    "dynamic": ("GOOD = importlib.import_module('helper').GOOD", "dynamic/helper.py"),
    "loader": (
        "spec = importlib.util.spec_from_file_location('m', HERE / 'm.py')\n"
        "spec.loader.exec_module(m := importlib.util.module_from_spec(spec))\nGOOD = m.GOOD",
        "loader/m.py",
    ),
    "resource": ("GOOD = int(__import__('pkgutil').get_data('library', 'w'))", "site/library/w"),
    "package": ("from pack.inner import GOOD", "package/pack/inner.py"),
    "installed": ("from library.deep import GOOD", "site/library/deep.py"),
}
SEEKERS = {
    "exists": ("GOOD = os.path.exists('w')", "exists/w"),
    "stats": ("GOOD = (HERE / 'w').is_file()", "stats/w"),
    "lists": ("GOOD = glob.glob('*.dat')", "lists/w.dat"),
    "opens": ("GOOD = 0\nGOOD = open('w').read()", "opens/w"),
    "beside": (OPTIONAL.format("extra"), "beside/extra.py"),
    "wants": (OPTIONAL.format("absent"), "site/absent/__init__.py"),
    "asks": ("GOOD = importlib.util.find_spec('lacking')", "site/lacking.py"),
}


def reused(run):
    assert run.status == 0, run.err
    found = re.search(r"\((\d+) from the database\)", run.out)
    return int(found[1]) if found else 0


def set_strength(file, good):
    write(file, f"GOOD = {good}{' ' * good}" if file.endswith(".py") else str(good))


def test_only_the_matches_of_a_changed_or_new_bot_are_played(engine):
    for name in ("same", "edited"):
        write(f"{name}/bot.py", "def f(n): return min(n, int(open('take.txt').read()))")
        write(f"{name}/take.txt", "1")
    line = "tournament nim same/bot.py:f edited/bot.py:f random --db t.db"
    assert reused(engine(line)) == 0
    write("same/notes.txt", "The bot never reads this.")
    write("edited/take.txt", "2")
    assert "12 matches (2 from the database)" in engine(line, "optimal").out


@pytest.mark.slow
@pytest.mark.parametrize("when", ["at load", "in play"])
def test_whatever_a_bot_read_or_looked_for_counts(engine, monkeypatch, when):
    os.mkdir("site")
    monkeypatch.syspath_prepend(os.path.abspath("site"))
    write("site/library/__init__.py", "")
    bots = READERS | SEEKERS
    for name, (source, file) in bots.items():
        if when == "in play":
            source = source.replace("'../lib'", "str(HERE.parent / 'lib')")
            source = source.replace("GOOD = open('w').read()", "GOOD = os.access('w', os.R_OK)")
            source = "def f(n):\n    " + source.replace("\n", "\n    ")
        else:
            source += "\ndef f(n):"
        write(f"{name}/bot.py", f"{HEAD}{source}\n    return (n % 4 or 1) if GOOD else 1")
        if name in READERS:
            set_strength(file, 0)
    line = f"tournament nim {' '.join(f'{name}/bot.py:f' for name in bots)} --gauntlet optimal"
    line += " --db t.db"

    def winners():
        standings = engine(line, "--json").json["standings"]
        return {s["player"].partition("/")[0] for s in standings if s["wins"]} - {"optimal"}

    assert winners() == set()
    assert reused(engine(line)) == 2 * len(bots)
    for _, file in bots.values():
        set_strength(file, 1)
    assert winners() == set(bots)


@pytest.mark.slow
def test_what_a_bot_only_writes_or_never_reads_does_not_count(engine):
    source = (
        "import logging, tempfile, helper\nlogging.basicConfig(filename='log.txt', level=10)\n"
        "def f(n):\n    logging.info(n)\n    with tempfile.TemporaryDirectory() as folder:\n"
        "        open(folder + '/x', 'w').write('1')\n"
        "        return int(open(folder + '/x').read())"
    )
    write("a/bot.py", source)
    write("a/helper.py", "")
    line = "tournament nim a/bot.py:f random --db a/t.db"
    assert reused(engine(line)) == 0
    write("a/notes.txt", "new")
    write("a/helper.py", "")
    assert reused(engine(line)) == 2


@pytest.mark.slow
def test_going_back_to_an_old_version_finds_its_results(engine):
    write("bot.py", "def f(n): return min(n, int(open('w').read()))")
    found = []
    for value in "121":
        write("w", value)
        found.append(reused(engine("versus nim bot.py:f optimal --games 2 --db t.db")))
    assert found == [0, 0, 2]


@pytest.mark.slow
def test_what_was_read_just_before_a_timeout_counts(engine):
    write("bot.py", "def f(n):\n    while open('w').read() == 'hang': pass\n    return 1")
    write("w", "hang")
    line = "tournament nim bot.py:f optimal --time-limit 0.1 --db t.db --json"
    assert {m["ending"] for m in engine(line).json["matches"]} == {"forfeit"}
    write("w", "play")
    assert {m["ending"] for m in engine(line, "--time-limit", 0.1).json["matches"]} == {"finished"}


@pytest.mark.slow
def test_a_bot_that_learns_plays_again(engine):
    write("bot.py", "N = open('q').read()\nopen('q', 'w').write(N + '.')\ndef f(n): return 1")
    write("q", "")
    line = "tournament nim bot.py:f random --db t.db"
    assert [reused(engine(line)) for _ in range(2)] == [0, 0]


@pytest.mark.slow
def test_a_variable_counts_and_its_value_is_not_stored(engine, monkeypatch):
    write("bot.py", "import os\ndef f(n): return 1 if os.getenv('BOT_TOKEN') else min(n, 2)")
    line = "tournament nim bot.py:f random --db t.db"
    engine(line)
    monkeypatch.setenv("BOT_TOKEN", "very secret")
    assert [reused(engine(line)) for _ in range(2)] == [0, 2]
    assert b"very secret" not in Path("t.db").read_bytes()


@pytest.mark.slow
def test_a_database_that_a_bot_consults_counts(engine):
    source = "import sqlite3\ndef f(n): return sqlite3.connect('book.db').execute('PRAGMA user_version').fetchone()[0] or 1"
    write("bot.py", source)
    found = []
    for version in (1, None, 2):
        with contextlib.closing(sqlite3.connect("book.db")) as book:
            book.execute(f"PRAGMA user_version = {version}" if version else "SELECT 1")
        found.append(reused(engine("tournament nim bot.py:f random --db t.db")))
    assert found == [0, 2, 0]


@pytest.mark.slow
def test_what_cannot_be_observed_is_never_reused(engine):
    source = "import subprocess, sys\nsubprocess.run([sys.executable, '-S', '-c', ''])\ndef f(n): return 1"
    write("bot.py", source)
    line = "tournament nim bot.py:f random optimal --db t.db"
    assert engine(line).err.count("play the matches of bot.py:f again: it starts a program") == 1
    assert reused(engine(line)) == 2


@pytest.mark.slow
def test_the_games_helpers_and_data_count(engine):
    source = COUNTDOWN + (
        "\nimport helper\nclass Paid(Countdown):\n    def outcome(self, state):\n"
        "        found = super().outcome(state)\n"
        "        return found and tuple(x * int(open(helper.FILE).read()) for x in found)\n"
    )
    write("g.py", source)
    write("helper.py", "FILE = 'stake'")
    write("stake", "1")
    line = "tournament g.py:Paid random random --db t.db"
    assert [reused(engine(line)) for _ in range(2)] == [0, 2]
    write("stake", "-1")
    assert reused(engine(line)) == 0
    write("helper.py", "FILE = 'stake'  # changed")
    assert reused(engine(line)) == 0


PLUGIN = """
import turnkit
def taker(n): return min(n, {})
@turnkit.hookimpl
def turnkit_players(): return {{"taker": taker}}
"""


@pytest.mark.slow
def test_a_plugins_code_counts_only_where_the_plugin_is_involved(install):
    write("borrows.py", "import plugin_taker\ndef f(n): return plugin_taker.taker(n)")
    install("taker", PLUGIN.format(1))
    line = "tournament nim taker borrows.py:f random optimal --db t.db"
    assert [reused(spawn(line)) for _ in range(2)] == [0, 12]
    write("site/plugin_taker.py", PLUGIN.format("1 + 1"))
    assert reused(spawn(line)) == 2
    install("idle", "")
    assert reused(spawn(line)) == 12
    install("formula", "import turnkit\n@turnkit.hookimpl\ndef turnkit_formula(game): return None")
    assert reused(spawn(line)) == 6  # Only optimal asks for formulas.


@pytest.mark.slow
def test_the_compilers_cache_does_not_count(engine, monkeypatch):
    monkeypatch.setenv("TURNKIT_CACHE", os.path.abspath("cache"))
    line = "versus connect4 mcts:simulations=3000 random --games 2 --db t.db"
    assert [reused(engine(line)) for _ in range(2)] == [0, 2]


@pytest.mark.slow
def test_inputs_follow_a_bot_that_has_moved(plugins):
    write("one/src/bot.py", "import helper\nopen('../data').read()\ndef f(n): return 1")
    write("one/src/helper.py", "")
    write("one/data", "1")
    with turnkit.Runner("nim", plugins, observe=True) as runner:
        recording = runner.recording()
        with recording.process("one/src/bot.py:f"):
            pass
    shutil.move("one", "same")
    for name in ("edited", "lacking"):
        shutil.copytree("same", name)
    write("edited/data", "2")
    os.remove("lacking/src/helper.py")
    with turnkit.Runner("nim", plugins, observe=True) as runner:
        found = [
            runner.is_unchanged(recording.inputs(), f"{name}/src/bot.py:f")
            for name in ("same", "edited", "lacking")
        ]
        assert found == [True, False, False]
        assert not runner.is_unchanged(["damaged"], "same/src/bot.py:f")
