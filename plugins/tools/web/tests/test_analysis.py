"""What the analyst says that each move is worth. Here it runs in the test's own process."""

import pytest

from turnkit import Unsupported
from turnkit_web import analysis
from turnkit_web.line import Line


def texts(values):
    return {move.name: move.text for move in values.moves}


def test_a_puzzles_costs_and_its_solution(plain):
    hanoi, analyst = plain.game("hanoi", discs=2, pegs=3), analysis.Analyst()
    assert texts(analyst(hanoi, "values", [])) == {"A-B": "3", "A-C": "4"}
    assert analyst(hanoi, "solution", ["A-B"]) == ["A-C", "B-C"]


def test_an_equilibrium_of_kuhn_poker_calls_a_bet_with_the_king(plain):
    line = Line(plain.game("kuhn"), ["J", "K", "bet"])
    values = analysis.Analyst()(line.game, "probabilities", line.seen(), line.names)
    assert texts(values) == {"fold": "0%", "call": "100%"}


@pytest.mark.slow
def test_a_hidden_game_that_cannot_be_solved_gets_estimates(plain, monkeypatch):
    def refuse(analyst):
        raise Unsupported("It is too large.")

    monkeypatch.setattr(analysis.Analyst, "_equilibrium", property(refuse))
    line = Line(plain.game("kuhn"), ["J", "K", "bet"])
    values = analysis.Analyst()(line.game, "probabilities", line.seen(), line.names)
    assert values.caption.startswith("Estimates")
    assert max(values.moves, key=lambda move: move.rank).name == "call"
