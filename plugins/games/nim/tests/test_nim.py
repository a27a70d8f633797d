"""Nim and its formulas."""

import itertools

import pytest

import turnkit
from support import minimax, reachable
from turnkit_nim import MultiNim, Nim


@pytest.mark.parametrize(
    ("max_take", "misere"), list(itertools.product([1, 2, 3, 5], [False, True]))
)
def test_the_formula_agrees_with_minimax_and_the_solver(plugins, max_take, misere):
    game = Nim(40, max_take, misere)
    reference, solver = minimax(game), turnkit.solver(game, plugins, search=True)
    for state in [(sticks, 0) for sticks in range(1, 41)]:
        answer, searched = game.formula(state), solver.solve(state)
        assert (answer.value, answer.plies) == reference(state) == (searched.value, searched.plies)
        assert reference(game.apply(state, answer.move)) == (answer.value, answer.plies - 1)


@pytest.mark.parametrize("misere", [False, True])
def test_the_multinim_formula_agrees_with_minimax(misere):
    game = MultiNim((1, 3, 4, 5), misere)
    reference = minimax(game)
    for state in reachable(game):
        if game.outcome(state) is None and game.turn(state) == 0:
            answer = game.formula(state)
            assert answer.move in game.moves(state)
            assert (
                answer.value == reference(state)[0] == reference(game.apply(state, answer.move))[0]
            )


def test_the_rules(engine):
    assert list(Nim().moves((2, 0))) == [1, 2]
    assert engine("solve multinim --json").json["best_moves"] == ["1:2"]
    assert engine("solve nim --sticks 1000000000000000001 --json").json["best_moves"] == ["1"]


def test_a_subclass_does_not_inherit_the_formula(plugins):
    class Evens(Nim):
        def moves(self, state):
            return [min(2, state[0])]

    assert turnkit.solve(Evens(3), plugins=plugins).result == "loss"
