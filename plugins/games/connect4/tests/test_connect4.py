"""Connect Four, compared with published counts and values."""

import random

import pytest

import turnkit
from support import minimax, reachable
from turnkit_connect4 import ConnectFour


def test_the_published_position_counts():  # OEIS A212693
    game = ConnectFour()
    level, counts = {game.start()}, []
    for _ in range(7):
        level = {game.apply(s, m) for s in level if game.outcome(s) is None for m in game.moves(s)}
        counts.append(len(level))
    assert counts == [7, 49, 238, 1120, 4263, 16422, 54859]


@pytest.mark.slow
def test_four_by_four(plain):  # John Tromp
    game = ConnectFour(4, 4)
    states = reachable(game)
    assert len(states) == 161_029
    reference, solver = minimax(game), turnkit.solver(game, plain)
    for state in random.Random(0).sample(states, 3000):
        (value, plies), answer = reference(state), solver.solve(state)
        assert answer.value == (-value if game.turn(state) else value)
        assert answer.plies == plies or not value


@pytest.mark.parametrize(
    ("rows", "columns", "result"),
    [(4, 5, "draw"), (5, 5, "draw"), (4, 6, "loss")]
    + [pytest.param(*case, marks=pytest.mark.slow) for case in [(5, 6, "draw"), (4, 7, "draw")]],
)
@pytest.mark.slow
def test_the_published_values(plugins, rows, columns, result):  # John Tromp
    assert (
        turnkit.solve(ConnectFour(rows, columns), plugins=plugins, value_only=True).result == result
    )


def test_a_win_on_the_last_free_cell():
    game = ConnectFour()
    assert game.outcome(turnkit.position(game, "211131416572345677654327654322345677654321")) == (
        -1,
        1,
    )


@pytest.mark.parametrize(("rows", "columns"), [(6, 7), (1, 9), (9, 1), (12, 13)])
def test_outcomes_agree_with_reading_the_grid(rows, columns):
    game, rng = ConnectFour(rows, columns), random.Random(0)
    for _ in range(10):
        state, fours = game.start(), set()
        while game.outcome(state) is None:
            assert not fours
            state = game.apply(state, rng.choice(game.moves(state)))
            grid = {
                (r, c): mark for r, row in enumerate(game.view(state)) for c, mark in enumerate(row)
            }
            lines = {
                "".join(grid.get((r + i * dr, c + i * dc), "") for i in range(4))
                for r, c in grid
                for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]
            }
            fours = lines & {"XXXX", "OOOO"}
        assert game.outcome(state)[0] == ("XXXX" in fours) - ("OOOO" in fours)


@pytest.mark.parametrize(
    ("moves", "promising"),
    [
        ("1 2 1 2 1 2", [1]),  # A win comes before a block.
        ("1 2 1 2 7 2", [2]),  # The block is forced.
        ("1 2 3 1 7 2 7 3", [1, 2, 3, 5, 6, 7]),  # A stone in 4 would let p2 complete row 2.
    ],
)
def test_the_promising_moves(moves, promising):
    game = ConnectFour()
    assert sorted(game.promising_moves(turnkit.position(game, moves))) == promising


def test_positions_share_a_key_only_with_their_mirror_images():
    game = ConnectFour(rows=3, columns=3)
    boards_by_key = {}
    for state in reachable(game):
        boards_by_key.setdefault(game.key(state), set()).add(game.view(state))
    for boards in boards_by_key.values():
        board = min(boards)
        assert boards == {board, tuple(row[::-1] for row in board)}
