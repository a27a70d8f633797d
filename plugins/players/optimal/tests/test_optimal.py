"""The perfect player."""

import pytest

import turnkit
from support import Countdown
from turnkit import Budget


@pytest.mark.parametrize("size", [1, 2, 4, 5, 10, 11])
def test_it_leaves_a_multiple_of_three_and_says_how_long_the_win_takes(plain, size):
    events = []
    record = turnkit.play(Countdown(size), ["optimal"] * 2, plugins=plain, watch=events.append)
    plies = 2 * (size // 3) + 1  # After the first move, each round takes three.
    assert (record.moves[0], len(record.moves)) == (str(size % 3), plies)
    assert events[1].notes == {"value": 1, "plies": plies}


def test_in_a_hidden_game_it_mixes_as_an_equilibrium_does(plain):
    events = []
    turnkit.play("rps", ["optimal"] * 2, plugins=plain, watch=events.append, verbose=True)
    probabilities = {row["move"]: row["probability"] for row in events[1].notes["candidates"]}
    assert probabilities == pytest.approx(
        {"rock": 1 / 3, "paper": 1 / 3, "scissors": 1 / 3}, abs=1e-3
    )


def test_it_refuses_a_hidden_game_that_is_too_large(engine):
    run = engine("play leduc --p1 optimal:positions=10 --p2 random")
    assert "too large to solve" in run.err
    assert "Choose a smaller game, or mcts." in run.err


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
