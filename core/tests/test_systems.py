"""What differs by system. These run on Linux and on Windows; Linux also stands in for macOS."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

import turnkit
from support import ENGINE, IS_WINDOWS, spawn, wait_for, write
from turnkit import (
    Fault,
    Runner,
)
from turnkit.toolkit import write_whole

pytestmark = pytest.mark.usefixtures("samples")

WINDOWS = pytest.mark.skipif(not IS_WINDOWS, reason="needs Windows")
BOTS = """
import os, subprocess, sys, time
kept = []
def grows(n):
    while True:
        kept.append(b'x' * 10**7)
        time.sleep(0.01)
def gulps(n): return len(b'x' * 300_000_000) and 1
def fits(n): return len(b'x' * 20_000_000) and 1
def is_a_copy(n): return 1 + (sys.modules['__main__'].sys.argv[-1] == 'socket')
def spawns(n):
    child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])
    open('draft', 'w').write(f'{os.getpid()} {child.pid}')
    os.rename('draft', 'pids')
    return 1
def never_yields(n):
    spawns(n)
    return 9**9**9
"""


@pytest.fixture
def without_proc(samples, monkeypatch, tmp_path):
    """Processes that start from here on take macOS's path, unless this is Windows."""
    hiding = "import os\nreal = os.path.exists\nos.path.exists = lambda p: p != '/proc/self/maps' and real(p)"
    write("site/sitecustomize.py", hiding)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    write("bots.py", BOTS)


def are_gone():
    pids = map(int, Path("pids").read_text().split())
    living = [psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)]
    return all(process.status() == "zombie" for process in living)


def test_a_bot_is_held_to_its_memory_limit_without_fork(without_proc):
    script = """
        import turnkit
        with turnkit.Runner("nim", turnkit.Plugins(), time_limit=60, megabytes=100) as runner:
            for name in ("grows", "gulps", "fits", "is_a_copy"):
                try:
                    with runner.process(f"bots.py:{name}") as process:
                        print(process.move((5, 0), 0))
                except turnkit.Fault as fault:
                    print(fault.kind, fault)
    """
    done = subprocess.run([sys.executable, write("s.py", script)], capture_output=True, text=True)
    too_much = "memory it needed more than 100 MB of memory"
    assert done.stdout.splitlines() == [too_much, too_much, "1", "1"], done.stderr


def test_what_a_bot_started_ends_with_its_match(without_proc):
    assert spawn("play nim --sticks 1 --p1 bots.py:spawns --p2 random").status == 0
    assert wait_for(are_gone, 10)


@pytest.mark.skipif(sys.platform == "darwin", reason="nothing there can end such a bot")
def test_a_bot_that_never_yields_ends_when_its_referee_is_killed():
    write("bots.py", BOTS)
    line = "play nim --p1 bots.py:never_yields --p2 random"
    with subprocess.Popen([*ENGINE, *line.split()], stdout=subprocess.DEVNULL) as referee:
        wait_for(Path("pids").exists)
        referee.kill()
    assert wait_for(are_gone, 10)


@WINDOWS
def test_the_same_behind_a_virtual_environments_launcher(plugins, monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    write("env/Lib/site-packages/outer.pth", "\n".join(sys.path))
    monkeypatch.setattr(sys, "executable", os.path.abspath("env/Scripts/python.exe"))
    write("bots.py", BOTS)
    with Runner("nim", plugins, time_limit=5) as runner:
        with (
            pytest.raises(Fault, match="time limit"),
            runner.process("bots.py:never_yields") as bot,
        ):
            bot.move((5, 0), 0)
        assert wait_for(are_gone, 10)


def test_a_module_is_found_only_as_it_is_spelled(plugins):
    write("Queue.py", "raise RuntimeError('not this one')")
    write("Json/__init__.py", "raise RuntimeError('nor this')")
    write("bot.py", "import json, queue\ndef f(n): return queue.Queue().qsize() + json.loads('2')")
    record = turnkit.play("nim:sticks=2", [plugins.player("bot.py:f"), "random"], plugins=plugins)
    assert record.moves == ("2",)
    assert list(turnkit.entrants(["bot.py:f"])[0].files()) == ["bot.py"]


def test_saving_waits_while_another_program_reads_the_file(engine):
    for save in (
        lambda: write_whole("m.json", '{"format": 1}'),
        lambda: engine("play nim --p1 random --p2 random --save m.json --overwrite"),
    ):
        scanner = open(write("m.json", "old"), "rb")  # noqa: SIM115
        threading.Timer(0.3 if IS_WINDOWS else 0, scanner.close).start()
        save()
        assert json.loads(Path("m.json").read_text())["format"] == 1


@WINDOWS
def test_single_quotes_from_cmd_are_no_part_of_a_word():
    assert spawn("solve 'nim:sticks=4' --json").json["result"] == "loss"


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS ends them only with the worker")
def test_in_a_worker_a_process_group_ends_with_its_block(plugins):
    write("bots.py", BOTS)
    write(
        "starter.py",
        """
        import os, sys, time
        from turnkit.toolkit import process_group
        def f(n):
            with process_group([sys.executable, '-c', 'import bots, time; bots.spawns(0); time.sleep(99)']):
                while not os.path.exists('pids'): time.sleep(0.01)
            return 1
        """,
    )
    with Runner("nim", plugins, time_limit=60) as runner, runner.process("starter.py:f") as bot:
        assert bot.move((5, 0), 0) == "1"
        assert wait_for(are_gone, 10)
