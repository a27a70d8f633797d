"""A bot's use of `random` and `numpy.random` follows the match's seed."""

import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import turnkit
from support import (
    spawn,
    write,
)
from turnkit import (
    Runner,
)

pytestmark = pytest.mark.usefixtures("samples")

BOTS = """
import random
LUCKY = random.getrandbits(64)
def tells(n):
    open("told", "w").write(str(LUCKY))
    return 1
"""


def told(plugins, player, seed):
    turnkit.play("nim:sticks=1", [player, "random"], seed=seed, plugins=plugins)
    return Path("told").read_text()


def told_in_runner(runner, plugins, seed):
    with runner.process("bot.py:tells") as process:
        return told(plugins, process, seed)


@pytest.mark.many_processes
def test_a_functions_draws_follow_the_seed(plugins):
    write("bot.py", "import random\ndef f(n): return random.randint(1, min(n, 3))")
    with Runner("nim:sticks=60", plugins) as runner:

        def moves(seed):
            with runner.process("bot.py:f") as bot:
                return turnkit.play(
                    "nim:sticks=60", [bot, "optimal"], seed=seed, plugins=plugins
                ).moves

        assert moves(1) == moves(1) != moves(2)


@pytest.mark.many_processes
def test_the_top_levels_draws_follow_the_seed_in_play_as_in_a_runner(plugins):
    write("bot.py", BOTS)
    with Runner("nim:sticks=1", plugins) as runner:
        first, second, again = (told_in_runner(runner, plugins, seed) for seed in (1, 2, 1))
    assert first == again != second
    assert told(plugins, "bot.py:tells", 2) == second


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps players loaded")
def test_a_top_level_that_seeds_itself_is_not_loaded_for_each_match(plugins):
    write("helper.py", "open('loads', 'a').close()")
    seeding = "import random\nrandom.seed(7)\nimport helper\nwith open('loads', 'a') as log: log.write('x')"
    write("bot.py", seeding + BOTS)
    with Runner("nim:sticks=1", plugins) as runner:
        numbers = {told_in_runner(runner, plugins, seed) for seed in range(5)}
    assert numbers == {str(random.Random(7).getrandbits(64))}
    assert Path("loads").read_text() == "xx"  # The second loading shows that the seed is fixed.


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps players loaded")
def test_a_top_level_whose_call_imports_numpy_is_loaded_once(plugins):
    calling = "def prepare():\n    import numpy\nprepare()\nwith open('loads', 'a') as log: log.write('x')\n"
    write("bot.py", calling + "def tells(n):\n    open('told', 'w').write('1')\n    return 1")
    with Runner("nim:sticks=1", plugins) as runner:
        for seed in range(3):
            told_in_runner(runner, plugins, seed)
    assert Path("loads").read_text() == "x"


def test_importing_a_helper_during_a_move_does_not_reset_the_draws():
    write("helper.py", "")
    write(
        "bot.py",
        "import random\ndef f(n):\n    import helper\n    open('told', 'w').write(str(random.random()))\n    return 1",
    )

    def number(seed):
        plugins = turnkit.Plugins()
        return told(plugins, plugins.player("bot.py:f"), seed)

    assert number(1) != number(2)


@pytest.mark.slow
def test_numpys_random_numbers_follow_the_seed():
    write("bot.py", "import numpy as np\ndef f(n): return np.random.randint(1, min(n, 3) + 1)")
    line = "play nim --sticks 60 --p1 bot.py:f --p2 bot.py:f --seed 1"
    assert spawn(line).out == spawn(line).out


@pytest.mark.slow
def test_matches_in_threads_are_the_same_as_alone(plugins):
    def dawdler(sticks):
        time.sleep(0.001)
        return random.randint(1, min(3, sticks))

    def play(seed):
        return turnkit.play("nim:sticks=60", [dawdler, "bot.py:f"], seed=seed, plugins=plugins)

    write("bot.py", "import random\ndef f(n): return random.randint(1, min(3, n))")
    before = random.getstate()
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(play, range(3))) == list(map(play, range(3)))
    assert random.getstate() == before


@pytest.mark.parametrize("draws", [False, True])
def test_bots_in_two_threads_may_wait_for_each_other_and_are_warned_if_they_draw(
    monkeypatch, draws
):
    monkeypatch.setattr("turnkit._loading.shared_random.PATIENCE", 0.01)
    barrier, warnings = threading.Barrier(2, timeout=30), []
    plugins = turnkit.Plugins(warn=warnings.append)

    def bot(sticks):
        barrier.wait()
        if draws:
            random.random()
        barrier.wait()
        return 1

    def play(seed):
        return turnkit.play("nim:sticks=1", [bot, bot], seed=seed, plugins=plugins)

    with ThreadPoolExecutor(2) as pool:
        assert [record.winner for record in pool.map(play, range(2))] == [0, 0]
    assert ["may not repeat" in warning for warning in warnings] == ([True, True] if draws else [])
