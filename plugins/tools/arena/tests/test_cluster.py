"""A tournament on Dask workers, and the files that are sent to them."""

import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import turnkit
from support import COUNTDOWN, ENGINE, spawn, wait_for, write
from turnkit_arena.cluster.client import add_missing_files
from turnkit_arena.cluster.parcels import Parcel
from turnkit_arena.cluster.worker import Batch
from turnkit_arena.conditions import Conditions, Limits
from turnkit_arena.fixtures import Fixture


def stored_matches(path):
    """Return how many matches a database holds, while a run may be writing to it."""
    with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT count(*) FROM matches").fetchone()[0]
    return 0


@pytest.mark.slow
def test_a_worker_is_sent_the_files_that_it_looked_for(plugins):
    write("a/bot.py", "def f(n):\n    import helper\n    return int(open(helper.FILE).read())")
    write("a/helper.py", "FILE = '../' + 'take.txt'")
    write("take.txt", "1")
    game = turnkit.Entrant("nim", "nim")
    bot, other = turnkit.entrants(["a/bot.py:f", "random"])
    conditions = Conditions(game, {}, 1, Limits.of(None, None, 1024, 100), 0)
    parcels = {entrant: Parcel.of(entrant, [], "player") for entrant in (game, bot, other)}
    fixture, endings = Fixture("key", bot, other, 1, ()), []
    for _ in range(3):
        batch = Batch(conditions, [fixture], dict(parcels), plugins, {})
        (played,) = batch.play()
        endings.append((played.record.ending, add_missing_files(batch, fixture, played, parcels)))
    assert endings == [("forfeit", True), ("forfeit", True), ("finished", False)]
    assert sorted(path.name for path in parcels[bot].files) == ["bot.py", "helper.py", "take.txt"]


def test_a_parcel_keeps_the_layout_around_a_bot(tmp_path):
    bot_file = write("class/ann/bot.py", "def f(n): return 1").resolve()
    weights = write("class/weights.txt", "1 2 3").resolve()
    (bot,) = turnkit.entrants(["class/ann/bot.py:f"])

    def inputs(folder, path, value):
        return [
            json.dumps(
                {"of": "player", "folder": str(folder), "facts": [["content", str(path), value]]}
            )
        ]

    parcel = Parcel.of(bot, [], "player")
    assert list(parcel.files) == [bot_file]
    folder = parcel.unpack(tmp_path / "worker").file.parent
    parcel = parcel.completed(inputs(folder, folder.parent / "weights.txt", "missing"), "player")
    assert parcel.files[weights] == b"1 2 3"
    with pytest.raises(turnkit.TurnkitError, match="which a worker lacks"):
        parcel.completed(inputs(folder, weights, "missing"), "player")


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
        wait_for(lambda: stored_matches("t.db"))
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
        wait_for(lambda: stored_matches("work/t.db") and psutil.Process(workers[0].pid).children())
        workers[0].kill()
        assert stored_matches("work/t.db") < 180
        assert json.loads(run.communicate(timeout=200)[0]) == local
