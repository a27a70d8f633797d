"""`engine play` and its records, with the bundled games and at a real terminal."""

import io
import os
import signal
import subprocess
import time
import zipfile

import pytest

from support import ENGINE, spawn, write


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
class TestAtATerminal:
    def converse(self, line, steps, **environment):
        import select

        ours, theirs = os.openpty()
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        settings = os.environ | {"TERM": "xterm"} | environment
        process = subprocess.Popen([*ENGINE, *line.split()], **streams, env=settings)
        os.close(theirs)
        screen, read = b"", 0
        for prompt, answer in steps:
            while prompt.encode() not in screen[read:]:
                assert select.select([ours], [], [], 60)[0], screen
                screen += os.read(ours, 4096)
            read = len(screen)
            if isinstance(answer, str):
                os.write(ours, answer.encode())
            else:
                time.sleep(0.5)  # readline misses a signal that comes just as it shows the prompt
                process.send_signal(answer)
        status = process.wait(60)
        os.close(ours)
        return status, screen.decode()

    def test_what_is_missing_is_asked_for(self):
        steps = [
            ("Which game?", "nimm\n"),
            ("Did you mean nim?", "nim\n"),
            ("sticks (", "3\n"),
            ("max-take (", "\n"),
            ("misere (", "\n"),
            ("Who plays first?", "human\n"),
            ("Who plays second?", "optimal\n"),
            ("p1>", "3\n"),
            ("You win!", ""),
        ]
        status, screen = self.converse("play", steps)
        assert status == 0
        assert "\x1b[" in screen

    def test_ctrl_c_and_no_color(self):
        steps = [("p1>", signal.SIGINT), ("interrupted", "")]
        status, screen = self.converse("play nim --p1 human --p2 random", steps, NO_COLOR="1")
        assert status == 130
        assert "\x1b" not in screen

    @pytest.mark.slow
    def test_long_work_shows_progress(self):
        steps = [("positions searched", signal.SIGINT)]
        assert self.converse("solve connect4", steps, TURNKIT_DISABLE="fast")[0] == 130


@pytest.mark.slow
def test_an_ascii_terminal():
    write("bot.py", "def f(n): raise ValueError('é→')")
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "\\xe9" in spawn("play nim --p1 bot.py:f --p2 random", env=environment).out
    assert "`- " in spawn("tree nim --sticks 3", env=environment).out


def test_a_huge_heap_is_a_number(engine):
    run = engine("play nim --sticks 10^18 --p1 random --p2 random --max-moves 0")
    assert "    1,000,000,000,000,000,000 sticks\n" in run.out


def test_options_of_every_kind_come_back(engine):
    played = engine("play sort4 -inf 2.0 10000000000000000001 -1 --p1 optimal --save m.json --json")
    assert played.json["options"] == {"numbers": ["-inf", 2.0, 10000000000000000001, -1]}
    assert "[-inf]  [-1]  [2.0]  [10000000000000000001]" in engine("replay m.json").out


@pytest.mark.parametrize("command", ["solve nim --positions", "versus nim random random --book"])
def test_both_commands_name_a_workbook_and_a_spoiled_row(engine, command):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as workbook:
        workbook.writestr("xl/workbook.xml", "")
    assert "workbook" in engine(command, write("f.xlsx", data.getvalue())).err
    run = engine(command, write("f.csv", "1,2\n#REF!,2,1"))
    assert run.status == 2 and "line 2" in run.err and "#REF!,2,1" in run.err
