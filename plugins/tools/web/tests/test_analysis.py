"""The answers to a page's long questions. Here the work runs in the test's own process."""

import json

import pytest

from turnkit_web import analysis


def ask(game, *question):
    desk = analysis.Desk()
    while not (answer := desk(game, json.dumps(question)))["isDone"]:
        pass
    return answer


def labels(answer):
    return {row["name"]: row["label"] for row in answer["values"]}


def test_a_puzzles_costs_and_its_solution(plain):
    hanoi = plain.game("hanoi", discs=2, pegs=3)
    assert labels(ask(hanoi, "values", [])) == {"A-B": "3", "A-C": "4"}
    assert ask(hanoi, "solution", ["A-B"])["moves"] == ["A-C", "B-C"]


def test_a_solution_is_compared_with_the_shortest(plain):
    hanoi = plain.game("hanoi", discs=1, pegs=3)
    assert ask(hanoi, "shortest", ["A-C"])["verdict"] == "That is the shortest possible."
    assert ask(hanoi, "shortest", ["A-B", "B-C"])["verdict"] == "The shortest solution has 1 move."


def test_no_move_is_best_where_there_is_no_solution(plain):
    tiles = plain.game("sliding", tiles="2,1,3,0")
    rows = ask(tiles, "values", [])["values"]
    assert [(row["words"], row["isBest"]) for row in rows] == [("no solution", False)] * 2
    assert "no solution" in ask(tiles, "solution", [])["problem"]


def test_an_equilibrium_of_kuhn_poker_calls_a_bet_with_the_king(plain):
    answer = ask(plain.game("kuhn"), "probabilities", ["J", "K", "bet"], 1)
    assert labels(answer) == {"fold": "pick 0%", "call": "pick 100%"}


@pytest.mark.slow
def test_a_hidden_game_that_cannot_be_solved_gets_estimates(plain, monkeypatch):
    monkeypatch.setattr(analysis, "MAX_HISTORIES", 1)
    best = ask(plain.game("kuhn"), "probabilities", ["J", "K", "bet"], 1)["values"][0]
    assert (best["name"], best["kind"], best["label"]) == ("call", "estimate", "~+2.00")


@pytest.mark.slow
def test_a_large_board_shows_only_its_best_moves(plugins):
    four_in_a_row = ["a1", "h8", "a2", "h9", "a3", "j12", "a4"]
    answer = ask(plugins.game("gomoku"), "values", four_in_a_row)
    assert len(answer["values"]) == 8 and answer["unshown"] == 225 - 7 - 8
    block, *others = answer["values"]
    assert (block["name"], block["isBest"]) == ("a5", True)
    assert {row["words"] for row in others} == {"a loss in 2 moves"}
