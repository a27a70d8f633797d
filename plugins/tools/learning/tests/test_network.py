"""The network's two forms, and its search."""

import random

import numpy as np
import pytest

from support import minimax
from turnkit import Budget
from turnkit.toolkit import random_play
from turnkit_learning import model as models
from turnkit_learning import network, scores
from turnkit_learning.evaluation import Evaluator
from turnkit_learning.search import think


def positions(game):
    states = [step.state for step in random_play(game, random.Random(1), 40)]
    return [state for state in states if game.outcome(state) is None]


def examples_for(game, model):
    rows = [
        [*model.encode(game, state), game.turn(state) + 1, *[50] * game.seats]
        for state in positions(game)
    ]
    return np.array(rows, np.int8)


@pytest.mark.parametrize("name", ["kalah", "pig:goal=30"])
def test_the_ints_of_a_search_give_what_the_floats_of_learning_give(plain, name):
    game = plain.game(name)
    model = models.new_model(game, seed=1)
    evaluator = Evaluator(game, model.encode, model.weights())
    estimates, _ = model.network.gradients(examples_for(game, model))
    found = [evaluator.values(state) for state in positions(game)]
    assert [first for first, _ in found] == pytest.approx(estimates[:, 0], abs=0.01)
    assert all(first == -second for first, second in found)


def test_the_gradient_is_the_slope_of_the_error(plain, monkeypatch):
    monkeypatch.setattr(network, "_SLOPE_AT_THE_ENDS", 0.0)
    game = plain.game("pig:goal=30")
    model = models.new_model(game, seed=1)
    learner, examples = model.network, examples_for(game, model)
    learner.parameters = {name: each.astype(float) for name, each in learner.parameters.items()}

    def error():
        return ((learner.gradients(examples)[0] - (50 / 63 - 1)) ** 2).sum() / 2

    for name, gradient in learner.gradients(examples)[1].items():
        place = np.unravel_index(np.abs(gradient).argmax(), gradient.shape)
        before = error()
        learner.parameters[name][place] += 1e-7
        assert (error() - before) / 1e-7 == pytest.approx(gradient[place], rel=0.01), name


def test_a_long_search_finds_a_best_move_whatever_the_network_says(plain):
    game = plain.game("tictactoe")
    model, reference = models.new_model(game, seed=1), minimax(game)
    for state in positions(game)[3:]:
        verdicts = think(game, state, model.encode, model.weights(), Budget(5000))
        _, move = max(zip(verdicts, game.moves(state), strict=True))
        assert reference(game.apply(state, move))[0] == reference(state)[0]


def test_wilsons_interval_is_the_published_one():  # Newcombe (1998), 81 of 263.
    assert scores.interval([1] * 81 + [0] * 182) == pytest.approx((0.2553, 0.3662), abs=1e-4)
