"""The commands that the docs show, and those that Turnkit prints, mean the same in every shell."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from pages import PAGES
from support import write
from turnkit.toolkit import command_line

SHELLS = {
    "sh": ("run.sh", "", []),
    "pwsh": ("run.ps1", "& ", ["-NoProfile", "-File"]),
    "cmd": ("run.bat", "@", ["/c"]),
}
"""Each one's kind of script, what comes before a program's quoted path, and its flags."""
WORDS = ["my bots/a.py:f", "bots\\a.py:f", "minimax:depth=2,nodes=9", "4 4 5", "a&b (1).py", "*.py"]


def documented():
    """The commands in the docs' blocks and sentences, but for Linux scripts, which begin with #!."""
    text = "\n".join(PAGES.values())
    for block in re.findall(r"^```sh\n(?!#!)(.*?)^```", text, re.M | re.S):
        yield from block.splitlines()
    yield from re.findall(r"^\$ (.*)", text, re.M)
    yield from (line for line in re.findall(r"`((?:engine|pip|uv) [^`\n]*)`", text))


@pytest.mark.parametrize("shell", SHELLS)
def test_a_program_gets_the_same_words(shell):
    if not (program := shutil.which(shell)):
        pytest.skip(f"needs {shell}")
    name, call, flags = SHELLS[shell]
    lines = [*dict.fromkeys(documented()), command_line(["engine", *WORDS])]
    assert len(lines) > 50 and shlex.split(lines[-1])[1:] == WORDS
    assert not [line for line in lines if "&&" in line]  # Windows PowerShell 5.1 lacks it.
    write("echo.py", "import sys\nprint(ascii(sys.argv[1:]))")
    script = write(name, "".join(f'{call}"{sys.executable}" -S echo.py {line}\n' for line in lines))
    done = subprocess.run([program, *flags, str(script)], capture_output=True, text=True)
    assert done.stdout.splitlines() == [ascii(shlex.split(line)) for line in lines], done.stderr


def test_what_a_shell_would_run_stays_text():
    assert command_line(["$(x)", "`x`", 'a"b']) == """'$(x)' '`x`' 'a"b'"""
