"""`traits` tells a game's abilities from things that only share their names."""

import attrs
import pytest

from support import Countdown
from turnkit import InformedPuzzle, Puzzle, traits

pytestmark = pytest.mark.usefixtures("samples")


def true_traits(game):
    return {name for name, value in attrs.asdict(traits(game)).items() if value}


class Walk(Puzzle):
    def start(self):
        return 0

    def moves(self, state):
        return [1]

    def apply(self, state, move):
        return state + move

    def is_solved(self, state):
        return state == 3

    def cost(self, state, move):
        return 2


def test_a_game_with_only_the_five_methods_has_none():
    assert true_traits(Countdown()) == set()


def test_a_hidden_game(plugins):
    assert true_traits(plugins.game("kuhn")) == {"is_hidden", "has_chance"}


def test_only_an_informed_puzzle_has_costs():
    class Informed(Walk, InformedPuzzle):
        pass

    assert true_traits(Walk()) == {"is_puzzle"}
    assert true_traits(Informed()) == {"is_puzzle", "is_informed", "has_costs"}


def test_an_option_or_a_helper_may_share_a_name():
    class Lookalike(Countdown):
        colors = 3

        def promising_moves(self, state, depth):
            return []

        def key(self, state):
            return state[0]

    assert true_traits(Lookalike()) == {"has_key"}
