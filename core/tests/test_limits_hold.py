"""Limits on time and memory are fair and firm, and a failure of the machine is nobody's fault."""

import os
import sys

import psutil
import pytest

import turnkit
from support import write
from turnkit import Budget, Fault, LimitReached, MachineError, Runner
from turnkit._runner import stopwatch
from turnkit._runner.systems.portable import Activity

pytestmark = pytest.mark.usefixtures("samples")

LINUX = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc, and Linux's limits")


class FakeTime:
    def __init__(self):
        self.now = 0.0

    def __call__(self):
        return self.now


@pytest.mark.parametrize("limit", [0.02, 0.05, 0.1, 1])
def test_a_limit_holds_with_a_timer_that_ticks_as_on_windows(monkeypatch, limit):
    tick = 0.0156
    monkeypatch.setattr(stopwatch, "perf_counter", clock := FakeTime())
    monkeypatch.setattr(stopwatch.system, "activity", lambda pid: Activity(0.0, False))
    watch = stopwatch.Stopwatch(0, limit)
    while not clock.now or not watch.has_run_out():
        clock.now += tick * (watch.interval // tick + 1)
    assert limit < clock.now < limit + watch.interval + 2 * tick


def test_a_bot_that_never_gets_a_processor_has_not_lost_on_time(monkeypatch):
    monkeypatch.setattr(stopwatch, "perf_counter", clock := FakeTime())
    monkeypatch.setattr(stopwatch.system, "activity", lambda pid: Activity(0.0, True))
    watch = stopwatch.Stopwatch(0, 0.02)
    with pytest.raises(MachineError, match="too busy"):
        while not watch.has_run_out():
            clock.now += 0.01


@pytest.mark.parametrize("speed", [1e4, 1e6, 1e8])
def test_batches_fit_a_short_limit_at_any_speed(monkeypatch, speed):
    budget = Budget(seconds=0.015)
    monkeypatch.setattr("turnkit._api.budget.time.perf_counter", clock := FakeTime())
    budget._began = 0.0
    with pytest.raises(LimitReached):
        while True:
            batch = budget.batch(50_000)
            clock.now += batch / speed
            budget.spend(batch)
    assert 0.015 < clock.now < 0.017


@LINUX
def test_only_touched_memory_counts_also_in_a_bots_own_program(plugins):
    write(
        "bots.py",
        """
        import mmap, subprocess, sys
        def reserves(n):
            mmap.mmap(-1, 500_000_000, mmap.MAP_PRIVATE)[0] = 1
            return 1
        def gulps(n): return len(b'x' * 150_000_000) and 1
        def delegates(n):
            subprocess.run([sys.executable, '-c', 'import time; x = b"x" * 200_000_000; time.sleep(30)'])
        """,
    )
    with Runner("nim", plugins, time_limit=20, megabytes=100) as runner:
        with runner.process("bots.py:reserves") as process:
            assert process.move((5, 0), 0) == "1"
        for name in ("gulps", "delegates"):
            with pytest.raises(Fault, match="100 MB"), runner.process(f"bots.py:{name}") as process:
                process.move((5, 0), 0)


@LINUX
def test_a_fork_that_is_refused_is_no_crash(plugins):
    refusing = "import os\ndef no(): raise BlockingIOError(11, 'No more')\nos.fork = no\n"
    write("bot.py", refusing + "def f(n): return 1")
    with (
        Runner("nim", plugins) as runner,
        pytest.raises(MachineError, match="No more"),
        runner.process("bot.py:f"),
    ):
        pass


def test_a_shortage_that_is_only_the_bots_own_is_its_fault(plugins):
    write("bot.py", "def f(n): raise OSError(28, 'No space left on device')")
    assert turnkit.play("nim", ["bot.py:f", "random"], plugins=plugins).forfeit == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who is waiting")
@pytest.mark.slow
def test_waiting_for_a_processor_is_not_charged(plugins):
    write(
        "bot.py",
        f"""
        import os, time
        os.sched_setaffinity(0, [{(core := min(os.sched_getaffinity(0)))}])
        def works(n):
            end = time.process_time() + 0.15
            while time.process_time() < end: pass
            return 1
        def loops(n):
            while True: pass
        def sleeps(n): time.sleep(99)
        """,
    )
    hogs = [
        psutil.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True) for _ in range(6)
    ]
    try:
        for hog in hogs:
            hog.cpu_affinity([core])
        with Runner("nim", plugins, time_limit=0.3) as runner:
            with runner.process("bot.py:works") as process:
                assert process.move((5, 0), 0) == "1"
            for name in ("loops", "sleeps"):
                with (
                    runner.process(f"bot.py:{name}") as process,
                    pytest.raises(Fault, match="time"),
                ):
                    process.move((5, 0), 0)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
