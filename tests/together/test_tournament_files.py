"""A tournament's database and reports survive a kill, and replace nobody else's file."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from support import POSIX, ROOT, write


@pytest.mark.slow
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


@pytest.mark.many_processes
@pytest.mark.parametrize("output", ["--csv out.csv", "--report out.html"])
def test_a_tournament_replaces_only_its_own_earlier_output(engine, output):
    file = Path(output.split()[1])
    write(file.name, "1 2\n")
    assert engine(f"tournament nim random optimal --overwrite {output}").status == 2
    assert file.read_text() == "1 2\n"
    file.unlink()
    assert engine(f"tournament nim random optimal {output}").status == 0
    before = file.read_bytes()
    for other in ("tictactoe random optimal", "nim --sticks 5 random optimal", "nim random mcts"):
        assert "another tournament" in engine(f"tournament {other} {output}").err
    assert file.read_bytes() == before
    assert engine(f"tournament nim random optimal minimax {output}").status == 0
    assert engine(f"tournament nim --sticks 5 random optimal --overwrite {output}").status == 0


@pytest.mark.many_processes
def test_a_database_replaces_no_input_and_is_not_replaced(engine):
    write("helper.py", "")
    write("book", "1")
    for name in ("helper.py", "book"):
        assert "not a tournament database" in engine(f"versus nim random optimal --db {name}").err
    match = engine("versus nim random optimal --games 2 --db t.db --json").json["matches"][0]
    assert "database itself" in engine("matches t.db --overwrite --save t.db", match["id"]).err
