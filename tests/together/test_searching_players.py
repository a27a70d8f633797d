import collections

import pytest
from hypothesis import given, settings

import turnkit
from support import END, Countdown, GraphGame, graph_games
from turnkit import CHANCE, Budget
from turnkit_minimax.search import AlphaBeta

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


def test_random_is_uniform(plugins):
    game = plugins.game("nim")
    counts = collections.Counter(
        first_move(plugins, game, "random", seed=s).name for s in range(900)
    )
    assert all(250 < counts[name] < 350 for name in "123")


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


def test_minimax_is_exact_where_the_game_fits_and_never_uses_a_formula(install):
    install(
        "liar",
        "from turnkit import *\n@hookimpl\ndef turnkit_formula(): return lambda s: Answer(-1, 1, 2)",
    )
    moved = first_move(turnkit.Plugins(), Countdown(3001), "minimax")
    assert (moved.name, moved.notes["value"], moved.notes["exact"]) == ("1", 1, True)


def test_minimax_plays_halving_against_itself(engine):
    run = engine("play halving --p1 minimax --p2 minimax")
    assert "1. p1 (minimax) plays -  (value 1, exact)" in run.out
    assert "p1 (minimax) wins." in run.out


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


@settings(max_examples=200)
@given(graph_games(chance=True).filter(lambda game: game.turns[0] != CHANCE))
def test_alpha_beta_equals_the_textbook_at_each_depth(game):
    me = game.turn(0)
    search = AlphaBeta(game, me)
    for depth in range(1, 7):
        answer = search.best(0, depth, Budget())
        assert answer.value == pytest.approx(expectimax(game, 0, depth, me), abs=1e-6)
        assert answer.value == pytest.approx(
            expectimax(game, game.apply(0, answer.move), depth - 1, me), abs=1e-6
        )
        if answer.exact:
            assert answer.value == pytest.approx(expectimax(game, 0, 8, me), abs=1e-6)


def test_the_horizon_uses_evaluate(plugins):
    game = plugins.game("connect4")
    state = turnkit.position(game, "4 4 3 5")
    found = AlphaBeta(game, 0).best(state, 3, Budget())
    assert found.value == pytest.approx(expectimax(game, state, 3, 0)) != 0


def test_optimal_stops_rather_than_guess(engine, plain):
    run = engine("play connect4 --p1 optimal:positions=500 --p2 random --json")
    assert (run.status, run.json["moves"], run.json["payoffs"]) == (3, [], None)
    assert "too large to solve exactly" in run.err


def test_optimal_keeps_what_it_learned(plain):
    game = plain.game("nim", sticks=5001)
    solver, first, later = turnkit.solver(game, plain, search=True), Budget(), Budget()
    solver.best(game.start(), first)
    assert solver.best((4999, 0), later).move == 3
    assert later.spent < first.spent / 100


@pytest.mark.parametrize(
    ("puzzle", "length"), [("hanoi", 33), ("sort4", 5), ("hanoi --discs 3 --moves A-D", 6)]
)
def test_optimal_solves_puzzles(engine, puzzle, length):
    record = engine(f"play {puzzle} --p1 optimal --json").json
    assert (record["winner"], len(record["moves"])) == ("p1", length)


def test_an_estimate_at_the_edge_of_the_range_is_no_result(plugins):
    class ZeroOrOne(Countdown):
        payoff_range = (0, 1)

        def outcome(self, state):
            return None if state[0] else (state[1], 1 - state[1])

    assert first_move(plugins, ZeroOrOne(8), "minimax").name == "2"


def test_mcts_takes_a_win_that_it_cannot_prove_to_be_the_greatest(plugins):
    targets = ((0, 6, 0), *[(8, 8, 8)] * 8)
    game = GraphGame((0,) * 6 + (END,) * 3, (2,) * 9, targets, (0.0,) * 6 + (1.0, 0.0, 0.0))
    assert first_move(plugins, game, "mcts:simulations=50").name == "1"
