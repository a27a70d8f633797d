"""Other jobs' files survive, stored results are never stale, and a machine's failure is no 0."""

import contextlib
import errno
import os
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from support import POSIX, mostly_slow, write
from turnkit import MachineError
from turnkit_classroom.grading import grade

BEST = "def best(n):\n    return n % 4 or 1\n"
GRADEBOOK = "Name,Nim\nada,\nbob,\n"
ENGINE = [sys.executable, "-m", "turnkit"]
pytestmark = pytest.mark.many_processes


def class_zip(source):
    with zipfile.ZipFile("c.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("ada", "bob"):
            archive.writestr(f"{name}/nim.py", source)


@pytest.mark.parametrize(
    "output",
    mostly_slow(["--csv m.csv", "--feedback pages", "--gradescope r.json"], ["--csv m.csv"]),
)
@pytest.mark.slow
def test_only_the_same_job_replaces_an_output(engine, output):
    write("c/ada.py", f"{BEST}other = best")

    def status(line):
        return engine(f"grade {line} {output}").status

    assert status("nim --sticks 2 c:bets") == 1
    assert status("nim --sticks 2 c:best") == 0
    assert status("nim --sticks 3 c:best") == 0
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert (status("nim c:other"), status("halving c:best")) == (2, 2)
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("flags", "file"),
    [
        ("--csv g.csv", "g.csv"),
        ("--csv g.csv --gradebook g.csv --column Nim", "g.csv"),
        ("--gradescope c/weights.json", "c/weights.json"),
        ("--feedback c", "c/ada.html"),
    ],
)
def test_no_output_replaces_an_input(engine, flags, file):
    write("c/ada.py", BEST)
    write(file, GRADEBOOK)
    run = engine(f"grade nim c:best {flags}")
    assert (run.status, "would replace" in run.err) == (2, True)
    assert Path(file).read_text() == GRADEBOOK


@pytest.mark.slow
def test_one_students_table_does_not_replace_the_classs(engine):
    for name in ("ada", "bob", "cy"):
        write(f"c/{name}.py", BEST)
    line = "grade nim --sticks 2 --csv m.csv"
    engine(line, "c:best")
    assert "lose the mark of bob" in engine(line, "c/a*.py:best").err
    os.remove("c/cy.py")
    assert engine(line, "c:best").status == 0


@pytest.mark.parametrize(
    ("flags", "file"),
    [("--csv m.csv", "m.csv"), pytest.param("--feedback p", "p/ada.html", marks=pytest.mark.slow)],
)
def test_an_edited_output_or_another_columns_is_not_replaced(engine, flags, file):
    write("c/ada.py", BEST)
    write("g.csv", "Name,Nim,Quiz\nada,,\n")
    line = f"grade nim --sticks 2 c:best {flags} --gradebook g.csv --column"
    assert engine(line, "Nim").status == 0
    assert "in column Nim" in engine(line, "Quiz").err
    write(file, Path(file).read_bytes().replace(b"100", b"90"))
    assert "has been edited" in engine(line, "Nim").err


@pytest.mark.slow
def test_a_namesakes_page_is_not_replaced(engine):
    for number in (1, 2):
        person = f"  - :name: Wei Li\n    :sid: {number}\n"
        write(f"c{number}/submission_metadata.yml", f"submission_1:\n  :submitters:\n{person}")
        write(f"c{number}/submission_1/nim.py", BEST)
        engine(f"grade nim --sticks 2 c{number}:best --feedback p")
    assert sorted(os.listdir("p")) == ["Wei Li-2.html", "Wei Li.html"]


@pytest.mark.slow
def test_the_journal_notices_what_an_answer_really_read(plugins):
    """Neither name can be found by reading the source."""
    sources = {
        "data": "K = int(open('k' + '.txt').read())",
        "module": "import importlib\nK = importlib.import_module('hel' + 'per').K",
        "missing": "try:\n    from absent import K\nexcept ImportError:\n    K = 3",
    }
    for name, source in sources.items():
        write(f"c/{name}/nim.py", f"{source}\ndef best(n): return n % K or 1")

    def statuses():
        results = grade("nim:sticks=7", ["c:best"], plugins=plugins, journal="j").results
        return {result.status for result in results}

    write("c/data/k.txt", "3")
    write("c/module/helper.py", "K = 3")
    assert statuses() == {"mistakes"}
    write("c/data/k.txt", "4")
    write("c/module/helper.py", "K = 2 + 2")
    write("c/missing/absent.py", "K = 4")
    assert statuses() == {"ok"}


@pytest.mark.slow
def test_the_journal_serves_a_zip_until_a_plugin_changes(plugins, monkeypatch):
    class_zip(BEST)

    def entries():
        grade("nim:sticks=3", ["c.zip:best"], plugins=plugins, journal="j")
        with contextlib.closing(sqlite3.connect("j")) as journal:
            return len(journal.execute("SELECT key FROM entries").fetchall())

    assert (entries(), entries()) == (2, 2)
    monkeypatch.setattr(type(plugins), "code_digest", lambda self: "changed")
    assert entries() == 4


@pytest.mark.parametrize("error", [OSError(errno.EMFILE, "Too many open files"), MemoryError()])
def test_a_failure_to_read_a_hand_in_is_not_the_students(plugins, monkeypatch, error):
    def fail(*arguments):
        raise error

    class_zip(BEST)
    monkeypatch.setattr(zipfile.ZipFile, "open", fail)
    with pytest.raises(MachineError):
        grade("nim", ["c.zip:best"], plugins=plugins)


@POSIX
@pytest.mark.slow
def test_a_limit_on_file_sizes_writes_no_mark():
    class_zip(BEST + "# padding\n" * 2000)
    write("g.csv", GRADEBOOK)
    line = "grade nim c.zip:best --gradebook g.csv --column Nim --csv m.csv"
    command = ["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", *ENGINE, *line.split()]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode > 1, "File too large" in run.stderr) == (True, True)
    assert sorted(os.listdir()) == ["c.zip", "g.csv"]


@POSIX
@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_temporary_folder(name, tmp_path):
    started = tmp_path / "started"
    class_zip(f"open({str(started)!r}, 'w').close()\ndef best(n):\n    while True: pass")
    os.mkdir("t")
    environment = os.environ | {"TMPDIR": str(tmp_path / "t")}
    with subprocess.Popen([*ENGINE, "grade", "nim", "c.zip:best"], env=environment) as process:
        while not started.exists() and process.poll() is None:
            time.sleep(0.05)
        assert os.listdir("t")
        process.send_signal(getattr(signal, name))
    assert os.listdir("t") == []
