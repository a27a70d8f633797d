"""What optimal, minimax and mcts must all do."""

import pytest

import turnkit
from support import END, GraphGame

SEARCHERS = ["optimal", "minimax", "minimax:depth=9", "mcts"]


def first_move(plugins, game, player, moves="", seed=0):
    events = []
    length = len(moves.split())
    turnkit.play(
        game,
        [player] * game.seats,
        moves=moves,
        max_moves=length + 1,
        seed=seed,
        plugins=plugins,
        watch=events.append,
    )
    return events[1]


@pytest.mark.parametrize("player", SEARCHERS)
@pytest.mark.parametrize(("moves", "expected"), [("1 2 3 5 7", "8"), ("1 2 5", "9")])
def test_wins_come_quickly_and_losses_slowly(plugins, player, moves, expected):
    assert first_move(plugins, plugins.game("tictactoe"), player, moves).name == expected


@pytest.mark.parametrize("player", SEARCHERS)
def test_the_value_is_the_movers(plugins, player):
    for sticks, moves in [(15, ""), (16, "1")]:
        moved = first_move(plugins, plugins.game("nim", sticks=sticks), player, moves)
        assert (moved.name, moved.notes["value"]) == ("3", 1)


@pytest.mark.parametrize("player", SEARCHERS)
def test_an_extra_turn_keeps_the_sign(plugins, player):
    targets = ((1, 2, 0), (6, 7, 0), (6, 7, 0), *[(8, 8, 8)] * 6)
    game = GraphGame(
        (0, 1, 0, 0, 0, 0, END, END, END), (2,) * 9, targets, (0.0,) * 6 + (1.0, -1.0, 0.0)
    )
    moved = first_move(plugins, game, player)
    assert (moved.name, moved.notes["value"]) == ("1", 1)


@pytest.mark.parametrize("player", ["minimax:nodes=300", "mcts:simulations=30"])
@pytest.mark.parametrize(
    "name", ["pig:goal=15,seats=3", "multinim", "connect4", "hanoi:discs=2", "sort4", "halving"]
)
def test_they_play_every_game_repeatably(plugins, player, name):
    game = plugins.game(name)
    first, second = (
        turnkit.play(game, [player] * game.seats, seed=1, max_moves=80, plugins=plugins)
        for _ in "12"
    )
    assert first == second
    assert first.ending in ("finished", "limit")


@pytest.mark.parametrize("player", ["minimax", "mcts", "mcts:seconds=0.05", "minimax:seconds=0.05"])
def test_a_move_in_an_endless_game_returns(plain, player):
    moved = first_move(plain, plain.game("nim", sticks=10**18), player)
    assert moved.notes["exact"] is False
