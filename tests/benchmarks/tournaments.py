"""Isolated tournaments, against merely starting interpreters."""

import json
import os
import subprocess
import tempfile
import threading
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from measuring import AS_LONG, Row, faster, run

LIGHT = "def bot(n):\n    return n % 4 or min(n, {} % 3 + 1)\n"
HEAVY = "def bot(n):\n    sum(i * i for i in range(300_000 + {}))\n    return 1\n"


def tournament(source, bots, games, jobs):
    with tempfile.TemporaryDirectory() as folder:
        for number in range(bots):
            Path(folder, f"bot{number}.py").write_text(source.format(number))
        flags = ("--games", games, "--jobs", jobs, "--seed", 1, "--db", f"{folder}/t.db", "--json")
        done = run("-m", "turnkit", "tournament", "nim", f"{folder}/*.py:bot", *flags)
    matches = json.loads(done.output)["matches"]
    assert len(matches) == bots * (bots - 1) // 2 * games
    assert all(match["ending"] == "finished" for match in matches)
    return done.seconds


def peak_megabytes(work):
    """The most that all descendants held together, counting shared pages once."""
    thread, peak = threading.Thread(target=work), 0
    thread.start()
    while thread.is_alive():
        total = 0
        for process in psutil.Process().children(recursive=True):
            try:
                total += process.memory_full_info().pss
            except psutil.Error:
                continue
        peak = max(peak, total)
        time.sleep(0.3)
    return peak / 1e6


def bare_starts(count):
    """In an empty environment, since this one's .pth files would slow the peer down."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        venv.create(folder, symlinks=True)
        command = [f"{folder}/bin/python", "-c", "pass"]
        began = time.perf_counter()
        list(pool.map(subprocess.run, [command] * count))
        return time.perf_counter() - began


def tournaments(options):
    before = bare_starts(990)
    ours = tournament(LIGHT, 100, 2, 2)
    bare = 10 * (before + bare_starts(990))  # a tenth of the 19,800 starts, scaled up
    work = "Tournament of 9,900 isolated matches"
    yield faster(work, "two bare interpreters a match", ours, bare, 2)
    peak = peak_megabytes(lambda: tournament(LIGHT, 100, 2, 2))
    yield Row(f"{work}: memory", f"{peak:.0f} MB", "", peak, high=1000, unit=" MB")
    tenth = tournament(LIGHT, 32, 2, 2)
    yield Row(
        f"{work}: growth", f"{ours:.1f} s", f"992 matches, {tenth:.1f} s", ours / tenth, high=12
    )
    two, one = tournament(HEAVY, 4, 8, 2), tournament(HEAVY, 4, 8, 1)
    yield faster("Tournament of busy bots, two jobs", "one job", two, one, 1.6)


def without_fork(options):
    """As on Windows and macOS, where starting an interpreter costs more still."""
    copied = tournament(LIGHT, 32, 2, 2) / 992
    os.environ["TURNKIT_NO_FORK"] = "1"
    started = tournament(LIGHT, 10, 2, 2) / 90
    ours, peer = f"{1000 * started:.0f} ms", f"with `fork`, {1000 * copied:.1f} ms"
    yield Row(
        "A quick match in a tournament without `fork`", ours, peer, started / copied, unit=AS_LONG
    )
