"""A bot writer's evaluation keeps its own units, in what minimax shows and in what it averages."""

import pytest

import turnkit
from support import write


def first_move(plugins, player, moves=""):
    """Return the `Moved` event of the player's first move in Connect Four after the given moves."""
    events = []
    turnkit.play(
        "connect4",
        [player] * 2,
        moves=moves,
        max_moves=len(moves.split()) + 1,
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


@pytest.mark.slow
def test_it_is_the_search_that_the_games_own_gets(plugins):
    def own(game, state, seat):
        return game.evaluate(state, seat)

    players = [plugins.player("minimax:depth=6", evaluate=f) for f in (own, None)]
    assert len({str(first_move(plugins, player, "4 3").notes) for player in players}) == 1


def test_values_are_in_the_evaluations_own_units_and_it_takes_options(engine, plain):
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
