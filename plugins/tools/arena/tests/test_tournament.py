import contextlib
import csv
import json
import os
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from browsing import chromium
from support import COUNTDOWN, ENGINE, POSIX, spawn, wait_for, write

DICE = "import random\ndef f(n): return random.randint(1, min(3, n))\n"
NASTY = "<img src=x onerror=alert(1)>"


def stored(path):
    with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT count(*) FROM matches").fetchone()[0]
    return 0


@pytest.mark.many_processes
def test_seats_are_swapped(engine):
    found = engine("tournament nim optimal optimal --games 6 --json").json
    assert [(s["wins"], s["losses"], s["rating"]) for s in found["standings"]] == [(3, 3, 1500)] * 2
    assert [m["players"][0] for m in found["matches"]].count("optimal") == 3


@pytest.mark.many_processes
def test_the_records_are_the_same_for_any_jobs_and_in_play(engine):
    write("a.py", DICE)
    line = "tournament nim a.py:f random mcts:simulations=5 --games 4 --seed 1 --json --jobs"
    found = engine(line, 1).json
    assert found == engine(line, 4).json
    match = found["matches"][1]
    seats = ["--p1", match["players"][0], "--p2", match["players"][1]]
    assert engine("play nim --json --seed", match["seed"], *seats).json["moves"] == match["moves"]


@pytest.mark.many_processes
def test_openings_are_paired(engine):
    matches = engine("tournament connect4 random random --games 4 --openings 5 --json").json[
        "matches"
    ]
    openings = [match["moves"][:5] for match in matches]
    assert openings[0] == openings[1] != openings[2] == openings[3]
    assert "Lower --openings" in engine("tournament nim random random --openings 30").err


@pytest.mark.many_processes
def test_more_seats_and_the_move_limit(engine):
    found = engine("tournament pig --seats 3 --goal 9 random minimax:depth=2 --json").json
    assert sum(s["wins"] for s in found["standings"]) == 2
    found = engine("tournament nim random random --max-moves 3 --json").json
    assert [s["draws"] for s in found["standings"]] == [2, 2]


@pytest.mark.many_processes
def test_bad_bots_hurt_only_themselves(engine):
    write("bots/good.py", "def f(n): return n % 4 or 1")
    write("bots/loops.py", "def f(n):\n    while True: pass")
    write("bots/crashes.py", "import os\ndef f(n): os.abort()")
    write(
        "bots/meddles.py",
        "def f(game, state):\n    type(game).outcome = lambda *a: (1, 1)\n    return 1",
    )
    write("bots/broken.py", "def f(n) return")
    write("bots/dies loading.py", "import os; os._exit(1)")
    found = engine("tournament nim bots/*.py:f --time-limit 0.5 --json").json
    forfeits = {s["player"]: s["forfeits"] for s in found["standings"]}
    assert forfeits == {"good": 0, "meddles": 0, "loops": 5, "crashes": 5}
    assert (found["standings"][0]["player"], found["standings"][0]["wins"]) == ("good", 6)
    assert [entry["player"] for entry in found["not_loaded"]] == ["broken", "dies loading"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nim random", "at least two"),
        ("nim random human", "asks a person"),
        ("nim random optimla", "Did you mean optimal"),
        ("nim random none/*.py:f", "No file matches"),
        ("hanoi random random", "two or more seats"),
        ("nim random random --time-limit nan", "time limit"),
        ("nim random random --csv no/where.csv", "Can't write"),
        ("nim random random --db notes.txt", "notes.txt"),
    ],
)
def test_bad_calls(engine, line, message):
    write("notes.txt", "not a database, and not to be lost")
    run = engine(f"tournament {line}")
    assert run.status == 2
    assert message in run.err
    assert Path("notes.txt").read_text().endswith("lost")


@pytest.mark.many_processes
def test_only_new_or_changed_pairs_are_played(engine):
    write("bots/a.py", "import helper\n" + DICE)
    write("bots/helper.py", "")
    write("bots/b.py", DICE)
    line = "tournament nim bots/*.py:f random --db t.db"
    first = engine(line, "--json").json
    assert engine(line, "--json").json == first
    assert stored("t.db") == 6
    write("bots/c.py", DICE)
    assert "12 matches (6 from the database)" in engine(line).out
    write("bots/helper.py", "changed = True")
    assert "12 matches (6 from the database)" in engine(line).out
    assert "12 matches, seed" in engine(line, "--sticks", 20).out


@pytest.mark.parametrize(
    "stop", [pytest.param(signal.SIGINT, marks=POSIX), pytest.param("kill", marks=pytest.mark.slow)]
)
@pytest.mark.many_processes
def test_an_interrupted_run_resumes_and_leaves_no_process(engine, stop):
    hangs = "import os\ndef f(n):\n    while os.path.exists('hang'): pass\n    return 1"
    write("z.py", hangs)
    write("hang", "")
    line = "tournament nim random random z.py:f --games 4 --time-limit 100 --seed 1 --jobs 4"
    with subprocess.Popen([*ENGINE, *line.split(), "--db", "t.db"], stderr=subprocess.PIPE) as run:
        wait_for(lambda: stored("t.db") >= 1)
        family = psutil.Process(run.pid).children(recursive=True)
        run.kill() if stop == "kill" else run.send_signal(stop)
        assert run.wait(30) in (130, -9, 1)
    assert not [p for p in psutil.wait_procs(family, 10)[1] if p.status() != "zombie"]
    os.remove("hang")
    assert engine(line, "--db", "t.db", "--json").json == engine(line, "--json").json
    assert stored("t.db") == 12


@pytest.mark.many_processes
def test_a_match_can_be_taken_out_and_replayed(engine):
    match = engine("tournament tictactoe random optimal --db t.db --json").json["matches"][1]
    assert match["id"] in engine("matches t.db").out
    engine("matches t.db --save m.json", match["id"])
    assert engine("replay m.json --json").json | {"id": match["id"]} == match


@pytest.fixture
def reported(engine):
    write(f"bots/{NASTY}.py", "def f(n): raise ValueError('</td><script>alert(2)</script>')")
    write("bots/=1+1.py", DICE)
    write("bots/<b>broken.py", "def")
    return engine("tournament nim bots/*.py:f optimal --report r.html --csv r.csv --seed 1")


@pytest.mark.many_processes
def test_names_and_errors_stay_text(reported):
    assert NASTY in reported.out
    page = Path("r.html").read_text()
    assert not any(tag in page for tag in ("<img", "<script>alert", "<b>broken", "http:", "https:"))
    assert page.count("<script") == page.count("</script") == 1 and "holds 6 of the 6" in page
    with open("r.csv", encoding="utf-8-sig", newline="") as file:
        assert [row[0] for row in csv.reader(file)] == [
            "player",
            "optimal",
            "'=1+1",
            NASTY,
            "<b>broken",
        ]


@pytest.mark.browser
def test_the_report_in_chromium(reported):
    with chromium() as browser:
        browser.get(Path("r.html").resolve().as_uri())

        def find(selector):
            return browser.find_elements("css selector", selector)

        assert [cell.text for cell in find("#standings tbody th")] == ["optimal", "=1+1", NASTY]
        dots = [dot.rect["x"] for dot in find("#standings circle")]
        assert dots[0] > dots[1] > dots[2]
        assert [cell.text for cell in find("#cross tbody tr:first-child td")] == ["", "2", "2"]
        assert "</td><script>alert(2)</script>" in find("#forfeits")[0].text
        find("#cross button")[0].click()
        assert [option.text.count(" v ") for option in find("dialog option")] == [1, 1]
        assert len(find("#film rect")) == 2 * 21 + 1  # two for each stick, and the heap's
        find("#film button")[1].click()
        assert find("#film p")[0].text.startswith("1 of ") and len(find("#film rect")) < 43
        assert len(find("script, img")) == 1
        assert not browser.execute_script("return performance.getEntriesByType('resource')")
        assert not browser.get_log("browser")


def starter(running):
    def start(command, **keywords):
        process = running.enter_context(subprocess.Popen(command, **keywords))
        running.callback(process.kill)
        return process

    return start


def cluster(start, workers, **keywords):
    dask, file = [sys.executable, "-m", "dask"], Path("scheduler.json")
    common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", file]
    scheduler = start(
        [*dask, "scheduler", *common, "--port", "0", "--dashboard-address", "127.0.0.1:0"]
    )
    wait_for(lambda: file.exists() and file.read_text().endswith("}"))
    worker = [*dask, "worker", *common, "--no-nanny", "--nthreads", "1"]
    started = [start(worker, **keywords) for _ in range(workers)]
    return scheduler, started, json.loads(file.read_text())["address"]


@pytest.mark.cluster
@pytest.mark.parametrize(
    ("victim", "signal_name", "message"),
    [
        ("worker", "SIGKILL", "no workers left"),
        ("scheduler", "SIGKILL", "scheduler has closed"),
        ("scheduler", "SIGINT", "scheduler has closed"),
    ],
)
def test_a_cluster_that_goes_away_is_an_error_that_says_so(victim, signal_name, message):
    write("slow.py", "import time\ndef f(n):\n    time.sleep(0.02)\n    return 1")
    impatient = "import sys, turnkit.__main__, turnkit_arena.cluster.client as c; c.WORKER_SECONDS = 5; sys.exit(turnkit.__main__.main())"
    line = "tournament nim slow.py:f random --games 200 --clock 60+1 --db t.db --cluster"
    with contextlib.ExitStack() as running:
        start = starter(running)
        scheduler, (worker,), address = cluster(start, workers=1)
        run = start(
            [sys.executable, "-c", impatient, *line.split(), address], stderr=subprocess.PIPE
        )
        wait_for(lambda: stored("t.db"))
        (worker if victim == "worker" else scheduler).send_signal(getattr(signal, signal_name))
        errors = run.communicate(timeout=100)[1].decode()
    assert run.returncode == 2 and message in errors and "Traceback" not in errors, errors


@pytest.mark.cluster
def test_a_worker_with_another_version_is_refused(engine, tmp_path):
    write("other/turnkit_core-9.9.dist-info/METADATA", "Name: turnkit-core\nVersion: 9.9\n")
    with contextlib.ExitStack() as running:
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "other")}
        address = cluster(starter(running), workers=1, env=environment)[2]
        run = engine("tournament nim optimal random --cluster", address)
    assert run.status == 2 and "A worker has turnkit-core 9.9" in run.err


@pytest.mark.cluster
def test_a_cluster_that_loses_a_worker_gives_the_local_records():
    write("work/g.py", COUNTDOWN)
    write(
        "work/bots/a.py",
        "import random, time, helper\ndef f(state):\n    time.sleep(0.01)\n    return random.randint(1, min(helper.MOST, state[0]))",
    )
    write("work/bots/helper.py", "MOST = int(open('most.txt').read())")
    write("work/bots/most.txt", "2")
    write("work/bots/b.py", "def f(state): return 1 // (state[0] != 3)")
    line = "tournament g.py:Countdown bots/*.py:f random --games 60 --seed 1 --json"
    local = spawn(line, cwd="work").json
    with contextlib.ExitStack() as running:
        start = starter(running)
        _, workers, address = cluster(start, workers=2)
        command = [*ENGINE, *line.split(), "--db", "t.db", "--cluster", address]
        run = start(command, cwd="work", stdout=subprocess.PIPE)
        wait_for(lambda: stored("work/t.db") and psutil.Process(workers[0].pid).children())
        workers[0].kill()
        assert stored("work/t.db") < 180
        assert json.loads(run.communicate(timeout=200)[0]) == local
