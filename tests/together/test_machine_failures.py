"""A failure of the machine stops a tournament, and is nobody's forfeit."""

import errno
import os
import socket
import sys
from pathlib import Path

import pytest

from support import POSIX, on_a_disk_of, spawn, write

LINUX = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc, and Linux's limits")


@pytest.mark.slow
@LINUX
def test_many_threads_fit(engine):
    line = "versus connect4 mcts:threads=15,simulations=5000 random --games 2 --json"
    assert [match["ending"] for match in engine(line).json["matches"]] == ["finished"] * 2


@LINUX
def test_without_descriptors_nothing_is_stored(engine, monkeypatch):
    real, calls = socket.socketpair, []

    def scarce():
        calls.append(None)
        if len(calls) > 6:
            raise OSError(errno.EMFILE, os.strerror(errno.EMFILE))
        return real()

    monkeypatch.setattr(socket, "socketpair", scarce)
    run = engine("tournament nim random optimal --games 10 --db t.db")
    assert run.status == 2 and "Too many open files" in run.err
    assert not any(match["cause"] for match in engine("matches t.db --json").json["matches"])


@POSIX
@pytest.mark.slow
def test_a_full_disk_is_no_forfeit():
    write(
        "bot.py",
        "def f(n):\n    with open('log', 'w') as log: log.write('x' * 10**5)\n    return 1",
    )
    run = spawn("tournament nim bot.py:f random", **on_a_disk_of(4096))
    assert run.status == 2 and "no player's fault" in run.err


@LINUX
@pytest.mark.slow
def test_less_memory_than_was_promised_is_no_forfeit():
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (600_000_000, 600_000_000))

    write("bot.py", "def f(n): return len(bytes(700_000_000)) and 1")
    run = spawn("versus nim bot.py:f random --games 2", preexec_fn=limit)
    assert run.status == 2 and "ulimit" in run.err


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
