"""Notebooks and scripts as people really write them."""

import json
from pathlib import Path

import pytest

import turnkit
from support import write

pytestmark = pytest.mark.usefixtures("samples")

BEST = "def best(n):\n    return n % 4 or 1"
USES_TABLE = "def best(n):\n    return table[n]"
TABLE = "{n: n % 4 or 1 for n in range(30)}"


def notebook(*cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return write("hw.ipynb", json.dumps({"cells": cells}))


def answers(plugins, path):
    best = plugins.player(f"{path}:best").function
    return [best(n) for n in (4, 5, 6, 7)]


@pytest.mark.parametrize(
    "cells",
    [
        [f"%time table = {TABLE}", USES_TABLE],
        [f"table = %time {TABLE}", USES_TABLE],
        [f"\n%%capture out\n%%time\ntable = {TABLE}", USES_TABLE],
        ["def best(n):\n    %time take = n % 4\n    return take or 1"],
        [BEST, "import asyncio\nawait asyncio.sleep(0)"],
        [f"async def make():\n    return {TABLE}", "table = await make()", USES_TABLE],
        ["def best(n):\n    display(n)\n    clear_output(wait=True)\n    return n % 4 or 1"],
        [f"!pip install \\\n  numpy\n%matplotlib inline\n!echo it's on\n{BEST}\nbest?"],
        [f"pip install numpy\n{BEST}\nif True:\n    !ls\n%timeit -n 3 best(3)"],
        ["%pwd\ndef best(n):\n    return (n\n            % 4) or 1"],
        ['%pwd\nSIGNS = """\n%\n"""\ndef best(n):\n    return n % (len(SIGNS) + 1) or 1'],
        ["%%bash\nbest=1", "%%writefile notes.txt\nbest = 1", BEST, "%%html\nbest = 2"],
        [f"%%writefile a.py\ntable = {TABLE}", "import a\ndef best(n): return a.table[n]"],
        [f"%%writefile a.py\n{BEST}", "from a import best"],
        ["%run helper.py", USES_TABLE],
        [">>> def best(n):\n...     return n % 4 or 1"],
    ],
)
def test_cells_that_jupyter_runs(cells):
    write("helper.py", f"table = {TABLE}")
    warnings = []
    assert answers(turnkit.Plugins(installed=False, warn=warnings.append), notebook(*cells)) == [
        *(1, 1, 2, 3)
    ]
    assert not warnings


def match(spec, warnings):
    plugins = turnkit.Plugins(warn=warnings.append)
    return turnkit.play("nim", [plugins.player(spec), "optimal"], plugins=plugins)


@pytest.mark.parametrize("cell", ["n = int(input())", "return 3", "files = !ls", "print('a'"])
def test_a_cell_that_fails_costs_only_itself(cell):
    notebook(cell, BEST)
    warnings = []
    assert match("hw.ipynb:best", warnings).winner == 0
    assert "code cell 1, line 1 was skipped" in warnings[0]


def test_a_notebook_plays_in_a_worker(engine):
    notebook("files = !ls", "# Zoë's answer", BEST)
    run = engine("play nim --p1 hw.ipynb:best --p2 optimal --json")
    assert (run.json["winner"], "code cell 1, line 1 was skipped" in run.err) == ("p1", True)


def test_constants_and_imports_are_taken_from_the_main_block():
    write(
        "bot.py",
        """
        def best(n):
            return operator.mod(n, MOST + 1) or 1
        if __name__ == "__main__":
            import operator
            MOST = 3
            open("ran.txt", "w")
        """,
    )
    assert match("bot.py:best", []).winner == 0
    assert not Path("ran.txt").exists()


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("if __name__ == '__main__':\n    table = {}\n    table[1] = 1", "line 4 is under if"),
        ("table = eval(input())", "line 3 was skipped: it asked for input"),
    ],
)
def test_a_name_that_was_never_defined_says_why(rest, cause):
    write("bot.py", f"{USES_TABLE}\n{rest}")
    assert cause in match("bot.py:best", []).cause.message
