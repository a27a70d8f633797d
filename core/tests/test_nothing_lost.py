"""Files are replaced whole or not at all, and two writers never mix their work."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

import turnkit
from support import ENGINE, POSIX, ROOT, on_a_disk_of, spawn, wait_for, write
from turnkit import Match, Saver, TurnkitError
from turnkit.toolkit import write_whole


@POSIX
@pytest.mark.parametrize(
    "line",
    [
        "tournament nim random optimal --csv out.csv",
        "tournament nim random optimal --report out.html",
        "grade nim random --csv out.csv",
        "tree nim --out out.dot",
        "play nim --p1 random --p2 random --overwrite --save out.json",
    ],
)
@pytest.mark.slow
def test_a_full_disk_leaves_the_old_file(line):
    spawn(line)  # A command replaces only its own earlier output.
    earlier = {path: path.read_bytes() for path in Path().iterdir()}
    run = spawn(line, **on_a_disk_of(20))
    assert run.status == 2 and "Can't write" in run.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == earlier != {}


@POSIX
def test_a_link_and_a_mode_are_kept():
    write("real.csv", "old").chmod(0o640)
    os.symlink("real.csv", "link.csv")
    write_whole("link.csv", "new")
    assert (Path("real.csv").read_text(), os.stat("real.csv").st_mode & 0o777) == ("new", 0o640)


@pytest.mark.parametrize("has_locks", [pytest.param(True, marks=POSIX), False])
def test_two_writers_of_one_record(plugins, monkeypatch, has_locks):
    if not has_locks:
        monkeypatch.setitem(sys.modules, "fcntl", None)
    first, second = (
        Match(
            "nim",
            [lambda n, take=take: take] * 2,
            plugins=plugins,
            watch=Saver("m.json", overwrite=True),
        )
        for take in (1, 2)
    )
    first.step()
    with pytest.raises(TurnkitError, match="Another match is writing"):
        for match in (second, first):  # Without locks, it is the first that finds out.
            match.step()
    survivor = first if has_locks else second
    assert turnkit.read_record("m.json").moves == survivor.record.moves
    survivor.close()


def test_two_new_records_of_one_name(plugins):
    first, second = (
        Match("nim", ["random"] * 2, plugins=plugins, watch=Saver("m.json")) for _ in "12"
    )
    first.run()
    with pytest.raises(TurnkitError, match="Another match"):
        second.run()
    assert turnkit.read_record("m.json") == first.record


@POSIX
def test_a_second_resume_is_refused_until_the_first_is_gone(engine):
    engine("play nim --p1 human --p2 human --save m.json", typed="1\nquit\n")
    with subprocess.Popen([*ENGINE, "resume", "m.json"], stdin=subprocess.PIPE, bufsize=0) as first:
        first.stdin.write(b"2\n")
        wait_for(lambda: len(turnkit.read_record("m.json").moves) == 2)
        run = engine("resume m.json", typed="3\n")
        first.kill()
    assert (run.status, "Another match" in run.err) == (2, True)
    assert engine("resume m.json --json", typed="3\nquit\n").json["moves"] == ["1", "2", "3"]


@POSIX
def test_a_database_can_be_copied_after_a_kill(engine):
    script = (
        "import os\nfrom turnkit_arena.tournament import tournament\nseen = []\n"
        "def progress(*_):\n    seen.append(1)\n    if len(seen) == 5: os.kill(os.getpid(), 9)\n"
        "tournament('nim', ['random', 'optimal'], games=50, db='k.db', progress=progress)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert os.listdir() == ["k.db"]
    shutil.copy("k.db", "copy.db")
    assert len(engine("matches copy.db --json").json["matches"]) >= 5


def with_a_log(folder):
    """A database of the kind that has a write-ahead log, as a kill leaves it."""
    shutil.copy(ROOT / "tests/frozen/tournament-1.db", "live.db")
    db = sqlite3.connect("live.db", isolation_level=None)
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("INSERT INTO matches SELECT 'new', record FROM matches LIMIT 1")
    os.mkdir(folder)
    for suffix in ("", "-wal"):
        shutil.copy(f"live.db{suffix}", f"{folder}/k.db{suffix}")
    db.close()


@pytest.mark.parametrize(("has_log", "count"), [(True, 13), (False, 12)])
@pytest.mark.parametrize("is_read_only", [False, True])
@pytest.mark.many_processes
def test_a_database_with_a_log_opens_and_is_converted(engine, has_log, count, is_read_only):
    with_a_log("old")
    if not has_log:
        os.remove("old/k.db-wal")
    if is_read_only:  # Permissions don't hold root back, but nobody can open a folder as a file.
        os.mkdir("old/k.db-shm")
        os.chmod("old", 0o555)
    assert len(engine("matches old/k.db --json").json["matches"]) == count
    os.chmod("old", 0o755)
    if not is_read_only:
        assert engine("tournament nim random minimax --db old/k.db").status == 0
        assert os.listdir("old") == ["k.db"]
        assert Path("old/k.db").read_bytes()[18:20] == b"\1\1"  # SQLite's mark for a plain journal
        assert len(engine("matches old/k.db --json").json["matches"]) == count + 2


@pytest.mark.many_processes
def test_a_database_that_was_all_in_its_lost_log(engine):
    db = sqlite3.connect("k.db")
    db.execute("PRAGMA journal_mode = WAL")
    db.close()
    assert engine("matches k.db --json").json == {"matches": []}
    assert engine("tournament nim random optimal --db k.db").status == 0
