"""A bot writer's own evaluation, in minimax and mcts."""

import pytest

import turnkit
from support import write

MINE = """
import re
from weights import SCALE
def f(game, state, seat): return SCALE * game.evaluate(state, seat)
def plain(game, state, seat): return len(re.findall("1", str(state)))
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


@pytest.mark.parametrize("scale", [1e-9, 1e30])
def test_it_is_obeyed_on_any_scale(plugins, scale):
    edge = turnkit.position(plugins.game("connect4"), "7")
    player = plugins.player(
        "minimax:depth=1", evaluate=lambda game, state, seat: scale * (state == edge)
    )
    assert first_move(plugins, player).name == "7"


@pytest.mark.parametrize(
    "spec", ["minimax:depth=1", "minimax:depth=7", "mcts:simulations=300", "mcts:simulations=5000"]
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


def test_it_is_the_search_that_the_games_own_gets(plugins):
    def own(game, state, seat):
        return game.evaluate(state, seat)

    players = [plugins.player("minimax:depth=6", evaluate=f) for f in (own, None)]
    assert len({str(first_move(plugins, player, "4 3").notes) for player in players}) == 1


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
def test_it_is_part_of_the_bot_and_no_record_runs_it(engine):
    player = "minimax:depth=1,evaluate=mine.py:f"
    line = f"tournament connect4 random {player} --db t.db"
    engine(line)
    assert "from the database" in engine(line).out
    write("weights.py", "SCALE = 2")
    assert "from the database" not in engine(line).out
    engine(f"play connect4 --p1 {player} --p2 random --max-moves 2 --save m.json")
    assert "never runs a file" in engine("resume m.json").err


def test_values_are_in_the_evaluations_own_units_and_it_takes_options(engine):
    write("e.py", "def f(game, state, seat, size=350, *, sign=1): return sign * size")
    line = "play connect4 --p2 random --max-moves 1 --verbose --p1 minimax:evaluate=e.py:f"
    for options, value in [("", "350"), (":size=7,sign=-1", "-7"), (",size=1234", "1234")]:
        shown = engine(f"{line}{options},depth=2").out
        assert f"(value {value}, " in shown and "0.99" not in shown
    assert "Did you mean size" in engine(f"{line},sise=1").err


@pytest.mark.parametrize("depth", [3, pytest.param(7, marks=pytest.mark.slow)])
def test_the_value_is_that_of_a_naive_search(depth):
    warnings = []
    plugins = turnkit.Plugins(warn=warnings.append)
    write("e.py", "def f(game, state, seat, weight=1): return weight * game.evaluate(state, seat)")
    own = first_move(plugins, f"minimax:depth={depth}", "4 3").notes["value"]
    player = plugins.player(f"minimax:depth={depth},evaluate=e.py:f,weight=50000")
    assert first_move(plugins, player, "4 3").notes["value"] == pytest.approx(50000 * own)
    assert warnings == []


def test_chance_averages_the_evaluation_itself(plugins):
    game = plugins.game("pig")

    def points(game, state, seat):
        return 10 * state[2] - 25

    def expectimax(state, depth):
        if depth == 0:
            return points(game, state, 0)
        if game.turn(state) == turnkit.CHANCE:
            return sum(
                p * expectimax(game.apply(state, m), depth - 1) for m, p in game.chances(state)
            )
        values = [expectimax(game.apply(state, move), depth - 1) for move in game.moves(state)]
        return max(values) if game.turn(state) == 0 else min(values)

    player, events = plugins.player("minimax:depth=4", evaluate=points), []
    turnkit.play(game, [player, "random"], max_moves=1, plugins=plugins, watch=events.append)
    assert events[1].notes["value"] == pytest.approx(expectimax(game.start(), 4))
