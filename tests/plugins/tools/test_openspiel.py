import random

import pytest

import turnkit
from turnkit import CHANCE
from turnkit.testing import check

pytestmark = pytest.mark.openspiel


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("tictactoe", "tic_tac_toe"),
        ("connect4", "connect_four"),
        ("pig:goal=30", "pig(winscore=30)"),
    ],
)
def test_our_games_equal_openspiels_move_by_move(plugins, ours, theirs):
    import pyspiel

    game, peer, rng = plugins.game(ours), pyspiel.load_game(theirs), random.Random(0)

    def action(state, move):
        name = game.format_move(state, move)
        return ["roll", "hold"].index(name) if name.isalpha() else int(name) - 1

    for _ in range(300):
        state, other = game.start(), peer.new_initial_state()
        while game.outcome(state) is None:
            assert game.turn(state) == other.current_player()
            if game.turn(state) == CHANCE:
                odds = {action(state, move): p for move, p in game.chances(state)}
                assert odds == pytest.approx(dict(other.chance_outcomes()))
            else:
                assert (
                    sorted(action(state, move) for move in game.moves(state))
                    == other.legal_actions()
                )
            move = turnkit.random_move(game, state, rng)
            other.apply_action(action(state, move))
            state = game.apply(state, move)
        if not other.is_terminal():  # In OpenSpiel's Pig the winner must still hold.
            assert other.legal_actions() == [1]
            other.apply_action(1)
        assert list(game.outcome(state)) == other.returns()


@pytest.mark.parametrize(
    "name", ["tic_tac_toe", "othello", "pig:winscore=10,players=3", "breakthrough:rows=5", "chess"]
)
def test_wrapped_games_keep_the_contract(plugins, name):
    check(f"spiel.{name}", plugins=plugins)


def test_playing_saving_solving_and_a_tournament(engine):
    played = engine(
        "play spiel.pig --winscore 10 --p1 mcts:simulations=20 --p2 random --save m.json --json"
    ).json
    assert played["options"]["winscore"] == 10
    assert engine("replay m.json --json").json == played
    assert (
        "plays d3"
        in engine("play spiel.othello --p1 human --p2 mcts:simulations=5", typed="d3\n").out
    )
    assert engine("solve spiel.tic_tac_toe --json").json["result"] == "draw"
    found = engine("tournament spiel.tic_tac_toe random minimax:depth=2 --json").json
    assert [match["ending"] for match in found["matches"]] == ["finished"] * 2


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("kuhn_poker", "hidden information"),
        ("matrix_rps", "simultaneously"),
        ("othelo", "spiel.othello"),
        ("go --board-size 99", "OpenSpiel says"),
    ],
)
def test_refusals(engine, name, message):
    run = engine(f"solve spiel.{name}")
    assert run.status == 2
    assert message in run.err
