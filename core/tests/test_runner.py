"""`Runner`: a player's failures stay inside its worker."""

import functools
import sys

import psutil
import pytest

import turnkit
from support import IS_WINDOWS, mostly_slow, wait_for, write
from turnkit import Fault, Runner

pytestmark = pytest.mark.usefixtures("samples")

BOTS = """
import ctypes, faulthandler, os, subprocess, sys, time
from turnkit import Quit, Undo
calls = []
def counts(n): calls.append(n); return len(calls)
def loops(n):
    while True: pass
def sleeps(n): time.sleep(99)
def exits(n): sys.exit()
def vanishes(n): os._exit(7)
def crashes(n): faulthandler._read_null() if os.name == 'nt' else ctypes.string_at(0)
def eats(n): return b'x' * (150 * 10**6)
def floods(n):
    while True:
        try: print('x' * 1000)
        except BaseException: pass
def reads(n):
    try: input()
    except BaseException: return 1
def recurses(n): return recurses(n)
def quits(n): raise Quit
def undoes(n): raise Undo
def mutters(n): os.write(1, b'{"move": "3"}\\n'); print('hm'); return 1
def spawns(n):
    child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'], start_new_session=n == 2)
    open(f'pid{n}', 'w').write(str(child.pid)); return 1
"""
WAYS = ["fork", "no fork"] if sys.platform == "linux" else ["no fork"]


@pytest.fixture(params=mostly_slow(WAYS, WAYS[:1]))
def new_runner(request, plugins, monkeypatch):
    monkeypatch.setenv("TURNKIT_NO_FORK", "" if request.param == "fork" else "1")
    write("bots.py", BOTS)
    return functools.partial(Runner, "nim", plugins, megabytes=100)


@pytest.fixture
def runner(new_runner):
    with new_runner(time_limit=1) as runner:
        yield runner


def reason_of(runner, name):
    with pytest.raises(Fault) as fault, runner.process(f"bots.py:{name}") as process:
        process.move((5, 0), 0)
    return f"{fault.value.kind}: {fault.value}"


def test_each_kind_of_failure_has_its_reason(new_runner):
    reasons = {
        "exits": "crash: it called exit()",
        "vanishes": "crash: its process exited with status 7",
        "crashes": "0xC0000005" if IS_WINDOWS else "SIGSEGV",
        "eats": "memory: it needed more than 100 MB",
        "floods": "output: it printed more than",
        "reads": "input: it asked for input",
        "recurses": "exception: RecursionError",
        "quits": "request: it asked to quit",
        "undoes": "request: it asked to undo",
        "absent": "Unknown name",
    }
    with new_runner(time_limit=20) as runner:
        for name, reason in reasons.items():
            assert reason in reason_of(runner, name)


def test_working_and_sleeping_both_count_as_time(new_runner):
    with new_runner(time_limit=0.1) as runner:
        for name in ("loops", "sleeps"):
            assert reason_of(runner, name) == "time: it passed the time limit of 0.1 s"


def test_a_match_in_workers_equals_one_in_this_process(runner, plugins):
    write("r.py", "import random\ndef f(n): return random.randint(1, min(3, n))")
    with runner.process("r.py:f") as first, runner.process("random") as second:
        apart = turnkit.play("nim", [first, second], seed=3, plugins=plugins)
    here = turnkit.play("nim", [plugins.player("r.py:f"), "random"], seed=3, plugins=plugins)
    assert (apart.moves, apart.payoffs) == (here.moves, here.payoffs)


def test_nothing_carries_over_and_output_is_harmless(runner):
    for _ in range(2):
        with runner.process("bots.py:counts") as process:
            assert [process.move((9, 0), 0) for _ in range(2)] == ["1", "2"]
    with runner.process("bots.py:mutters") as process:
        assert process.move((9, 0), 0) == "1"


@pytest.mark.slow
def test_start_up_is_not_charged_to_a_move(runner):
    write("slow.py", "import time\ntime.sleep(1.2)\ndef f(n): return 1")
    with runner.process("slow.py:f") as process:
        assert process.move((9, 0), 0) == "1"


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS loses a process that leaves its group")
def test_a_bots_own_children_are_ended(plugins, tmp_path):
    write("bots.py", BOTS)
    with (
        Runner(plugins.game("nim"), plugins, time_limit=20) as runner,
        runner.process("bots.py:spawns") as process,
    ):
        process.move((1, 0), 0)
        process.move((2, 0), 0)
    pids = [int((tmp_path / name).read_text()) for name in ("pid1", "pid2")]
    assert wait_for(lambda: not any(map(psutil.pid_exists, pids)), 10)


@pytest.mark.many_processes
def test_few_players_stay_loaded(plugins, monkeypatch):
    monkeypatch.setattr("turnkit._runner.pool.MOST_SERVERS", 2)
    with Runner(plugins.game("nim"), plugins) as runner:
        for take in [*range(1, 11), 1]:
            with runner.process(f"optimal:positions={1000 * take}") as process:
                assert process.move((3, 0), 0) == "3"
        living = [p for p in psutil.Process().children(recursive=True) if p.status() != "zombie"]
        assert len(living) < 8


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps players loaded")
@pytest.mark.slow
def test_large_players_dont_all_stay_loaded(plugins):
    with Runner("nim", plugins) as runner:
        for number in range(12):
            write(f"{number}.py", "TABLE = b'x' * 60_000_000\ndef f(n): return 1")
            with runner.process(f"{number}.py:f") as process:
                process.move((5, 0), 0)
        family = [p for p in psutil.Process().children(recursive=True) if p.status() != "zombie"]
        assert len(family) <= 9
