"""The sliding puzzle's rules and its heuristic."""

import collections

import pytest

from turnkit import position
from turnkit_sliding import Sliding

SOLVED = (1, 2, 3, 4, 5, 6, 7, 8, 0)


@pytest.mark.parametrize(
    ("tiles", "moves"),
    [
        (SOLVED, ["up", "left"]),
        ((0, 1, 2, 3, 4, 5, 6, 7, 8), ["right", "down"]),
        ((1, 2, 3, 4, 0, 5, 6, 7, 8), ["up", "left", "right", "down"]),
    ],
)
def test_the_blank_stays_on_the_board(tiles, moves):
    assert Sliding(tiles).moves(tiles) == moves


def test_a_move_says_where_the_blank_goes():
    puzzle = Sliding(SOLVED)
    state = puzzle.apply(puzzle.apply(SOLVED, "up"), "left")
    assert puzzle.render(state) == "1 2 3\n4 . 5\n7 8 6"
    assert puzzle.is_solved(position(Sliding(state), "right down"))


def test_the_heuristic_is_the_manhattan_distance():
    """The tiles 8, 6, 7, 2, 5, 4, 3 and 1 are this far from their homes."""
    puzzle = Sliding((8, 6, 7, 2, 5, 4, 3, 0, 1))
    assert puzzle.heuristic(puzzle.start()) == 3 + 2 + 4 + 2 + 0 + 2 + 4 + 4


def test_the_heuristic_is_admissible_within_twelve_moves_of_the_goal():
    puzzle = Sliding(SOLVED)
    distances, queue = {SOLVED: 0}, collections.deque([SOLVED])
    while distances[queue[0]] < 12:
        state = queue.popleft()
        for move in puzzle.moves(state):
            child = puzzle.apply(state, move)
            if child not in distances:
                distances[child] = distances[state] + 1
                queue.append(child)
    for state, distance in distances.items():
        assert puzzle.heuristic(state) <= distance
        assert puzzle.is_solvable(state)
