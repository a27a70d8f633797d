"""However a command is ended or cut off from its reader, it leaves its files and nothing else."""

import os
import signal
import subprocess
import zipfile
from pathlib import Path

import psutil
import pytest

from support import ENGINE, POSIX, wait_for

HANGS = "import os, time\ndef f(n):\n    open(os.environ['MARK'], 'w').close()\n    time.sleep(99)"


@POSIX
@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("command", ["tournament", "grade"])
def test_a_signal_leaves_no_folder_and_no_process(tmp_path, command, name):
    with zipfile.ZipFile("class.zip", "w") as archive:
        for student in ("ada", "bob"):
            archive.writestr(f"{student}/bot.py", HANGS)
    os.mkdir("scratch")
    environment = os.environ | {"TMPDIR": str(tmp_path / "scratch"), "MARK": str(tmp_path / "mark")}
    line = f"{command} nim class.zip:f --time-limit 99"
    with subprocess.Popen(
        [*ENGINE, *line.split()],
        env=environment,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # nohup ignores it.
    ) as run:
        wait_for(Path("mark").exists)
        family = psutil.Process(run.pid).children(recursive=True)
        assert os.listdir("scratch")
        for _ in range(2):
            run.send_signal(getattr(signal, name))
        assert b"Traceback" not in run.communicate(timeout=30)[1]
    assert run.returncode == 128 + getattr(signal, name)
    assert os.listdir("scratch") == []
    assert not [p for p in psutil.wait_procs(family, 5)[1] if p.status() != "zombie"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("tournament nim random optimal --report out.html", "</html>"),
        ("tournament nim random optimal --json --csv out.csv", ","),
        ("grade nim optimal --csv out.csv", ""),
        ("play nim --p1 optimal --p2 optimal --save out.json", "}"),
        ("solve kuhn --strategy out.json", "}"),
    ],
)
def test_a_closed_output_loses_no_file(line, ending):
    reader, writer = os.pipe()
    os.close(reader)
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    run = subprocess.run([*ENGINE, *line.split()], stdout=writer, stderr=writer, env=environment)
    os.close(writer)
    text = Path(line.split()[-1]).read_text(encoding="utf-8").strip()
    assert run.returncode == 0 and text and text.endswith(ending) and "unfinished" not in text


def test_a_reader_that_leaves_is_no_error():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*ENGINE, "solve", "hanoi", "--discs", "40", "--pegs", "3"], **pipes
    ) as run:
        run.stdout.readline()
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)
