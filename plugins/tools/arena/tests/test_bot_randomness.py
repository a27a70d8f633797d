"""A bot's own generator gives it different numbers in each match."""

import random

import pytest

import turnkit
from support import mostly_slow, write

pytestmark = pytest.mark.many_processes

ROLL = "def f(sticks): return 1 + int(rng.random() * 1000)\n"
UNSEEDED = {
    "random": "import random\nrng = random.Random()\n",
    "clock": "import random, time\nrng = random.Random(time.time_ns())\n",
    "drawn": "import random\nrng = random.Random(random.random())\n",
    "numpy": "import numpy\nrng = numpy.random.default_rng()\n",
    "legacy": "import numpy\nrng = numpy.random.RandomState()\n",
    "helper": "import helper\nrng = helper.Dice()\n",
}


def first_moves(plugins, bot, seeds):
    game = plugins.game("nim:sticks=2000,max-take=1000")
    moves = []
    with turnkit.Runner(game, plugins) as runner:
        for seed in seeds:
            with runner.process(bot) as process:
                moves.append(process.move(game.start(), 0, seed))
    return moves


@pytest.mark.parametrize("kind", mostly_slow(UNSEEDED, quick=["random"]))
def test_an_unseeded_generator_follows_the_matchs_seed(plugins, kind):
    write(
        "helper.py",
        "import random\nclass Dice:\n    def __init__(self): self.random = random.Random().random",
    )
    write("b.py", UNSEEDED[kind] + ROLL)
    moves = first_moves(plugins, "b.py:f", [1, 2, 3, 1])
    assert len(set(moves)) == 3
    assert moves[0] == moves[3]


def test_a_fixed_seed_is_kept(plugins):
    write("b.py", "import random\nrng = random.Random(42)\n" + ROLL)
    # random.Random(42).random() is 0.639...
    assert first_moves(plugins, "b.py:f", [1, 2]) == ["640", "640"]


@pytest.mark.slow
def test_what_is_drawn_while_loading_is_drawn_again(plugins):
    write("b.py", "import random\nr = random.Random()\nn = r.randint(1, 1000)\nf = lambda s: n")
    assert len(set(first_moves(plugins, "b.py:f", range(4)))) > 1


@pytest.mark.slow
def test_an_objects_generator_follows_the_seed_too(plugins):
    rng = random.Random()
    moves = first_moves(plugins, lambda sticks: rng.randint(1, 1000), [1, 2, 3])
    assert len(set(moves)) == 3
