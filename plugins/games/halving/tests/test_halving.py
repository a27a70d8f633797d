"""The halving game and its formula."""

import turnkit
from support import minimax
from turnkit_halving import Halving
from turnkit_halving.formula import answer


def test_the_published_losers():  # Stanford CS221, for 1 to 11
    assert [n for n in range(1, 12) if answer(n).value < 0] == [1, 4, 6, 10]


def test_the_formula_agrees_with_minimax_and_the_solver(plugins):
    game = Halving()
    reference, solver = minimax(game), turnkit.solver(game, plugins, search=True)
    for number in range(1, 600):
        found, searched = answer(number), solver.solve((number, 0))
        assert (
            (found.value, found.plies) == reference((number, 0)) == (searched.value, searched.plies)
        )
        assert reference(game.apply((number, 0), found.move)) == (found.value, found.plies - 1)


def test_only_subtracting_wins_at_15(engine):
    assert engine("solve halving --json").json["best_moves"] == ["-"]


def test_a_huge_number_is_played_out_in_the_promised_plies(engine):
    solved = engine("solve halving --number 1e18 --json").json
    played = engine("play halving --number 1e18 --p1 optimal --p2 optimal --json").json
    assert len(played["moves"]) == solved["plies"]
    assert played["payoffs"][0] == solved["value"]
