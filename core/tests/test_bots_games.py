"""A bot from a file always runs in a worker, which must have the referee's very game."""

import os
import threading
from pathlib import Path

import pytest

import turnkit
from support import COUNTDOWN, Countdown, write
from turnkit import (
    Unsupported,
)

pytestmark = pytest.mark.usefixtures("samples")


def test_a_bot_from_a_file_runs_in_a_process_of_its_own(plugins):
    class Local(Countdown):
        """No other process can import this class."""

    write(
        "in/bot.py",
        "import os\ndef f(state):\n    open('pid', 'w').write(str(os.getpid()))\n    return 1",
    )
    assert turnkit.play(Local(1), ["in/bot.py:f", "random"], plugins=plugins).winner == 0
    assert int(Path("in/pid").read_text()) != os.getpid()


def test_a_game_that_cannot_be_copied_is_refused_and_the_advice_works(plugins):
    class Locked(Countdown):
        lock = threading.Lock()

    write("bot.py", "open('loaded', 'w').close()\ndef f(state): return 1")
    with pytest.raises(Unsupported, match=r"needs a copy of the game.*Plugins.player"):
        turnkit.play(Locked(1), ["bot.py:f", "random"], plugins=plugins)
    assert not Path("loaded").exists()
    players = [plugins.player("bot.py:f"), "random"]
    assert turnkit.play(Locked(1), players, plugins=plugins).winner == 0


@pytest.mark.parametrize(
    ("method", "flaw"),
    [
        ("def moves(self, state): return [object(), object()]", "address"),
        ("def format_move(self, state, move): return 'take'", "the same name"),
        ("def format_move(self, state, move): return os.urandom(8).hex()", "differently"),
    ],
)
def test_moves_whose_names_mean_nothing_to_a_worker_are_refused(engine, method, flaw):
    write("g.py", f"import os\n{COUNTDOWN}    {method}")
    write("bot.py", "open('loaded', 'w').close()\ndef f(state): return 1")
    run = engine("play g.py:Countdown --p1 bot.py:f --p2 random")
    assert run.status == 2 and flaw in run.err and "format_move" in run.err
    assert not Path("loaded").exists()


def test_a_state_that_cant_be_pickled_still_plays(engine):
    source = COUNTDOWN.replace("(self.size, 0)", "(self.size, 0, MARK)").replace(
        "1 - state[1])", "1 - state[1], state[2])"
    )
    write("g.py", f"MARK = lambda: 0\n{source}def f(state): return 1 if state[2] is MARK else 0")
    assert engine("play g.py:Countdown --p1 g.py:f --p2 g.py:f --json").json["ending"] == "finished"


@pytest.mark.parametrize(
    "drawing",
    [
        "def __attrs_post_init__(self): DRAWN.append(random.randrange(10**9))\n    def start(self): return (10, 0, DRAWN[-1])",
        "def start(self): return (10, 0, random.SystemRandom().randrange(10**9))",
    ],
)
def test_a_random_start_is_the_same_for_every_process(engine, drawing):
    rules = f"{drawing}\n    def apply(self, s, m): return (0, 1, s[2])"
    write(
        "g.py",
        f"import random\nDRAWN = []\n{COUNTDOWN}    {rules}\ndef f(s):\n    print('sees', s)\n    return 1",
    )
    lines = engine("play g.py:Countdown --p1 g.py:f --p2 random").out.splitlines()
    assert lines[3] == f"sees {lines[2].strip()}"


def test_the_move_that_a_bot_chose_is_played_whatever_the_parser(engine):
    write(
        "g.py",
        f"{COUNTDOWN}    def parse_move(self, s, text): return 3 - int(text)\ndef f(s): return 1",
    )
    assert set(engine("play g.py:Countdown --p1 g.py:f --p2 g.py:f --json").json["moves"]) == {"1"}


def test_rules_may_read_a_file_on_first_use(engine):
    write("takes.txt", "1")
    write(
        "g.py",
        f"import functools\n{COUNTDOWN}    @functools.cache\n    def moves(self, s): return takes()\n@functools.cache\ndef takes(): return [int(open('takes.txt').read())]",
    )
    write("in/bot.py", "def f(state): return 1")
    assert engine("play g.py:Countdown --p1 in/bot.py:f --p2 random").status == 0
