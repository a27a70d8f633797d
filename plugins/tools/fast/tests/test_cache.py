"""The cache of machine code saves time, and never changes an answer."""

import os
from pathlib import Path

import pytest

import turnkit
import turnkit_fast
from support import (
    COUNTDOWN,
    spawn,
    write,
)


def test_the_cache_follows_helpers_and_constants_but_not_the_drawing(plugins):
    def identity(most, body, render="''"):
        write("helper.py", f"MOST = {most}\ndef top(n): return {body}")
        source = COUNTDOWN.replace("min(2, state[0])", "helper.top(state[0])")
        write("g.py", f"import helper\n{source}    def render(self, state): return {render}\n")
        game = turnkit.Plugins(installed=False).game("g.py:Countdown")
        return turnkit_fast.turnkit_compile(game).rules.identity

    first = identity(2, "min(MOST, n)")
    assert first == identity(2, "min(MOST, n)", render="'drawn'")
    assert len({first, identity(3, "min(MOST, n)"), identity(2, "min(MOST + 1, n)")}) == 3


@pytest.mark.slow
def test_edits_and_bad_caches_never_change_an_answer(tmp_path):
    source = COUNTDOWN.replace("min(2, state[0])", "helper.top(state[0])")
    write("g.py", f"import helper\n{source}")

    def result(most, cache="cache"):
        # The edit shows only near the end, which the comparison on random play never reaches.
        write("helper.py", f"def top(n): return min(n, {most} if n < 4 else 2)")
        environment = os.environ | {"TURNKIT_CACHE": str(tmp_path / cache)}
        found = spawn("solve g.py:Countdown --size 90000 --value-only --json", env=environment).json
        assert found["method"] == "compiled alpha-beta"
        return found["result"]

    assert (result(2), result(3)) == ("loss", "win")
    for number, path in enumerate(Path("cache").iterdir()):
        data = path.read_bytes()
        path.write_bytes(data[:100] if number % 2 else data[:-5000] + bytes(4000) + data[-1000:])
    assert result(2) == "loss"
    assert result(3, cache="g.py/not a folder") == "win"
