"""A bot writer's own evaluation, in minimax and mcts."""

import pytest

import turnkit
from support import write

MINE = """
import json
from weights import SCALE
def f(game, state, seat): return SCALE * game.evaluate(state, seat)
def plain(game, state, seat): return len(json.dumps(state))
def backwards(game, state, seat): return -1e12 * game.evaluate(state, seat) + 1e12
def forgot(game, state, seat): pass
def short(state): return 0
"""


@pytest.fixture(autouse=True)
def mine(in_empty_folder):
    write("mine.py", MINE)
    write("weights.py", "SCALE = 1024")


def first_move(plugins, player, moves=""):
    events = []
    count = len(moves.split())
    turnkit.play(
        "connect4",
        [player] * 2,
        moves=moves,
        max_moves=count + 1,
        seed=1,
        plugins=plugins,
        watch=events.append,
    )
    return events[1]


@pytest.mark.parametrize(
    "spec",
    [
        "minimax:depth=1",
        "mcts:simulations=300",
        pytest.param("minimax:depth=7", marks=pytest.mark.slow),
        pytest.param("mcts:simulations=5000", marks=pytest.mark.slow),
    ],
)
def test_a_sure_result_outranks_it(plugins, spec):
    player = plugins.player(spec, evaluate="mine.py:backwards")
    assert first_move(plugins, player, "1 2 1 2 1 3").name == "1"


@pytest.mark.parametrize("spec", ["minimax:depth=6", "mcts:simulations=4000"])
@pytest.mark.slow
def test_the_scale_changes_nothing_and_it_compiles(spec):
    warnings = []
    plugins = turnkit.Plugins(warn=warnings.append)

    def own(game, state, seat):
        return game.evaluate(state, seat)

    for moves in ("4", "4 4 3", "1 7 2 5"):
        one, other = (
            first_move(plugins, plugins.player(spec, evaluate=f), moves) for f in (own, "mine.py:f")
        )
        assert one.name == other.name
    assert warnings == []


@pytest.mark.slow
def test_one_that_does_not_compile_says_so(engine):
    player = "minimax:nodes=31000,evaluate=mine.py:plain"
    for line in (
        f"play connect4 --max-moves 1 --p1 {player} --p2 random",
        f"versus connect4 {player} random --games 2 --max-moves 4",
    ):
        assert "with this evaluation runs in plain Python" in engine(line).err


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("mine.py:forgot", "must return a number"),
        ("mine.py:short", "(game, state, seat)"),
        ("mine.py", "mine.py:NAME"),
        ("f", "file.py:function"),
    ],
)
def test_mistakes(engine, name, words):
    run = engine(f"play connect4 --p2 random --p1 minimax:depth=2,evaluate={name}")
    assert words in run.out + run.err


@pytest.mark.many_processes
def test_it_is_part_of_the_bot_and_no_record_runs_it(engine, plain):
    player = "minimax:depth=1,evaluate=mine.py:f"
    line = f"tournament connect4 random {player} --db t.db"
    engine(line)
    assert "from the database" in engine(line).out
    write("weights.py", "SCALE = 2")
    assert "from the database" not in engine(line).out
    engine(f"play connect4 --p1 {player} --p2 random --max-moves 2 --save m.json")
    assert "never runs a file" in engine("resume m.json").err
