"""The cache of machine code saves time, and never changes an answer."""

import os
import sys
from pathlib import Path

import pytest

import turnkit
import turnkit_fast
from support import (
    COUNTDOWN,
    spawn,
    write,
)
from turnkit_fast import cache


def test_the_cache_follows_helpers_and_constants_but_not_the_drawing(plugins):
    def identity(most, body, render="''"):
        write("helper.py", f"MOST = {most}\ndef top(n): return {body}")
        source = COUNTDOWN.replace("min(2, state[0])", "helper.top(state[0])")
        write("g.py", f"import helper\n{source}    def render(self, state): return {render}\n")
        game = turnkit.Plugins(installed=False).game("g.py:Countdown")
        return turnkit_fast.turnkit_compile(game).rules.identity

    first = identity(2, "min(MOST, n)")
    assert first == identity(2, "min(MOST, n)", render="'drawn'")
    assert len({first, identity(3, "min(MOST, n)"), identity(2, "min(MOST + 1, n)")}) == 3


@pytest.mark.slow
def test_edits_and_bad_caches_never_change_an_answer(tmp_path):
    source = COUNTDOWN.replace("min(2, state[0])", "helper.top(state[0])")
    write("g.py", f"import helper\n{source}")

    def result(most, folder="cache"):
        # The edit shows only near the end, which the comparison on random play never reaches.
        write("helper.py", f"def top(n): return min(n, {most} if n < 4 else 2)")
        environment = os.environ | {"TURNKIT_CACHE": str(tmp_path / folder)}
        found = spawn("solve g.py:Countdown --size 90000 --value-only --json", env=environment).json
        assert found["method"] == "compiled alpha-beta"
        return found["result"]

    assert (result(2), result(3)) == ("loss", "win")
    for number, path in enumerate(Path("cache").iterdir()):
        data = path.read_bytes()
        path.write_bytes(data[:100] if number % 2 else data[:-5000] + bytes(4000) + data[-1000:])
    assert result(2) == "loss"
    assert result(3, folder="g.py/not a folder") == "win"


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's variable")
def test_the_folder_is_the_chosen_one_or_else_the_systems(monkeypatch, tmp_path):
    monkeypatch.setenv("TURNKIT_CACHE", str(tmp_path / "chosen"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "system"))
    assert cache.folder() == tmp_path / "chosen"
    monkeypatch.delenv("TURNKIT_CACHE")
    assert cache.folder() == tmp_path / "system" / "turnkit"


@pytest.fixture
def own_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("TURNKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_kept", {})
    return tmp_path / "cache"


def test_a_later_run_finds_the_item_in_its_file(own_folder):
    item = cache.Item({"note": 1}, b"two\nlines")
    cache.cached("identity", lambda: item)
    cache._kept.clear()
    assert cache.cached("identity", lambda: pytest.fail("It was made again.")) == item


def test_the_folder_keeps_a_bounded_number_of_files(own_folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_FILES", 3)
    for identity in "abcde":
        cache.cached(identity, lambda: cache.Item({}, b""))
    assert len(list(own_folder.iterdir())) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="makes a symbolic link")
def test_a_link_in_the_folder_is_replaced_and_not_followed(own_folder):
    cache.cached("identity", lambda: cache.Item({}, b""))
    (path,) = own_folder.iterdir()
    write("notes.txt", "mine")
    path.unlink()
    path.symlink_to(Path("notes.txt").resolve())
    cache._kept.clear()
    cache.cached("identity", lambda: cache.Item({}, b""))
    assert Path("notes.txt").read_text() == "mine"
    assert not path.is_symlink()
