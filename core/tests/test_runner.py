import sys

import psutil
import pytest

import turnkit
from support import IS_WINDOWS, wait_for, write
from turnkit import Fault, Runner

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


@pytest.fixture(params=["fork", "no fork"] if sys.platform == "linux" else ["no fork"])
def runner(request, plugins, monkeypatch):
    monkeypatch.setenv("TURNKIT_NO_FORK", "" if request.param == "fork" else "1")
    write("bots.py", BOTS)
    with Runner(plugins.game("nim"), plugins, time_limit=1, megabytes=100) as runner:
        yield runner


def test_each_kind_of_failure_has_its_reason(runner, plugins):
    reasons = {
        "loops": "time limit",
        "sleeps": "time limit",
        "exits": "exit()",
        "vanishes": "status 7",
        "crashes": "0xC0000005" if IS_WINDOWS else "SIGSEGV",
        "eats": "100 MB",
        "floods": "printed more than",
        "reads": "asked for input",
        "recurses": "RecursionError",
        "quits": "quit",
        "undoes": "undo",
        "absent": "Unknown name",
    }
    # On a slow machine, filling the memory can take longer than the usual runner's second.
    with Runner(plugins.game("nim"), plugins, time_limit=20, megabytes=100) as patient:
        for name, reason in reasons.items():
            chosen = runner if reason == "time limit" else patient
            with pytest.raises(Fault) as fault, chosen.process(f"bots.py:{name}") as process:
                process.move((5, 0), 0)
            assert reason in str(fault.value)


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


def test_an_isolated_match_equals_one_in_process(runner, plugins):
    write("r.py", "import random\ndef f(n): return random.randint(1, min(3, n))")
    game, specs = plugins.game("nim"), ["r.py:f", "random"]
    with runner.process(specs[0]) as first, runner.process(specs[1]) as second:
        isolated = turnkit.play(game, [first, second], seed=3, plugins=plugins)
    assert isolated == turnkit.play(game, specs, seed=3, plugins=turnkit.Plugins())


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
    monkeypatch.setattr("turnkit._runner.pool.MOST_IMAGES", 2)
    with Runner(plugins.game("nim"), plugins) as runner:
        for take in [*range(1, 11), 1]:
            with runner.process(f"minimax:depth={take}") as process:
                assert process.move((3, 0), 0) == "3"
        living = [p for p in psutil.Process().children(recursive=True) if p.status() != "zombie"]
        assert len(living) < 8
