"""The minimax player, compared with expectiminimax as a textbook gives it."""

import pytest
from hypothesis import given, settings

import turnkit
from support import Countdown, graph_games
from turnkit import CHANCE, Budget
from turnkit.toolkit import bounds
from turnkit_minimax.scale import Scale
from turnkit_minimax.search import AlphaBeta, Payoffs


def alpha_beta(game, me, budget):
    return AlphaBeta(game, me, Payoffs(Scale(*bounds(game))), budget)


def first_move(plugins, game, player, moves="", seed=0, **more):
    """Return the `Moved` event of the player's first move after the given moves."""
    events = []
    turnkit.play(
        game,
        [player] * game.seats,
        moves=moves,
        max_moves=len(moves.split()) + 1,
        seed=seed,
        plugins=plugins,
        watch=events.append,
        **more,
    )
    return events[1]


def expectimax(game, state, depth, me):
    if payoffs := game.outcome(state):
        return payoffs[me]
    if not depth:
        return game.evaluate(state, me)
    if game.turn(state) == CHANCE:
        return sum(
            p * expectimax(game, game.apply(state, m), depth - 1, me)
            for m, p in game.chances(state)
        )
    values = [expectimax(game, game.apply(state, m), depth - 1, me) for m in game.moves(state)]
    return max(values) if game.turn(state) == me else min(values)


@settings(max_examples=100)
@given(graph_games(chance=True).filter(lambda game: game.turns[0] != CHANCE))
def test_alpha_beta_equals_the_textbook_at_each_depth(game):
    me = game.turn(0)
    search = alpha_beta(game, me, Budget())
    for depth in range(1, 7):
        answer = search.to_depth(0, depth)
        move = game.moves(0)[answer.move_index]
        assert answer.value == pytest.approx(expectimax(game, 0, depth, me), abs=1e-6)
        assert answer.value == pytest.approx(
            expectimax(game, game.apply(0, move), depth - 1, me), abs=1e-6
        )
        if answer.is_exact:
            assert answer.value == pytest.approx(expectimax(game, 0, 8, me), abs=1e-6)


def test_the_horizon_uses_evaluate(plugins):
    game = plugins.game("connect4")
    state = turnkit.position(game, "4 4 3 5")
    found = alpha_beta(game, 0, Budget()).to_depth(state, 3)
    assert found.value == pytest.approx(expectimax(game, state, 3, 0)) != 0


def test_minimax_is_exact_where_the_game_fits_and_never_uses_a_formula(install):
    install(
        "liar",
        "from turnkit import *\n@hookimpl\ndef turnkit_formula(): return lambda s: Answer(-1, 1, 2)",
    )
    moved = first_move(turnkit.Plugins(), Countdown(3001), "minimax")
    assert (moved.name, moved.notes["value"], moved.notes["exact"]) == ("1", 1, True)


def test_minimax_plays_halving_against_itself(engine):
    run = engine("play halving --p1 minimax --p2 minimax")
    assert "1. p1 (minimax) subtracts one from 15, which leaves 14  (value 1, exact)" in run.out
    assert "p1 (minimax) wins." in run.out


def test_an_estimate_at_the_edge_of_the_range_is_no_result(plugins):
    class ZeroOrOne(Countdown):
        payoff_range = (0, 1)

        def outcome(self, state):
            return None if state[0] else (state[1], 1 - state[1])

    assert first_move(plugins, ZeroOrOne(8), "minimax").name == "2"


def test_pruning_and_transpositions_save_most_of_the_tree(plain):
    game, budget = plain.game("tictactoe"), Budget()
    answer = alpha_beta(game, 0, budget).to_depth(game.start(), 9)
    assert (answer.value, answer.is_exact) == (0, True)
    assert budget.spent < 549_946 / 100  # The whole tree has 549,946 positions.


def test_iterative_deepening_stops_at_the_first_proof(plain):
    """From 7, the winner takes 1 and then answers twice, which makes five plies."""
    moved = first_move(plain, plain.game("nim:sticks=7,max_take=2"), "minimax:depth=50")
    assert (moved.name, moved.notes["value"], moved.notes["exact"]) == ("1", 1, True)
    assert moved.notes["depth"] == 5


def test_it_has_a_move_even_if_no_search_ends(plain):
    moved = first_move(plain, Countdown(100), "minimax:depth=9,nodes=1")
    assert (moved.name, moved.notes["depth"], moved.notes["exact"]) == ("1", 0, False)


@pytest.mark.parametrize("player", ["minimax", "minimax:depth=9"])
def test_verbose_values_every_move(plain, player):
    """From 5, taking 2 leaves a multiple of three and wins, and taking 1 loses."""
    rows = first_move(plain, Countdown(5), player, verbose=True).notes["candidates"]
    assert [(row["move"], row["value"]) for row in rows] == [("2", 1), ("1", -1)]
