"""Tic-tac-toe, compared with published counts."""

import collections
import functools

from support import reachable
from turnkit_tictactoe import TicTacToe

GAME = TicTacToe()


def test_the_published_position_counts():  # OEIS A008907
    states = reachable(GAME)
    assert (len(states), len(set(map(GAME.key, states)))) == (5478, 765)


def test_the_published_game_counts():  # OEIS A061526, A061221
    @functools.cache
    def games(state):
        if payoffs := GAME.outcome(state):
            return collections.Counter([payoffs[0]])
        return sum(
            (games(GAME.apply(state, move)) for move in GAME.moves(state)), collections.Counter()
        )

    assert games(GAME.start()) == {1: 131_184, -1: 77_904, 0: 46_080}


def test_the_drawing():
    assert GAME.render(GAME.apply(GAME.start(), 3)).startswith(
        " 1 | 2 | X\n---+---+---\n 4 | 5 | 6"
    )
