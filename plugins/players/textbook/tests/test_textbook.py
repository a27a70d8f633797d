import random

import attrs
import pytest

import turnkit
from support import END, random_graph_game
from turnkit import CHANCE
from turnkit.toolkit import value_for


def first_move(plugins, game, player, moves="", **more):
    seats = plugins.game(game).seats
    with turnkit.Match(
        game, [player] * seats, moves=moves, seed=1, plugins=plugins, **more
    ) as match:
        return match.step()


@pytest.mark.parametrize("name", ["minimax", "alphabeta", "expectimax"])
def test_they_agree_with_the_solver(plain, name):
    for seed in range(150):
        game = random_graph_game(random.Random(seed), chance=name == "expectimax", cycles=False)
        if game.turn(0) not in (CHANCE, END):
            moved, solver = first_move(plain, game, f"textbook.{name}"), turnkit.solver(game, plain)
            earned = value_for(moved.seat, solver.solve(moved.state).value, game, moved.state)
            assert moved.notes["value"] == pytest.approx(solver.solve(0).value) == earned


def test_the_counts_for_tic_tac_toe(plain):
    """549,946 is the size of the game tree. 18,297 is the usual count for squares in order."""

    @attrs.frozen
    class InOrder(type(plain.game("tictactoe"))):
        def moves(self, state):
            return sorted(super().moves(state))

    assert first_move(plain, "tictactoe", "textbook.minimax").notes["positions"] == 549_946
    assert first_move(plain, InOrder(), "textbook.alphabeta").notes["positions"] == 18_297
    assert (
        first_move(plain, "tictactoe", "textbook.minimax:depth=2").notes["positions"] == 1 + 9 + 72
    )


@pytest.mark.parametrize(
    ("game", "moves"), [("nim:sticks=7", ""), ("tictactoe", "1 5 9 3"), ("tictactoe", "1 5 2")]
)
def test_uct_finds_the_solvers_move(plain, game, moves):
    moved = first_move(plain, game, "textbook.uct:simulations=3000", moves)
    assert moved.name in turnkit.solve(game, moves, plugins=plain).best_moves
    assert moved.notes["positions"] > 3000


def test_uct_and_expectimax_play_with_chance_and_three_seats(plain):
    players = ["textbook.uct:simulations=30", "textbook.expectimax:depth=3", "random"]
    assert turnkit.play("pig:goal=10,seats=3", players, plugins=plain).ending == "finished"


@pytest.mark.parametrize(
    ("line", "status", "advice"),
    [
        ("nim --sticks 5000 --p1 textbook.minimax", 3, "Give it a depth"),
        ("pig --p1 textbook.expectimax", 3, "Give it a depth"),
        ("connect4 --p1 textbook.alphabeta:depth=30", 3, "Lower its depth"),
        ("nim --sticks 1e9 --p1 textbook.uct", 3, "use the player mcts"),
        ("pig --p1 textbook.alphabeta", 2, "textbook.expectimax"),
    ],
)
def test_they_stop_with_advice(engine, monkeypatch, line, status, advice):
    monkeypatch.setattr("turnkit_textbook.players.MAX_POSITIONS", 20_000)
    run = engine(f"play {line} --p2 random")
    assert (run.status, advice in run.out + run.err) == (status, True)


@pytest.mark.parametrize("player", ["minimax", "minimax:depth=5", "textbook.minimax"])
def test_verbose_gives_each_moves_value(plain, player):
    moves = "1 5 9 3"
    shown = first_move(plain, "tictactoe", player, moves, verbose=True).notes["candidates"]
    truth = turnkit.solve("tictactoe", moves, plugins=plain).moves
    assert {row["move"]: row["value"] for row in shown} == {move.name: move.value for move in truth}


@pytest.mark.parametrize(
    "player", ["mcts:simulations=300", "mcts:simulations=9000", "textbook.uct:simulations=300"]
)
def test_verbose_gives_visits_and_win_rates(plugins, player):
    shown = first_move(plugins, "connect4", player, verbose=True).notes["candidates"]
    assert sum(row["visits"] for row in shown) == int(player.rpartition("=")[2])
    assert all(row["win rate"] == pytest.approx((row["value"] + 1) / 2) for row in shown)


@pytest.mark.parametrize("game", ["connect4", "pig"])
@pytest.mark.slow
def test_verbose_changes_no_move(engine, game):
    line = f"play {game} --p1 minimax:nodes=40000 --p2 mcts:simulations=50 --seed 2 --max-moves 8"
    assert engine(line, "--json").json == engine(line, "--json", "--verbose").json
    assert "Win rate" in engine(line, "--verbose").out
    assert "Win rate" not in engine(line).out


def test_a_hint_falls_back_on_an_estimate(engine, monkeypatch):
    monkeypatch.setattr("turnkit_human.hints.HINT_SECONDS", 0.2)
    run = engine("play connect4 --moves 1,7,1,7,2,6 --p1 human --p2 random", typed="hint\n")
    assert "As an estimate, play" in run.out or "Hint: play" in run.out
    tiles = ",".join(map(str, [*range(24, 0, -1), 0]))
    assert (
        "by the heuristic" in engine(f"play sliding --tiles {tiles} --p1 human", typed="hint\n").out
    )
